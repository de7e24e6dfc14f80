// The tree of events, with the time and the chosen counters as columns.
import { signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { shareOf } from "../model/wording.ts";
import { tip } from "../widgets/tooltip.tsx";
import { useVisibleRows } from "../widgets/visible-rows.ts";
import { estimatedTimes, frameAnswer, frameEstimate, frameTimeText } from "./estimate.ts";
import { isRegion } from "./model.ts";
import type { Capture, CapturedEvent } from "../model/types.ts";
import { flatRows, searched, treeRows, type Sorting, type SortKey } from "./rows.ts";
import { collapsed, columns, openEvent, select, selectedIndex, setCollapsed } from "./state.ts";
import { duration, eventTitle, pipelineTitle, quantity } from "./wording.ts";

export const rowHeight = 22;
export const isFlat = signal(false);
export const search = signal("");
const sorting = signal<Sorting>({ key: "order", descending: false });

const timeDescription =
  "How much later the queue was done with it than with what came before. " +
  "A region is measured around its events, not summed.";

function describeEstimate(): string {
  const card = frameEstimate.value?.cards[0];
  if (card) return `The time in shaders on ${card.title}. "Lines" says what it leaves out.`;
  return typeof frameAnswer.value === "string" ? frameAnswer.value : "Estimating…";
}

function Heading({ title, sortKey, about }: { title: string; sortKey: SortKey; about?: string }) {
  const { key, descending } = sorting.value;
  const direction = descending ? "descending" : "ascending";
  const sort = () =>
    (sorting.value = {
      key: sortKey,
      descending: key === sortKey ? !descending : sortKey !== "order",
    });
  return (
    <div
      role="columnheader"
      aria-sort={key === sortKey ? direction : "none"}
      class={sortKey === "order" ? "" : "number"}
    >
      <button class="quiet clipped" onClick={sort} {...tip(() => about)}>
        {key === sortKey && <span aria-hidden>{descending ? "↓ " : "↑ "}</span>}
        {title}
      </button>
    </div>
  );
}

interface RowProperties {
  capture: Capture;
  event: CapturedEvent;
  position: number;
  /** The time that a full bar stands for; undefined without a column of times. */
  longest: number | undefined;
}

function Row({ capture, event, position, longest }: RowProperties) {
  const pipeline = capture.pipelines[event.pipeline ?? -1];
  const holds = capture.events[event.index + 1]?.parent === event.index;
  const isOpen = !collapsed.value.has(event.index);
  const depth = isFlat.value ? 0 : event.depth;
  return (
    <div
      role="row"
      id={`event-${event.index}`}
      class={isRegion(event) ? "region" : ""}
      style={{ top: `${rowHeight * (position + 1)}px` }}
      aria-level={depth + 1}
      aria-rowindex={position + 2}
      aria-expanded={holds ? isOpen : undefined}
      aria-selected={event.index === selectedIndex.value}
      onClick={() => select(event.index)}
      onDblClick={() => openEvent(event)}
    >
      <div role="gridcell" class="clipped">
        <span class="event-number faint">{event.index}</span>
        <span
          class="twist"
          aria-hidden
          style={{ marginLeft: `${14 * depth}px` }}
          onClick={() => setCollapsed(event.index, isOpen)}
        >
          {holds && (isOpen ? "▾" : "▸")}
        </span>
        <span class="event-name">{eventTitle(event)}</span>{" "}
        <span class="faint">{pipeline && pipelineTitle(pipeline)}</span>
      </div>
      <div role="gridcell" class="number">
        {isRegion(event) && event.actions}
      </div>
      {longest !== undefined && (
        <div
          role="gridcell"
          class="number event-time"
          style={{ "--share": `${100 * shareOf(event.time ?? 0, longest)}%` }}
        >
          {duration(event.time)}
        </div>
      )}
      <div role="gridcell" class="number event-estimate">
        {frameAnswer.value === undefined && event.kind === "frame"
          ? "…"
          : frameTimeText(estimatedTimes.value.get(event.index))}
      </div>
      {columns.value.map((index) => (
        <div role="gridcell" class="number">
          {capture.counters[index] && quantity(capture.counters[index], event.values[index])}
        </div>
      ))}
    </div>
  );
}

function onTreeKey(key: KeyboardEvent, rows: CapturedEvent[]): void {
  const at = rows.findIndex((each) => each.index === selectedIndex.value);
  const event = rows[at];
  const move = (to: number) => select(rows[Math.max(0, Math.min(to, rows.length - 1))]?.index ?? 0);
  const commands: Record<string, () => unknown> = {
    ArrowDown: () => move(at + 1),
    ArrowUp: () => move(at - 1),
    PageDown: () => move(at + 15),
    PageUp: () => move(at - 15),
    Home: () => move(0),
    End: () => move(rows.length),
    ArrowRight: () => event && setCollapsed(event.index, false),
    ArrowLeft() {
      if (!event || isFlat.value) return;
      if (isRegion(event) && !collapsed.value.has(event.index)) setCollapsed(event.index, true);
      else select(event.parent ?? event.index);
    },
    Enter: () => event && openEvent(event),
  };
  const command = commands[key.key];
  if (!command || key.target !== key.currentTarget) return;
  key.preventDefault();
  command();
}

export function Events({ capture }: { capture: Capture }) {
  const events = useMemo(() => searched(capture, search.value), [capture, search.value]);
  const rows = useMemo(
    () =>
      isFlat.value
        ? flatRows(events, sorting.value)
        : treeRows(events, sorting.value, search.value ? new Set() : collapsed.value),
    [events, isFlat.value, sorting.value, collapsed.value, estimatedTimes.value],
  );
  const longest = useMemo(
    () => rows.reduce((most, each) => Math.max(most, each.time ?? 0), 0) || undefined,
    [rows],
  );
  const { scroller, first, end } = useVisibleRows(rows.length, rowHeight);
  useLayoutEffect(() => {
    const element = scroller.current;
    const top = rowHeight * rows.findIndex((each) => each.index === selectedIndex.value);
    if (!element || top < 0) return;
    element.scrollTop = Math.max(
      Math.min(element.scrollTop, top),
      top + 2 * rowHeight - element.clientHeight,
    );
  }, [selectedIndex.value]);
  const counterTracks = "160px ".repeat(columns.value.length);
  const tracks = `minmax(280px, 1fr) 60px ${longest ? "110px" : ""} 90px ${counterTracks}`;
  return (
    <div
      class="scrolls capture-table"
      role="treegrid"
      aria-label="Events"
      aria-rowcount={rows.length + 1}
      aria-activedescendant={`event-${selectedIndex.value}`}
      tabIndex={0}
      ref={scroller}
      style={{ "--tracks": tracks }}
      onKeyDown={(key) => onTreeKey(key, rows)}
    >
      <div style={{ height: `${rowHeight * (rows.length + 1)}px` }}>
        <div role="row" class="column-names">
          <Heading title="Event" sortKey="order" />
          <div
            role="columnheader"
            class="number"
            {...tip(() => "The draws and dispatches in a region")}
          >
            Actions
          </div>
          {longest && <Heading title="Time" sortKey="time" about={timeDescription} />}
          <Heading title="Estimate" sortKey="estimate" about={describeEstimate()} />
          {columns.value.map((index) => (
            <Heading
              title={capture.counters[index]?.name ?? ""}
              sortKey={index}
              about={capture.counters[index]?.description}
            />
          ))}
        </div>
        {rows.slice(first, end).map((event, offset) => (
          <Row
            key={event.index}
            capture={capture}
            event={event}
            position={first + offset}
            longest={longest}
          />
        ))}
      </div>
    </div>
  );
}
