// What the views of a capture share. Its times are in nanoseconds.
import type { CapturedEvent } from "../model/types.ts";

export function isRegion({ kind }: CapturedEvent): boolean {
  return kind === "frame" || kind === "queue" || kind === "marker" || kind === "pass";
}

/** The render passes and dispatches that can be replayed. */
export function passesWithInputs(events: CapturedEvent[]): CapturedEvent[] {
  const passOf = (event: CapturedEvent) => {
    let at: CapturedEvent | undefined = event;
    while (at && at.kind !== "pass") at = events[at.parent ?? -1];
    return at ?? event;
  };
  return [...new Set(events.filter((each) => each.has_inputs).map(passOf))];
}
