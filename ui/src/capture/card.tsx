// The selected event: which units came nearest their peak, and the way to its shaders.
import { figure } from "../model/wording.ts";
import { Facts, type Fact } from "../widgets/facts.tsx";
import { Meter } from "../widgets/meter.tsx";
import { tip } from "../widgets/tooltip.tsx";
import type { Capture, CapturedEvent } from "../model/types.ts";
import { estimatedTimes, frameEstimate, frameTimeText } from "./estimate.ts";
import { EventPictures } from "./event-pictures.tsx";
import { passesWithInputs } from "./model.ts";
import { openEvent } from "./state.ts";
import { duration, pipelineTitle, quantity, stageList } from "./wording.ts";

interface Properties {
  capture: Capture;
  event: CapturedEvent;
}

function whyNoUnits({ kind, counters }: Capture): string {
  if (kind !== "recording") return "Only a recording has counters.";
  return counters.some((each) => each.is_hardware)
    ? "No counter tells how busy a unit was during this event."
    : "There are no hardware counters. If the driver offers them, record with --counter all.";
}

function Units({ capture, event }: Properties) {
  if (event.units.length === 0) return <p class="faint">{whyNoUnits(capture)}</p>;
  return (
    <ol class="unit-loads" aria-label="Units">
      {event.units.map((index, rank) => {
        const load = event.values[index] ?? 0;
        return (
          <li {...tip(() => capture.counters[index]?.description)}>
            <span class="clipped">{capture.counters[index]?.name}</span>
            <Meter share={load / 100} strong={rank === 0} />
            <span class="number">{figure(load)}%</span>
          </li>
        );
      })}
    </ol>
  );
}

export function Card({ capture, event }: Properties) {
  const pipeline = capture.pipelines[event.pipeline ?? -1];
  const estimate = frameTimeText(estimatedTimes.value.get(event.index));
  // A frame or a marker shows what its last render pass leaves.
  const within = (each: CapturedEvent | undefined): boolean =>
    !!each && (each === event || within(capture.events[each.parent ?? -1]));
  const pictured = event.has_inputs
    ? event
    : passesWithInputs(capture.events).findLast((each) => each.kind === "pass" && within(each));
  const facts: Fact[] = [
    ["Time", event.time !== null && duration(event.time)],
    ["Estimate", estimate && `${estimate} on ${frameEstimate.value?.cards[0]?.title}`],
    ["Inputs", pipeline && (event.has_inputs ? "kept" : (event.inputs_problem ?? "not kept"))],
    ["Pipeline", pipeline && `${pipelineTitle(pipeline)}: ${stageList(pipeline)}`],
    ["Counts by line", pipeline?.has_counts && "over the whole frame"],
    ...Object.entries(event.arguments),
  ];
  const others = [...capture.counters.entries()].filter(
    ([index, counter]) =>
      !event.units.includes(index) &&
      (counter.is_hardware ? index in event.values : event.values[index]),
  );
  return (
    <section class="pane" aria-label="Selected event">
      <div class="bar">
        <b class="clipped">{event.name}</b>
        <span class="spacer" />
        {pipeline && (
          <button class="primary" onClick={() => openEvent(event)}>
            Open in explorer
          </button>
        )}
      </div>
      <div class="scrolls padded event-card">
        {pictured && <EventPictures key={pictured.index} event={pictured} />}
        <h3>Units, by how near their peak they ran</h3>
        <Units capture={capture} event={event} />
        <h3>Event {event.index}</h3>
        <Facts facts={facts} />
        {others.length > 0 && <h3>Counters</h3>}
        {others.map(([index, counter]) => (
          <p class="counter-value" {...tip(() => counter.description)}>
            <span class="faint clipped">{counter.name}</span>{" "}
            <span class="number">{quantity(counter, event.values[index])}</span>
          </p>
        ))}
      </div>
    </section>
  );
}
