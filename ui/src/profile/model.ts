// How a profile's figures are written.
import type { Revision } from "../model/project.ts";

/** The picture is large, and no part of what is compiled. */
export function withoutPicture(revision: Revision): Revision {
  const { measurement } = revision;
  if (!measurement) return revision;
  return { ...revision, measurement: { ...measurement, picture: "" } };
}

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function duration(nanoseconds: number): string {
  const units = ["ns", "µs", "ms", "s"];
  let [value, unit] = [nanoseconds, 0];
  for (; value >= 999.5 && unit + 1 < units.length; unit++) value /= 1000;
  return `${threeDigits.format(value)} ${units[unit]}`;
}

const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });

/** How often something ran for each of `whole`. */
export function multiple(part: number, whole: number): string {
  const ratio = whole > 0 ? part / whole : 0;
  return ratio > 0 && ratio < 0.01 ? "<0.01×" : `${short.format(ratio)}×`;
}
