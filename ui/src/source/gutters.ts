// The gutters beside the source. To add one, add it to the list at the end.
import type { Place } from "../model/result.ts";
import { isBlank, limiterText, placeKey, timesByLine, timeText } from "../model/time.ts";
import type { Estimate, LineCost, LineTime, Shader } from "../model/types.ts";
import { counted, countedIn, figure, percent, shareOf } from "../model/wording.ts";
import { countsGutter } from "../profile/gutter.ts";

export interface GutterCell extends Place {
  text: string;
  /** The lengths of a solid bar and of a pale one behind it, from 0 to 1. */
  solid: number;
  pale: number;
  details: string;
}

export interface SourceGutter {
  id: string;
  cells(shader: Shader): GutterCell[];
}

const withoutCost = {
  hoisted: { text: "pre", details: "All of its code is in the preamble, which runs once a draw." },
  removed: { text: "–", details: "Removed, or merged into another line's code." },
};

function costDetails(line: LineCost, unit: string): string {
  const units = Object.entries(line.by_unit).map(([name, cycles]) => `${name} ${figure(cycles)}`);
  return [
    countedIn(line.inclusive, unit),
    line.inclusive !== line.self && `${figure(line.self)} without its calls`,
    units.join(", "),
    line.stall > 0 && `${counted(line.stall, "cycle")} of stalls, not counted`,
  ]
    .filter(Boolean)
    .join("\n");
}

function timeDetails(time: LineTime | undefined, { limiter }: Estimate): string {
  if (!time?.inclusive)
    return `It adds nothing to the time, which is bound by ${limiterText(limiter)}.`;
  const own =
    time.inclusive === time.microseconds
      ? ""
      : `, ${timeText(time.microseconds)} without its calls`;
  return timeText(time.inclusive) + own;
}

const heat: SourceGutter = {
  id: "heat",
  cells(shader) {
    const { cost, estimate } = shader;
    if (isBlank(estimate)) return [];
    const times = timesByLine(shader);
    const hottest = estimate.lines.reduce((most, line) => Math.max(most, line.inclusive), 0);
    return cost.lines.map((line) => {
      const time = times.get(placeKey(line));
      const { microseconds = 0, inclusive = 0 } = time ?? {};
      return {
        file: line.file,
        line: line.line,
        solid: shareOf(microseconds, hottest),
        pale: shareOf(inclusive, hottest),
        ...(line.status === "runs" || inclusive > 0
          ? {
              text: percent(shareOf(inclusive, estimate.microseconds)),
              details: `${timeDetails(time, estimate)}\n${costDetails(line, cost.unit)}`,
            }
          : withoutCost[line.status]),
      };
    });
  },
};

export const sourceGutters: SourceGutter[] = [heat, countsGutter];
