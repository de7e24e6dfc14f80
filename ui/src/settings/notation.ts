/** How a setting is written in a field, and read back as people type it. */
export interface Notation<Value> {
  write(value: Value): string;
  /** Throws a `Misreading` if the text cannot be understood. */
  read(text: string): Value;
}

/** Its message names the cause, for the user. */
export class Misreading extends Error {}
