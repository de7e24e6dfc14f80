// An instruction's dependencies, with those that a large shader's result keeps in shared sets.
import type { Dependency, Shader } from "./types.ts";

function distinct(dependencies: Dependency[]): Dependency[] {
  const byKey = new Map(dependencies.map((each) => [`${each.instruction} ${each.kind}`, each]));
  return [...byKey.values()];
}

/** The instruction's own list comes first, since that has the nearest. */
export function allDependsOn(shader: Shader, index: number): Dependency[] {
  const found = [...(shader.instructions[index]?.depends_on ?? [])];
  // The loop also takes the sets that are added while it runs.
  const open = new Set(shader.instructions[index]?.depends_on_sets);
  for (const number of open) {
    const set = shader.dependency_sets?.[number];
    if (!set) continue;
    for (const instruction of set.instructions) found.push({ instruction, kind: set.kind });
    for (const inner of set.sets) open.add(inner);
  }
  return distinct(found);
}

export function allDependents(shader: Shader, index: number): Dependency[] {
  const found = [...(shader.instructions[index]?.dependents ?? [])];
  const holders = new Map<number, Dependency["kind"]>();
  shader.dependency_sets?.forEach(({ kind, instructions, sets }, number) => {
    if (instructions.includes(index) || sets.some((inner) => holders.has(inner))) {
      holders.set(number, kind);
    }
  });
  if (holders.size === 0) return found;
  shader.instructions.forEach(({ depends_on_sets: sets = [] }, instruction) => {
    for (const kind of sets.flatMap((number) => holders.get(number) ?? [])) {
      found.push({ instruction, kind });
    }
  });
  return distinct(found);
}
