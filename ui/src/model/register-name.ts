// Reads the names of registers, such as `v12` and `r3.y`.

/** Registers that follow each other in the hardware have places that follow each other. */
export interface Slot {
  family: string;
  place: number;
}

const components = "xyzw";

export function slotOf(name: string): Slot | undefined {
  const [, family, number, component] = /^([a-z]+)(\d+)(?:\.([xyzw]))?$/.exec(name) ?? [];
  if (!family) return undefined;
  if (!component) return { family, place: Number(number) };
  return { family, place: components.length * Number(number) + components.indexOf(component) };
}

function follows(name: string, previous: string): boolean {
  const [own, other] = [slotOf(name), slotOf(previous)];
  return own !== undefined && own.family === other?.family && own.place === other.place + 1;
}

/** `v1 v3-v5`, of names that are in order. */
export function registerRanges(names: string[]): string {
  const runs: { first: string; last: string }[] = [];
  for (const name of names) {
    const run = runs.at(-1);
    if (run && follows(name, run.last)) run.last = name;
    else runs.push({ first: name, last: name });
  }
  return runs.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join(" ");
}
