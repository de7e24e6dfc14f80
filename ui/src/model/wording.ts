// How figures and places are written.
import type { Place } from "./result.ts";
import type { Block, Successor } from "./types.ts";

const figures = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export function figure(value: number): string {
  return figures.format(value);
}

export function signed(value: number): string {
  return `${value < 0 ? "−" : "+"}${figure(Math.abs(value))}`;
}

export function shareOf(part: number, whole: number): number {
  return whole > 0 ? part / whole : 0;
}

export function percent(share: number): string {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** The noun agrees with the figure as it is written, so 1.02 gives "1 trip". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  const written = figure(count);
  return `${written} ${written === "1" ? noun : plural}`;
}

/** The same for a result's unit, which is plural: "issue cycles per wave", "bytes of LDS". */
export function countedIn(count: number, unit: string): string {
  const singular = unit.replace(/(ie)?s(?= per | of | for |$)/, (_, ie) => (ie ? "y" : ""));
  return counted(count, singular, unit);
}

export function spaced(identifier: string): string {
  return identifier.replaceAll("_", " ");
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function placeName(place: Place): string {
  return place.line > 0 ? `${baseName(place.file)}:${place.line}` : baseName(place.file);
}

export function edgeName({ kind, scope, back }: Successor): string {
  return [kind, back && "back", scope !== "both" && `${scope} only`].filter(Boolean).join(", ");
}

export function blockTraits(block: Block): string[] {
  return [
    block.preamble && "preamble",
    !block.preamble && block.runs !== 1 && `×${figure(block.runs)}`,
    block.loop_depth > 0 && `loop depth ${block.loop_depth}`,
    block.divergent && "divergent",
  ].filter((trait) => trait !== false);
}
