// Work that the page does in the background.

export const pause = (milliseconds: number) =>
  new Promise<void>((resolve) => setTimeout(resolve, milliseconds));

/** Runs a step again and again, resting at least ten times as long as it took. */
export function repeat(milliseconds: number, step: () => Promise<void>): void {
  const start = performance.now();
  const again = (took: number) =>
    setTimeout(
      () => repeat(milliseconds, step),
      Math.max(milliseconds, Math.min(10 * took, 10 * milliseconds)),
    );
  // The banner of the connection tells of a failure, and the next round tries again.
  step().then(
    () => again(performance.now() - start),
    () => again(0),
  );
}

/** Gives a function that runs its tasks one after another. */
export function queue() {
  let last: Promise<unknown> = Promise.resolve();
  return <Value>(task: () => Promise<Value>): Promise<Value> => {
    const done = last.then(task);
    last = done.catch(() => undefined);
    return done;
  };
}
