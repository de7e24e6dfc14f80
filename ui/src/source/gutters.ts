// The gutters beside the source. To add one, add it to the list at the end.
import type { Place } from "../model/result.ts";
import type { LineCost, Shader } from "../model/types.ts";
import { figure, percent, shareOf } from "../model/wording.ts";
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
    `${figure(line.inclusive)} ${unit}`,
    line.inclusive !== line.self && `${figure(line.self)} without its calls`,
    units.join(", "),
    line.stall > 0 && `${figure(line.stall)} cycles of stalls, not counted`,
  ]
    .filter(Boolean)
    .join("\n");
}

const heat: SourceGutter = {
  id: "heat",
  cells({ cost }) {
    const hottest = cost.lines.reduce((most, line) => Math.max(most, line.inclusive), 0);
    return cost.lines.map((line) => ({
      file: line.file,
      line: line.line,
      solid: shareOf(line.self, hottest),
      pale: shareOf(line.inclusive, hottest),
      ...(line.status === "runs"
        ? {
            text: percent(shareOf(line.inclusive, cost.total)),
            details: costDetails(line, cost.unit),
          }
        : withoutCost[line.status]),
    }));
  },
};

export const sourceGutters: SourceGutter[] = [heat, countsGutter];
