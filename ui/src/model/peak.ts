// The values live at the peak of a register file, grouped and worded as `--show peak` does.
import { registerRanges } from "./register-name.ts";
import type { Place, Result } from "./result.ts";
import type { RegisterFile, Shader } from "./types.ts";

/** Where values are made, or last used. */
export interface PeakEnd {
  /** Joined by commas they are its description. One without a place has no line of source. */
  parts: { text: string; place?: Place; instruction?: number }[];
}

export interface PeakRow {
  registers: string;
  made: PeakEnd;
  lastUsed: PeakEnd;
}

function shortName(file: string, result: Result): string {
  const ownName = (path: string) => path.replace(/^.*[/\\]/, "");
  const isShared = Object.keys(result.sources ?? {}).some(
    (other) => other !== file && ownName(other) === ownName(file),
  );
  return isShared ? file : ownName(file);
}

function distinctLines(shader: Shader, locations: number[]): Place[] {
  const all = locations.flatMap((index) => shader.locations[index] ?? []);
  const byLine = new Map(all.map(({ file, line }) => [`${file}:${line}`, { file, line }]));
  return [...byLine.values()].sort((one, other) => {
    if (one.file === other.file) return one.line - other.line;
    return one.file < other.file ? -1 : 1;
  });
}

export function peakRows(result: Result, shader: Shader, file: RegisterFile): PeakRow[] {
  const endOf = (locations: number[], [instruction]: number[], ifNone: string): PeakEnd => {
    const parts = distinctLines(shader, locations).map((place, index, all) => {
      const name = all[index - 1]?.file === place.file ? "" : `${shortName(place.file, result)}:`;
      return { text: `${name}${place.line}`, place };
    });
    if (parts.length > 0) return { parts };
    if (instruction === undefined) return { parts: [{ text: ifNone }] };
    const text = `${shader.instructions[instruction]?.role}, instruction ${instruction}`;
    return { parts: [{ text, instruction }] };
  };
  const groups = new Map<string, { names: string[]; made: PeakEnd; lastUsed: PeakEnd }>();
  for (const value of file.peak_values) {
    const made = endOf(value.made_at, value.made_by, "shader input");
    const lastUsed = endOf(value.last_used_at, value.last_used_by, "never");
    const key = JSON.stringify([made, lastUsed]);
    const group = groups.get(key) ?? { names: [], made, lastUsed };
    group.names.push(value.register);
    groups.set(key, group);
  }
  return [...groups.values()].map(({ names, ...ends }) => ({
    registers: file.special ? names.join(" ") : registerRanges(names),
    ...ends,
  }));
}

export function linesOfEnd({ parts }: PeakEnd): Place[] {
  return parts.flatMap((part) => part.place ?? []);
}
