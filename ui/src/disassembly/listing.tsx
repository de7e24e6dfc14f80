// The disassembly. Only the rows in view are in the document.
import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Shader } from "../model/types.ts";
import { codeRequest, lit } from "../state/selection.ts";
import { useVisibleRows } from "../widgets/visible-rows.ts";
import { ColumnScrollbar } from "./column-scrollbar.tsx";
import { visibleColumns } from "./columns/index.ts";
import { Headings } from "./headings.tsx";
import { cursorRow, onListingKey, selectRow } from "./keys.ts";
import { placeColumns } from "./placement.ts";
import { rowHeight, type Layout, type Row } from "./rows.ts";
import { layout, pinned, uncover } from "./state.ts";

const headingsHeight = 22;

/** The scroll position, kept while another panel is in front. */
let lastTop = 0;

function lightOf(row: Row): string | undefined {
  if (row.kind === "instruction") return lit.value.get(row.at);
  if (row.kind !== "heading" || !row.collapsed) return undefined;
  const { first, count } = row.block;
  return [...lit.value.keys()].some((at) => at >= first && at < first + count) ? "own" : undefined;
}

function touchesPin(row: Row): boolean {
  if (row.kind !== "instruction") return false;
  const { reads, writes } = row.instruction;
  return pinned.value.some((register) => reads.includes(register) || writes.includes(register));
}

function ListingRow({ row, index, shader }: { row: Row; index: number; shader: Shader }) {
  const selected = cursorRow.value === index;
  const light = lightOf(row);
  const classes = [row.kind, selected && "selected", light && `lit ${light}`];
  return (
    <div
      id={`row-${index}`}
      class={["row", ...classes, touchesPin(row) && "touches-pin"].filter(Boolean).join(" ")}
      style={{ top: `${index * rowHeight}px` }}
      role="row"
      aria-rowindex={index + 2}
      aria-selected={selected}
      data-instruction={row.kind === "instruction" ? row.at : undefined}
      onClick={() => selectRow(row)}
    >
      {visibleColumns.value.map((column) => (
        <div key={column.id} class={`cell ${column.id}`} role="gridcell">
          {column.cell?.(row, shader)}
        </div>
      ))}
    </div>
  );
}

function reveal(element: HTMLElement, rows: number[]): void {
  const room = element.clientHeight - headingsHeight;
  const tops = rows.map((row) => row * rowHeight);
  const excess = (top: number) =>
    Math.min(top - element.scrollTop, 0) + Math.max(top + rowHeight - room - element.scrollTop, 0);
  const [top] = tops;
  if (top === undefined || tops.some((each) => excess(each) === 0)) return;
  const isStep = Math.abs(excess(top)) <= 3 * rowHeight;
  const step = excess(top) + Math.sign(excess(top)) * 2 * rowHeight;
  element.scrollTop = isStep ? element.scrollTop + step : top - room / 3;
}

function useRequests(scroller: RefObject<HTMLElement | null>, drawn: Layout): void {
  useLayoutEffect(() => {
    const element = scroller.current;
    element?.scrollTo({ top: lastTop });
    return () => void (lastTop = element?.scrollTop ?? 0);
  }, [scroller]);

  const request = codeRequest.value;
  useLayoutEffect(() => {
    const [first] = request?.anyOf ?? [];
    if (!request || first === undefined || !scroller.current) return;
    if (!request.onHeading && request.anyOf.length === 1) uncover(first);
    // Rows that were just uncovered have to be drawn before they can be scrolled to.
    if (layout.peek() !== drawn) return;
    const heading = drawn.headingOf[drawn.rows[drawn.rowOf[first] ?? 0]?.blockIndex ?? 0] ?? 0;
    const rows = request.anyOf.map((instruction) => drawn.rowOf[instruction] ?? 0);
    reveal(scroller.current, request.onHeading ? [heading] : rows);
    if (request.focus) scroller.current.focus();
    codeRequest.value = undefined;
  }, [request, drawn, scroller]);
}

export function Listing({ shader, drawn }: { shader: Shader; drawn: Layout }) {
  const { scroller, first, end, width } = useVisibleRows(drawn.rows.length, rowHeight);
  useRequests(scroller, drawn);

  const scrolled = useSignal(0);
  const { placed, total } = placeColumns(visibleColumns.value, shader, width, scrolled.value);
  const windowed = placed.find(({ column }) => column.scroll);
  const scroll = windowed?.column.scroll;
  const onWheel = (event: WheelEvent) => {
    const [across, down] = event.shiftKey
      ? [event.deltaX || event.deltaY, 0]
      : [event.deltaX, event.deltaY];
    const isOver = (event.target as Element).closest(`.${windowed?.column.id}`);
    if (!scroll || Math.abs(across) <= Math.abs(down) || (total > width && !isOver)) return;
    event.preventDefault();
    scroll.value += event.deltaMode === event.DOM_DELTA_PIXEL ? across : across * rowHeight;
  };
  const at = cursorRow.value ?? -1;
  const grid = (
    <div
      class="listing"
      ref={scroller}
      role="grid"
      aria-label="Disassembly"
      aria-rowcount={drawn.rows.length + 1}
      aria-activedescendant={at >= first && at < end ? `row-${at}` : undefined}
      tabIndex={0}
      style={{
        "--columns": placed.map(({ size }) => `${size}px`).join(" "),
        "--width": `${total}px`,
      }}
      onScroll={(event) => (scrolled.value = event.currentTarget.scrollLeft)}
      onWheel={onWheel}
      onMouseDown={(event) => {
        // A row's button would lose the focus when it scrolls away.
        if (!(event.target as Element).closest(".row button")) return;
        event.preventDefault();
        event.currentTarget.focus();
      }}
      onKeyDown={(event) => {
        if (event.target === event.currentTarget) onListingKey(event, shader, event.currentTarget);
      }}
    >
      <Headings shader={shader} />
      <div class="rows" role="rowgroup" style={{ height: `${drawn.rows.length * rowHeight}px` }}>
        {drawn.rows.slice(first, end).map((row, offset) => (
          <ListingRow key={first + offset} row={row} index={first + offset} shader={shader} />
        ))}
        {placed.map(
          ({ column: { id, Drawing }, size, left }) =>
            Drawing && (
              <svg
                key={id}
                class={`drawing ${id}`}
                aria-hidden
                style={{ left: `${left}px`, top: `${first * rowHeight}px` }}
                width={size}
                height={(end - first) * rowHeight}
              >
                <Drawing shader={shader} layout={drawn} first={first} end={end} size={size} />
              </svg>
            ),
        )}
      </div>
    </div>
  );
  return (
    <>
      {grid}
      {scroll && (
        <ColumnScrollbar
          name={windowed.column.title}
          scroll={scroll}
          left={windowed.left - scrolled.value}
          size={windowed.size}
          content={windowed.column.width(shader)}
        />
      )}
    </>
  );
}
