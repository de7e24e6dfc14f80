// The explorer's terms for a report. The types of its JSON are generated, in types.ts.
import type { Report, TargetResult } from "./types.ts";

export interface Place {
  file: string;
  line: number;
  column?: number;
}

/** A report of which each result has a listing to draw. */
export interface Result extends Report {
  results: TargetResult[];
}

/** The installed driver's result has no listing. */
export function drawnPart(report: Report): Result {
  return { ...report, results: report.results.filter((each) => "tracing" in each) };
}
