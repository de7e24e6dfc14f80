// The lanes of the timeline: a queue's events, a counter's graph, and the waves in flight.
import type { ComponentChildren } from "preact";
import { counted } from "../model/wording.ts";
import { tip } from "../widgets/tooltip.tsx";
import { isRegion } from "./model.ts";
import type {
  CaptureCounter,
  CapturedEvent,
  FrameOccupancy,
  OccupancyLane,
} from "../model/types.ts";
import { select, selectedIndex } from "./state.ts";
import { duration, eventTitle, quantity } from "./wording.ts";
import type { Span } from "./zoom.ts";

export type TimedEvent = CapturedEvent & Span;

export interface Scale {
  view: Span;
  width: number;
}

const sliceHeight = 18;
const graphHeight = 34;

/** In pixels, cut to just beyond the edges. */
export function placeOf(
  { view, width }: Scale,
  { start, time }: Span,
): { left: number; right: number } {
  const pixel = (moment: number) =>
    Math.max(-2, Math.min(((moment - view.start) / view.time) * width, width + 2));
  return { left: pixel(start), right: pixel(start + time) };
}

function isInView({ view }: Scale, { start, time }: Span): boolean {
  return start <= view.start + view.time && start + time >= view.start;
}

interface LaneProperties {
  name: string;
  note?: string;
  about?: string;
  height: number;
  children: ComponentChildren;
}

export function Lane({ name, note, about, height, children }: LaneProperties) {
  return (
    <div class="time-lane" role="group" aria-label={name}>
      <div class="time-lane-name" {...tip(() => about)}>
        <div class="clipped">{name}</div>
        <div class="clipped faint">{note}</div>
      </div>
      <div class="time-lane-body" style={{ height: `${height}px` }}>
        {children}
      </div>
    </div>
  );
}

/** Of events that share a pixel and a row, only the first is drawn. */
export function EventLane({
  name,
  events,
  scale,
}: {
  name: string;
  events: TimedEvent[];
  scale: Scale;
}) {
  const top = events.reduce((least, each) => Math.min(least, each.depth), Infinity);
  const rows = events.reduce((most, each) => Math.max(most, each.depth - top + 1), 0);
  const covered: number[] = [];
  const slices = events.map((event) => {
    const { left, right } = placeOf(scale, event);
    const isSelected = event.index === selectedIndex.value;
    if (!isInView(scale, event) || (right < (covered[event.depth] ?? -Infinity) && !isSelected))
      return null;
    covered[event.depth] = right + 1;
    return (
      <div
        key={event.index}
        class={`slice ${event.kind} ${isSelected ? "selected" : ""}`}
        data-event={event.index}
        style={{
          left: `${left}px`,
          width: `${Math.max(right - left, 1)}px`,
          top: `${sliceHeight * (event.depth - top)}px`,
        }}
        onClick={() => select(event.index)}
        {...tip(() => `${eventTitle(event)}: ${duration(event.time)}`)}
      >
        {right - left > 24 && eventTitle(event)}
      </div>
    );
  });
  return (
    <Lane name={name} height={sliceHeight * rows}>
      {slices}
    </Lane>
  );
}

interface Step extends Span {
  value: number;
}

function Graph({ steps, highest, scale }: { steps: Step[]; highest: number; scale: Scale }) {
  const outline = steps
    .filter((step) => step.value > 0 && isInView(scale, step))
    .map((step) => {
      const { left, right } = placeOf(scale, step);
      const top = graphHeight - Math.max(((graphHeight - 2) * step.value) / highest, 1);
      const end = Math.max(right, left + 0.5).toFixed(2);
      return `M${left.toFixed(2)} ${graphHeight}V${top.toFixed(1)}H${end}V${graphHeight}`;
    });
  return (
    <svg width={scale.width} height={graphHeight} aria-hidden>
      <path d={outline.join("")} />
    </svg>
  );
}

interface CounterProperties {
  counter: CaptureCounter;
  index: number;
  events: TimedEvent[];
  scale: Scale;
}

/** A counter is one value for each event, so its graph is flat over each. */
export function CounterLane({ counter, index, events, scale }: CounterProperties) {
  const steps = events
    .filter((each) => !isRegion(each))
    .map(({ start, time, values }) => ({ start, time, value: values[index] ?? 0 }));
  const highest = steps.reduce(
    (most, each) => Math.max(most, each.value),
    counter.unit === "%" ? 100 : 0,
  );
  return (
    <Lane
      name={counter.name}
      note={`0 to ${quantity(counter, highest)}`}
      about={counter.description}
      height={graphHeight}
    >
      <Graph steps={steps} highest={highest} scale={scale} />
    </Lane>
  );
}

export function WaveLane({
  occupancy,
  lane,
  scale,
}: {
  occupancy: FrameOccupancy;
  lane: OccupancyLane;
  scale: Scale;
}) {
  const time = occupancy.time / lane.in_flight.length;
  const steps = lane.in_flight.map((value, index) => ({
    start: occupancy.start + index * time,
    time,
    value,
  }));
  const about =
    `${counted(lane.waves, "wave")} of an instrumented frame, laid over this frame's events.` +
    (occupancy.is_stretched
      ? " Their clock is not that of the events, so their places are approximate."
      : "");
  return (
    <Lane
      name={`Occupancy: ${lane.stage}`}
      note={`0 to ${counted(lane.peak, "wave")}`}
      about={about}
      height={graphHeight}
    >
      <div class="waves">
        <Graph steps={steps} highest={lane.peak} scale={scale} />
      </div>
    </Lane>
  );
}
