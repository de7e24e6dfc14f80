// Finds things in a result.
import type { Place, Result } from "./result.ts";
import type { Location, Shader, TargetResult } from "./types.ts";

/** A user's name may be "constructor", so inherited properties must not answer. */
export function entryOf<Value>(table: Record<string, Value> | undefined, key: string) {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}

export function sourceLine(result: Result, place: Place): string {
  return entryOf(result.sources, place.file)?.[place.line - 1] ?? "";
}

export function locationAt(shader: Shader, index: number | null | undefined) {
  return index === null || index === undefined ? undefined : shader.locations[index];
}

/** The innermost locations of an instruction; none for what the compiler made for itself. */
export function locationsOf(shader: Shader, instruction: number): Location[] {
  const indices = shader.instructions[instruction]?.locations ?? [];
  return indices.flatMap((index) => shader.locations[index] ?? []);
}

/** The calls that a location was inlined through, innermost first. */
export function callersOf(shader: Shader, location: Location): Location[] {
  const caller = locationAt(shader, location.caller);
  return caller ? [caller, ...callersOf(shader, caller)] : [];
}

/** The index of the last item for which `holds` is true, given that those come first; or -1. */
export function lastWhere<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function blockOf(shader: Shader, instruction: number): number {
  return lastWhere(shader.blocks, (block) => block.first <= instruction);
}

/** The executable that stands for a stage on a target. */
export function primaryShader(target: TargetResult, stage: string): Shader | undefined {
  const candidates = target.shaders.filter((shader) => shader.stages.includes(stage));
  return candidates.find((shader) => shader.primary) ?? candidates[0];
}

/** Occupancy in a unit that compares across wave sizes. */
export function lanesInFlight({ occupancy, wave_size }: Shader): number {
  return occupancy.waves * wave_size;
}

/** Tells the executables of a target apart, and stays the same from one compile to the next. */
export function executableKey({ name, stages, entry }: Shader): string {
  return [name, entry, ...stages].join(" ");
}
