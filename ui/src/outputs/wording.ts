// How errors and values are written.
import type { OutputDiff } from "../model/types.ts";
import { counted } from "../model/wording.ts";

/** A mean FLIP below this cannot be seen. */
export const invisibleError = 0.01;

export function digits(value: number, count = 2): string {
  return String(Number(value.toPrecision(count)));
}

export function errorText(error: number): string {
  return error === 0 ? "none" : digits(error);
}

/** The answer to "does it still look right?", and its style. */
export function verdictOf(output: OutputDiff): [words: string, style: string] {
  const { problem, new_non_finite: failures, error, worst_error: worst, flip } = output;
  if (problem) return [`Not compared: ${problem}`, "worse"];
  if (failures > 0)
    return [counted(failures, "new NaN or infinity", "new NaNs or infinities"), "worse"];
  if (output.identical) return ["Identical", "better"];
  if (flip === null) return ["Differs", "caveat"];
  if (flip > invisibleError) return ["The difference may be seen", "caveat"];
  if (error > invisibleError) return [`A channel is off by ${digits(100 * error)}%`, "caveat"];
  if (worst > 10 * invisibleError) return ["A part of it differs visibly", "caveat"];
  return ["The difference cannot be seen", "better"];
}
