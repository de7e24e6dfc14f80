// What a profile holds, and how its figures are written; docs/json.md explains the fields.
import type { Revision } from "../model/project.ts";
import type { Diagnostic, Profile } from "../model/types.ts";

export interface Workload {
  dispatch?: string;
  resolution?: string;
  vertices?: number;
  elements?: number;
  seed?: number;
  values?: Record<string, string>;
  files?: Record<string, string>;
}

/** What is saved with a revision. */
export interface Measurement {
  profile: Profile;
  /** A PNG file in Base64. */
  picture?: string;
  /** The name of the revision that was timed in turns with this one. */
  baseline?: string;
}

/** The server's answer to a request to profile. */
export interface Run {
  diagnostics: Diagnostic[];
  measurement?: Measurement;
}

/** The picture is large, and no part of what is compiled. */
export function withoutPicture(revision: Revision): Revision {
  const { measurement } = revision;
  return measurement ? { ...revision, measurement: { profile: measurement.profile } } : revision;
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
