// Between the rows of the machine code and the lines of the source.
import type { MachineCode } from "./protocol.ts";

export interface LinkedRows {
  own: number[];
  /** Those of the functions that the line calls. */
  called: number[];
}

export function rowsOf(code: MachineCode, uri: string, first: number, last: number): LinkedRows {
  const file = code.files.indexOf(uri);
  const rows: LinkedRows = { own: [], called: [] };
  code.rows.forEach(({ places }, row) => {
    const depth = places.findIndex(
      (place) => place.file === file && place.line >= first && place.line <= last,
    );
    if (depth >= 0) rows[depth === 0 ? "own" : "called"].push(row);
  });
  return rows;
}

/** Its own line first, and then the calls that it was inlined through. */
export function placesOf(code: MachineCode, row: number): { uri: string; line: number }[] {
  const places = code.rows[row]?.places ?? [];
  return places.map(({ file, line }) => ({ uri: code.files[file] ?? "", line }));
}

/**
 * The first and last row of each table and of each block. VS Code keeps their heads in view, but does
 * not renew them there, so the row with the time is none.
 */
export function sectionsOf({ rows }: MachineCode): [number, number][] {
  const startsOf = (pattern: RegExp) =>
    rows.flatMap(({ text }, row) => (pattern.test(text) ? [row] : []));
  const upTo =
    (ends: number[]) =>
    (start: number): [number, number] => [
      start,
      (ends.find((end) => end > start) ?? rows.length) - 1,
    ];
  return [
    ...startsOf(/^cycles/).map(upTo(startsOf(/^;/))),
    ...startsOf(/^\w+:/).map(upTo(startsOf(/^(;|\w+:)/))),
  ];
}

/** What the pane keeps while the shader has no code. Its rows stay in place, and link to nothing. */
export function outdated(code: MachineCode | undefined): MachineCode {
  const rest = code?.rows.slice(1).map(({ text }) => ({ text, places: [] })) ?? [];
  const text = `; This text does not compile${rest.length > 0 ? ", so the code below is older" : ""}.`;
  return { entry: code?.entry ?? "", files: [], rows: [{ text, places: [] }, ...rest] };
}
