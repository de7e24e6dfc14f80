// The events over time, with graphs under them. All but the selected event's time is dimmed.
import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { useVisibleRows } from "../widgets/visible-rows.ts";
import { CounterMenu } from "./counter-menu.tsx";
import {
  CounterLane,
  EventLane,
  Lane,
  placeOf,
  WaveLane,
  type Scale,
  type TimedEvent,
} from "./lanes.tsx";
import type { Capture, CapturedEvent } from "../model/types.ts";
import { graphs, selected } from "./state.ts";
import { ticksIn, within, zoomed, type Span } from "./zoom.ts";

/** As in the style sheet. */
const nameWidth = 160;
const milliseconds = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });

export function isTimed(event: CapturedEvent | undefined): event is TimedEvent {
  return event !== undefined && event.start !== null && event.time !== null;
}

function Ruler({ scale }: { scale: Scale }) {
  return (
    <Lane name="Milliseconds" height={20}>
      {ticksIn(scale.view, scale.width / 110).map((start) => (
        <span class="tick-mark" style={{ left: `${placeOf(scale, { start, time: 0 }).left}px` }}>
          {milliseconds.format(start / 1e6)}
        </span>
      ))}
    </Lane>
  );
}

function Spotlight({ scale, span }: { scale: Scale; span: Span }) {
  const { left, right } = placeOf(scale, span);
  return (
    <div class="spotlight" aria-hidden>
      <div style={{ left: `${left}px`, width: `${Math.max(right - left, 1)}px` }} />
    </div>
  );
}

function eventLanes(events: TimedEvent[]): [string, TimedEvent[]][] {
  const lanes = new Map<string, TimedEvent[]>();
  for (const event of events.filter((each) => each.kind !== "queue")) {
    const name = event.kind === "frame" ? "Frames" : `Queue ${event.queue}`;
    const lane = lanes.get(name) ?? [];
    lane.push(event);
    lanes.set(name, lane);
  }
  return [...lanes];
}

export function Timeline({ capture }: { capture: Capture }) {
  const events = useMemo(() => capture.events.filter(isTimed), [capture]);
  const lanes = useMemo(() => eventLanes(events), [events]);
  const { occupancy } = capture;
  const whole = useMemo(
    () => ({
      start: 0,
      time: [...events, ...(occupancy ? [occupancy] : [])].reduce(
        (end, each) => Math.max(end, each.start + each.time),
        1,
      ),
    }),
    [events, occupancy],
  );
  const view = useSignal<Span>(whole);
  const show = (span: Span) => (view.value = within(whole, span));
  const { scroller, width: room } = useVisibleRows(0, 1);
  const scale = { view: view.value, width: Math.max(room - nameWidth, 1) };
  const chosen = isTimed(selected.value) ? selected.value : undefined;
  const grabbed = useRef(0);

  useEffect(() => {
    const { start, time } = view.peek();
    if (chosen && (chosen.start > start + time || chosen.start + chosen.time < start)) {
      show({ start: chosen.start + (Math.min(chosen.time, time) - time) / 2, time });
    }
  }, [chosen]);

  const pan = (pixels: number) =>
    show({ ...view.value, start: view.value.start + (pixels / scale.width) * view.value.time });
  const zoom = (factor: number, share = 0.5) => show(zoomed(view.value, factor, share));
  const zoomToSelection = () => chosen && show(zoomed(chosen, 0.8, 0.5));
  const onWheel = (wheel: WheelEvent) => {
    const share =
      (wheel.clientX - (scroller.current?.getBoundingClientRect().left ?? 0) - nameWidth) /
      scale.width;
    // Over the names, the wheel scrolls the lanes.
    if (share < 0) return;
    wheel.preventDefault();
    pan(wheel.deltaX);
    zoom(Math.exp(-wheel.deltaY / 400), share);
  };
  const onPointerMove = ({ buttons, clientX }: PointerEvent) => {
    if (buttons === 1) pan(grabbed.current - clientX);
    grabbed.current = clientX;
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    const commands: Record<string, () => unknown> = {
      "+": () => zoom(2),
      "-": () => zoom(0.5),
      ArrowLeft: () => pan(-scale.width / 8),
      ArrowRight: () => pan(scale.width / 8),
      f: zoomToSelection,
      Home: () => show(whole),
    };
    commands[key]?.();
  };

  return (
    <section class="pane" aria-label="Timeline">
      <div class="bar">
        <b>Timeline</b>
        <CounterMenu label="Graphs" counters={capture.counters} chosen={graphs} />
        <span class="spacer" />
        <span class="faint clipped">The wheel zooms, and dragging moves.</span>
        <button title="+" onClick={() => zoom(2)}>
          Zoom in
        </button>
        <button title="-" onClick={() => zoom(0.5)}>
          Zoom out
        </button>
        <button title="F" disabled={!chosen} onClick={zoomToSelection}>
          Selection
        </button>
        <button title="Home" onClick={() => show(whole)}>
          All
        </button>
      </div>
      <div
        class="scrolls time-lanes"
        tabIndex={0}
        ref={scroller}
        onWheel={onWheel}
        onPointerMove={onPointerMove}
        onPointerDown={({ clientX }) => (grabbed.current = clientX)}
        onKeyDown={onKeyDown}
      >
        <div>
          <Ruler scale={scale} />
          {lanes.map(([name, own]) => (
            <EventLane name={name} events={own} scale={scale} />
          ))}
          {occupancy?.lanes.map((lane) => (
            <WaveLane occupancy={occupancy} lane={lane} scale={scale} />
          ))}
          {graphs.value.map(
            (index) =>
              capture.counters[index] && (
                <CounterLane
                  counter={capture.counters[index]}
                  index={index}
                  events={events}
                  scale={scale}
                />
              ),
          )}
          {chosen && <Spotlight scale={scale} span={chosen} />}
        </div>
      </div>
    </section>
  );
}
