// A sortable table that draws only the rows in view.
import { useEffect, useMemo, useState } from "preact/hooks";
import { filtered, type Column } from "../model/table.ts";
import { figure } from "../model/wording.ts";
import { useSteadyOrder } from "./steady-order.ts";
import { useVisibleRows } from "./visible-rows.ts";

const rowHeight = 24;

interface Properties<Row> {
  name: string;
  rows: Row[];
  columns: Column<Row>[];
  /** The columns that the filter looks at, if they are more than those shown. */
  searched?: Column<Row>[];
  /** Without one, the rows keep their order until the user sorts them. */
  firstOrder?: Column<Row>;
  filter: string;
  /** For rows that change: what stays the same. */
  keyOf?: (row: Row) => string;
  isSelected: (row: Row) => boolean;
  /** Its figures are about to be replaced. */
  isPending?: (row: Row) => boolean;
  /** For a click, or Enter. */
  open: (row: Row) => void;
  /** Gets the rows in view, and how many pass the filter. */
  inView: (rows: Row[], count: number) => void;
}

function cell<Row>(column: Column<Row>, row: Row) {
  const value = column.value(row);
  const drawn = column.cell?.(row);
  if (column.numeric) {
    const text = typeof value === "number" ? (column.written ?? figure)(value) : value;
    return (
      <div class="number" role="cell">
        {drawn || text}
      </div>
    );
  }
  return (
    <div class={column.isPath ? "clipped path" : "clipped"} role="cell" title={String(value)}>
      <span dir="ltr">{drawn || value}</span>
    </div>
  );
}

export function Table<Row>(table: Properties<Row>) {
  const { rows, columns, searched = columns, filter } = table;
  const [order, setOrder] = useState({ by: table.firstOrder, descending: true });
  const [cursor, setCursor] = useState(-1);
  const { inOrder, onPointerMove } = useSteadyOrder(rows, order.by, order.descending, table.keyOf);
  const shown = useMemo(() => filtered(inOrder, searched, filter), [inOrder, searched, filter]);
  const { scroller, first, end } = useVisibleRows(shown.length, rowHeight);
  useEffect(() => table.inView(shown.slice(first, end), shown.length), [shown, first, end]);
  useEffect(() => setCursor(-1), [filter, order]);

  const sortBy = (by: Column<Row>) => {
    setOrder({ by, descending: by === order.by ? !order.descending : by.numeric === true });
    scroller.current?.scrollTo({ top: 0 });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const element = scroller.current;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const row = shown[cursor];
    if (!element || event.target !== element) return;
    if (event.key === "Enter" && row && !event.ctrlKey) table.open(row);
    if (!step) return;
    event.preventDefault();
    const next = Math.min(Math.max(cursor + step, 0), shown.length - 1);
    const top = next * rowHeight;
    element.scrollTop = Math.max(
      Math.min(element.scrollTop, top),
      top + 2 * rowHeight - element.clientHeight,
    );
    setCursor(next);
  };
  const [direction, arrow] = order.descending
    ? (["descending", "↓"] as const)
    : (["ascending", "↑"] as const);
  return (
    <div
      class="long-table"
      ref={scroller}
      role="table"
      aria-label={table.name}
      aria-rowcount={shown.length + 1}
      tabIndex={0}
      style={{ "--columns": columns.map((column) => column.width).join(" ") }}
      onKeyDown={onKeyDown}
      onPointerMove={onPointerMove}
    >
      <div class="column-titles" role="row">
        {columns.map((column) => (
          <div role="columnheader" aria-sort={column === order.by ? direction : undefined}>
            <button class={column.numeric ? "number" : undefined} onClick={() => sortBy(column)}>
              {column.title}
              <span aria-hidden>{column === order.by && arrow}</span>
            </button>
          </div>
        ))}
      </div>
      <div
        role="rowgroup"
        style={{ height: `${shown.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}
      >
        {shown.slice(first, end).map((row, offset) => (
          <div
            key={first + offset}
            class={first + offset === cursor ? "at-cursor" : undefined}
            role="row"
            aria-rowindex={first + offset + 2}
            aria-selected={table.isSelected(row)}
            aria-busy={table.isPending?.(row)}
            onClick={() => {
              setCursor(first + offset);
              table.open(row);
            }}
          >
            {columns.map((column) => cell(column, row))}
          </div>
        ))}
      </div>
    </div>
  );
}
