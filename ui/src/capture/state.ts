// The capture that the explorer was started on, and what the user has chosen of it.
import { batch, computed, signal } from "@preact/signals";
import { baseName } from "../model/wording.ts";
import { attempt, notice } from "../state/notices.ts";
import { addProject, showProject } from "../state/opening.ts";
import { server } from "../state/server.ts";
import { isRegion } from "./model.ts";
import type { Capture, CapturedEvent, PipelineReply } from "../model/types.ts";

export const capture = signal<Capture | undefined>(undefined);
/** The capture is in front, not the project. */
export const showsCapture = signal(false);

export const selectedIndex = signal(0);
export const selected = computed(() => capture.value?.events[selectedIndex.value]);
export const collapsed = signal<ReadonlySet<number>>(new Set());

/** Indices of counters. */
export const columns = signal<number[]>([]);
export const graphs = signal<number[]>([]);

const mostColumns = 3;
const mostGraphs = 3;
const tellingStatistics = ["fragment invocations", "compute invocations", "vertices"];

/** The units that came nearest their peak, and then the statistics that tell the most. */
function tellingCounters({ counters, events }: Capture): number[] {
  const highest = new Map<number, number>();
  for (const event of events.filter((each) => !isRegion(each))) {
    for (const unit of event.units) {
      highest.set(unit, Math.max(highest.get(unit) ?? 0, event.values[unit] ?? 0));
    }
  }
  const units = [...highest].sort((first, second) => second[1] - first[1]).map(([unit]) => unit);
  const hardware = [...counters.keys()].filter((index) => counters[index]?.is_hardware);
  const statistics = tellingStatistics.map((name) =>
    counters.findIndex((each) => each.name === name),
  );
  return [...(units.length > 0 ? units : hardware), ...statistics].filter((index) =>
    events.some((event) => event.values[index]),
  );
}

export function loadCapture(loaded: Capture): void {
  const telling = tellingCounters(loaded);
  batch(() => {
    capture.value = loaded;
    showsCapture.value = true;
    columns.value = telling.slice(0, mostColumns);
    graphs.value = telling.slice(0, mostGraphs);
  });
}

/** Also expands the regions around it. */
export function select(index: number): void {
  const events = capture.peek()?.events ?? [];
  const closed = new Set(collapsed.peek());
  for (let at = events[index]?.parent ?? null; at !== null; at = events[at]?.parent ?? null) {
    closed.delete(at);
  }
  batch(() => {
    if (closed.size !== collapsed.peek().size) collapsed.value = closed;
    selectedIndex.value = index;
  });
}

export function setCollapsed(index: number, isCollapsed: boolean): void {
  const closed = new Set(collapsed.peek());
  if (isCollapsed) closed.add(index);
  else closed.delete(index);
  collapsed.value = closed;
}

function open(label: string, pipeline: number, ask: () => Promise<PipelineReply>): void {
  attempt("open the pipeline", async () => {
    const { project, notes } = await ask();
    const name = capture.peek()?.pipelines[pipeline]?.name ?? "";
    const title = `${baseName(capture.peek()?.file ?? "")} ${label} ${name}`;
    const identity = await addProject({ project }, undefined, title.trim());
    batch(() => {
      showProject(identity);
      showsCapture.value = false;
      notice.value = notes.length > 0 ? { severity: "note", message: notes.join("\n") } : undefined;
    });
  });
}

export function openPipeline(index: number): void {
  open(`#${index}`, index, () => server.pipeline(index));
}

/** On its own inputs, if those were kept. */
export function openEvent({ index, pipeline, has_inputs }: CapturedEvent): void {
  if (pipeline === null) return;
  if (has_inputs) open(`event ${index}`, pipeline, () => server.event(index));
  else openPipeline(pipeline);
}
