// How estimates are written and looked up.
import { entryOf } from "./lookup.ts";
import type { Place, Result } from "./result.ts";
import { limiterPhrases } from "./types.ts";
import type { Estimate, LineTime, Shader, TargetResult } from "./types.ts";
import { spaced } from "./wording.ts";

/** Rounded as on the command line. */
export function timeText(microseconds: number): string {
  if (microseconds < 99.95) return `${microseconds.toFixed(microseconds < 9.995 ? 2 : 1)} µs`;
  const milliseconds = microseconds / 1000;
  const decimals = [9.995, 99.95].filter((limit) => milliseconds < limit).length;
  return `${milliseconds.toFixed(decimals)} ms`;
}

export function rangeText({ low, high }: Pick<Estimate, "low" | "high">): string {
  return `${timeText(low)} to ${timeText(high)}`;
}

/** As it reads after "bound by". */
export function limiterText(limiter: string): string {
  return entryOf(limiterPhrases, limiter) ?? spaced(limiter);
}

export function placeKey({ file, line }: Place): string {
  return `${line}:${file}`;
}

/** By `placeKey`. A line that puts nothing on the limiter may be missing. */
export function timesByLine({ estimate }: Shader): Map<string, LineTime> {
  return new Map(estimate.lines.map((line) => [placeKey(line), line]));
}

export function cardTitle({ gpu, shaders }: TargetResult): string {
  return shaders[0]?.estimate.gpu_title ?? gpu;
}

/** Version 0.1 stored its results without. */
export function hasEstimates({ results }: Result): boolean {
  return results.every(({ shaders }) => shaders.every((each) => Object.hasOwn(each, "estimate")));
}

/** So that the code of such a result can be drawn until it is compiled again. */
export function withBlankEstimates(result: Result): Result {
  const blank = (gpu: string): Estimate => ({
    gpu,
    gpu_title: gpu,
    microseconds: 0,
    low: 0,
    high: 0,
    limiter: "",
    by_limiter: {},
    basis: "static",
    workload: "",
    assumptions: [],
    alternatives: [],
    lines: [],
    functions: [],
    unattributed: 0,
    made_up: [],
    without_made_up: 0,
  });
  const results = result.results.map((each) => ({
    ...each,
    gpu: each.target,
    shaders: each.shaders.map((shader) => ({ ...shader, estimate: blank(each.target) })),
  }));
  return { ...result, results };
}

export function isBlank(estimate: Estimate): boolean {
  return estimate.workload === "";
}

/** Such as "+12%", with a decimal where the change is small. */
export function changeText(before: number, after: number): string {
  const change = before > 0 ? 100 * (after / before - 1) : 0;
  return `${change < 0 ? "−" : "+"}${Math.abs(change).toFixed(Math.abs(change) < 19.95 ? 1 : 0)}%`;
}

export const verdictWords = {
  faster: "faster",
  slower: "slower",
  same: "no real change",
  unclear: "unclear",
};
export const verdictStyles = {
  faster: "better",
  slower: "worse",
  same: "faint",
  unclear: "caveat",
};
