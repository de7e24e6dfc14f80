import { hunksBetween } from "./hunks.ts";

/** Relates the lines that a result was made from to the lines being edited. Both start at 1. */
export interface LineMap {
  toEdited(line: number): number | undefined;
  toCompiled(line: number): number | undefined;
}

/**
 * A line that is unchanged pairs with itself wherever it was moved. The others pair in their order
 * with those that took their place, if these are as many.
 */
export function mapLines(compiled: string[], edited: string[]): LineMap {
  const hunks = hunksBetween(compiled, edited);
  const range = (from: number, to: number) =>
    Array.from({ length: to - from }, (_, at) => from + at);
  const forward = new Map<number, number>();
  const backward = new Map<number, number>();
  const pair = (old: number, now: number) => {
    forward.set(old + 1, now + 1);
    backward.set(now + 1, old + 1);
  };

  let [at, shift] = [0, 0];
  const added = new Map<string, number[]>();
  for (const { from, to, newFrom, newTo } of hunks) {
    for (; at < from; at++) pair(at, at + shift);
    [at, shift] = [to, newTo - to];
    for (const line of range(newFrom, newTo)) {
      const text = edited[line]?.trim() ?? "";
      const alike = added.get(text) ?? [];
      alike.push(line);
      added.set(text, alike);
    }
  }
  for (; at < compiled.length; at++) pair(at, at + shift);

  for (const line of hunks.flatMap(({ from, to }) => range(from, to))) {
    const text = compiled[line]?.trim() ?? "";
    const moved = /\w/.test(text) ? added.get(text)?.shift() : undefined;
    if (moved !== undefined) pair(line, moved);
  }
  for (const { from, to, newFrom, newTo } of hunks) {
    const olds = range(from, to).filter((line) => !forward.has(line + 1));
    const news = range(newFrom, newTo).filter((line) => !backward.has(line + 1));
    if (olds.length === news.length) olds.forEach((line, index) => pair(line, news[index] ?? 0));
  }
  return { toEdited: (line) => forward.get(line), toCompiled: (line) => backward.get(line) };
}

/** The lines of a text, without the empty one after its last line end. */
export function linesOf(text: string): string[] {
  return text.replace(/\n$/, "").split("\n");
}
