// How a capture's times, values and names are written.
import { figure } from "../model/wording.ts";
import type { CaptureCounter, CapturedEvent, CapturedPipeline } from "../model/types.ts";

const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function duration(nanoseconds: number | null): string {
  if (nanoseconds === null) return "–";
  if (nanoseconds >= 1e6) return `${precise.format(nanoseconds / 1e6)} ms`;
  return `${precise.format(nanoseconds / 1e3)} µs`;
}

export function quantity({ unit }: CaptureCounter, value: number | undefined): string {
  if (value === undefined) return "–";
  return figure(value) + (unit === "" || unit === "%" ? unit : ` ${unit}`);
}

export function eventTitle(event: CapturedEvent): string {
  return `${event.name} ${Object.values(event.arguments).join(", ")}`.trim();
}

export function pipelineTitle(pipeline: CapturedPipeline): string {
  return pipeline.name || `Pipeline ${pipeline.index}`;
}

export function stageList(pipeline: CapturedPipeline): string {
  return [...new Set(pipeline.stages.map((each) => each.stage))].join(", ");
}
