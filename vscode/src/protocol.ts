// What the server adds to the Language Server Protocol. Lines start at 0.

export interface Card {
  name: string;
  title: string;
  /** Only in the list of all cards. */
  family?: string;
}

export interface Entry {
  name: string;
  line: number;
  time: string;
}

export interface DearLine {
  line: number;
  share: number;
  inclusive: number;
}

export interface Costs {
  version: number;
  shader: string;
  shaders: string[];
  /** The card in view comes first. */
  cards: Card[];
  entries: Entry[];
  lines: DearLine[];
}

export interface MachineCode {
  entry: string;
  /** URIs. */
  files: string[];
  /** An instruction's own lines come before the calls that it was inlined through. */
  rows: { text: string; places: { file: number; line: number }[] }[];
}
