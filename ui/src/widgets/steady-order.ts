import { useMemo, useRef, useState } from "preact/hooks";
import { sorted, type Column } from "../model/table.ts";

/** Milliseconds for which the pointer must rest before rows move again. */
const rest = 1200;

/** Sorts rows, but lets none move away from a pointer that is on its way to it. */
export function useSteadyOrder<Row>(
  rows: Row[],
  by: Column<Row> | undefined,
  descending: boolean,
  keyOf?: (row: Row) => string,
) {
  const [isHeld, setHeld] = useState(false);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const last = useRef({ rows: [] as Row[], by, descending });
  const inOrder = useMemo(() => {
    let fresh = by ? sorted(rows, by, descending) : rows;
    const old = last.current;
    if (isHeld && keyOf && old.by === by && old.descending === descending) {
      const places = new Map(old.rows.map((row, index) => [keyOf(row), index]));
      const placeOf = (row: Row) => places.get(keyOf(row)) ?? places.size;
      fresh = fresh.toSorted((one, other) => placeOf(one) - placeOf(other));
    }
    last.current = { rows: fresh, by, descending };
    return fresh;
  }, [rows, by, descending, isHeld]);
  const onPointerMove = () => {
    if (!keyOf) return;
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setHeld(false), rest);
    setHeld(true);
  };
  return { inOrder, onPointerMove };
}
