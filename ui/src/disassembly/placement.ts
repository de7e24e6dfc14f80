// Shares the listing's width among its columns.
import type { Shader } from "../model/types.ts";
import type { Column } from "./columns/column.ts";

export interface PlacedColumn {
  column: Column;
  left: number;
  size: number;
}

const leastWindow = 64;
const leastMain = 160;

/**
 * A column that scrolls gets only the room that the others leave. If they still do not fit, the
 * listing scrolls as a whole, and the main column grows as it does, so those after it stay in view.
 */
export function placeColumns(columns: Column[], shader: Shader, room: number, scrolled: number) {
  const least = (column: Column) => (column.scroll ? leastWindow : column.width(shader));
  const spare = room - columns.reduce((sum, column) => sum + least(column), 0);
  const windowed = columns.find((column) => column.scroll);
  const toWindow = Math.max(
    0,
    Math.min(spare, windowed ? windowed.width(shader) - leastWindow : 0),
  );
  const sizeOf = (column: Column) => {
    if (column.scroll) return leastWindow + toWindow;
    if (!column.main) return least(column);
    const change = spare >= 0 ? spare - toWindow : Math.min(spare + scrolled, 0);
    return Math.max(least(column) + change, leastMain);
  };
  let left = 0;
  const placed = columns.map((column): PlacedColumn => {
    const size = sizeOf(column);
    left += size;
    return { column, size, left: left - size };
  });
  return { placed, total: room - Math.min(spare, 0) };
}
