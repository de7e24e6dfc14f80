// The order of the events in the tree.
import { isRegion } from "./model.ts";
import type { CapturedEvent } from "../model/types.ts";

/** A number is the index of a counter. */
export type SortKey = "order" | "time" | number;

export interface Sorting {
  key: SortKey;
  descending: boolean;
}

function valueFor(event: CapturedEvent, key: SortKey): number | undefined {
  if (key === "order") return event.index;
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
