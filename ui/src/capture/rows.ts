// The order of the events in the tree.
import { isRegion } from "./model.ts";
import type { Capture, CapturedEvent } from "../model/types.ts";
import { estimatedTimes } from "./estimate.ts";
import { eventTitle, pipelineTitle } from "./wording.ts";

/** A number is the index of a counter. */
export type SortKey = "order" | "time" | "estimate" | number;

export interface Sorting {
  key: SortKey;
  descending: boolean;
}

function valueFor(event: CapturedEvent, key: SortKey): number | undefined {
  if (key === "order") return event.index;
  if (key === "estimate") return estimatedTimes.value.get(event.index)?.microseconds;
  return key === "time" ? (event.time ?? undefined) : event.values[key];
}

/** Events without a value come last, whichever way it goes. */
function sorted(events: CapturedEvent[], { key, descending }: Sorting): CapturedEvent[] {
  return events.toSorted((first, second) => {
    const [one, other] = [valueFor(first, key), valueFor(second, key)];
    if (one === undefined || other === undefined)
      return Number(one === undefined) - Number(other === undefined);
    return descending ? other - one : one - other;
  });
}

/**
 * Those that have each word in their own number, name or pipeline, or in the name of a region
 * around them, with those regions.
 */
export function searched({ events, pipelines }: Capture, text: string): CapturedEvent[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const lacking: string[][] = [];
  const kept = new Set<number>();
  for (const event of events) {
    const pipeline = pipelines[event.pipeline ?? -1];
    const own = `${eventTitle(event)} ${pipeline ? pipelineTitle(pipeline) : ""}`.toLowerCase();
    const left = (lacking[event.parent ?? -1] ?? words).filter(
      (word) => !own.includes(word) && word !== String(event.index),
    );
    lacking.push(left);
    let at = left.length === 0 ? event : undefined;
    for (; at && !kept.has(at.index); at = events[at.parent ?? -1]) kept.add(at.index);
  }
  return events.filter((each) => kept.has(each.index));
}

/** Each region keeps its events, which are sorted among themselves. */
export function treeRows(
  events: CapturedEvent[],
  sorting: Sorting,
  collapsed: ReadonlySet<number>,
): CapturedEvent[] {
  const children = new Map<number | null, CapturedEvent[]>();
  for (const event of events) {
    const siblings = children.get(event.parent) ?? [];
    siblings.push(event);
    children.set(event.parent, siblings);
  }
  const rows: CapturedEvent[] = [];
  const add = (parent: number | null) => {
    for (const event of sorted(children.get(parent) ?? [], sorting)) {
      rows.push(event);
      if (!collapsed.has(event.index)) add(event.index);
    }
  };
  add(null);
  return rows;
}

export function flatRows(events: CapturedEvent[], sorting: Sorting): CapturedEvent[] {
  return sorted(
    events.filter((event) => !isRegion(event)),
    sorting,
  );
}
