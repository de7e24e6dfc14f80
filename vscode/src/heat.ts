// The bars of the heat gutter: solid for a line's own share of the time, and pale for its calls'.
import type { DearLine } from "./protocol.ts";

const steps = 14;

/** The root keeps a line of a few percent visible beside one of fifty. */
function lengthOf(share: number): number {
  return Math.round(steps * Math.sqrt(Math.min(share, 1)));
}

function colourOf(length: number): string {
  if (length >= lengthOf(0.2)) return "#e5484d";
  return length >= lengthOf(0.05) ? "#f0883e" : "#d4a72c";
}

function pictureOf({ share, inclusive }: DearLine): string {
  const [own, whole] = [lengthOf(share), lengthOf(inclusive)];
  const bar = (length: number, opacity: number) =>
    `<rect x="1" y="4" height="8" width="${length}" fill="${colourOf(length)}" opacity="${opacity}"/>`;
  const pale = whole > own ? bar(whole, 0.35) : "";
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">${pale}${bar(own, 1)}</svg>`;
}

/** The lines that each picture is for. There are few pictures, since VS Code keeps a style for each. */
export function barsOf(lines: DearLine[]): Map<string, number[]> {
  const bars = new Map<string, number[]>();
  for (const line of lines) {
    const picture = pictureOf(line);
    bars.set(picture, [...(bars.get(picture) ?? []), line.line]);
  }
  return bars;
}
