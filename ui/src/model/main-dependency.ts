// Picks the one dependency that a reader most likely wants to follow.
import { allDependents, allDependsOn } from "./dependencies.ts";
import type { Dependency, Instruction, Shader } from "./types.ts";

/** The register files come in the order of their weight: values first, predicates later. */
function ranker({ register_files: files }: Shader) {
  const ranks = new Map<string, number>();
  files.forEach(({ special, lifetimes = [] }, index) => {
    if (!special) for (const { register } of lifetimes) ranks.set(register, index);
  });
  const named = files.length;
  const implied = named + 1;
  return (kind: Dependency["kind"], producer: Instruction, consumer: Instruction): number => {
    if (kind !== "data") return implied + (kind === "wait" ? 1 : 2);
    const carried = producer.writes.filter((register) => consumer.reads.includes(register));
    // A special register that the text does not name, such as the mask of lanes, is no operand.
    const rankOf = (name: string) =>
      ranks.get(name) ?? (consumer.text.includes(name) ? named : implied);
    return Math.min(implied, ...carried.map(rankOf));
  };
}

/** Among equals it is the nearest in that direction, and then the nearest around a loop. */
export function mainDependency(shader: Shader, index: number, way: "needs" | "feeds") {
  const { instructions } = shader;
  const rankOf = ranker(shader);
  const all = way === "needs" ? allDependsOn(shader, index) : allDependents(shader, index);
  const ranked = all.flatMap(({ instruction, kind }) => {
    const [from, to] = way === "needs" ? [instruction, index] : [index, instruction];
    const [producer, consumer] = [instructions[from], instructions[to]];
    if (from === to || !producer || !consumer) return [];
    const distance = (to - from + instructions.length) % instructions.length;
    return { instruction, distance, rank: rankOf(kind, producer, consumer) };
  });
  ranked.sort((one, other) => one.rank - other.rank || one.distance - other.distance);
  return ranked[0]?.instruction;
}
