// Arcs from what the selected instruction needs, and to what needs it. Arrows follow the data.
import { allDependents, allDependsOn } from "../../model/dependencies.ts";
import type { Dependency } from "../../model/types.ts";
import { selectedInstruction, selectInstruction } from "../../state/selection.ts";
import { tip } from "../../widgets/tooltip.tsx";
import { rowHeight } from "../rows.ts";
import type { Column, Stretch } from "./column.ts";

const width = 40;
const edge = width - 2;
/** More arcs than this beyond either end of the drawn rows would only cover each other. */
const mostOutOfView = 8;

function Arcs({ shader, layout, first, end }: Stretch) {
  const index = selectedInstruction.value ?? -1;
  if (!shader.instructions[index]) return null;
  const rowOf = (instruction: number) => layout.rowOf[instruction] ?? 0;
  const heightOf = (instruction: number) =>
    (Math.min(Math.max(rowOf(instruction), first - 2), end + 1) - first + 0.5) * rowHeight;

  const arcs = (dependencies: Dependency[], way: "needs" | "feeds") => {
    const above = dependencies.filter((each) => rowOf(each.instruction) < first);
    const below = dependencies.filter((each) => rowOf(each.instruction) >= end);
    const left = new Set([...above.slice(mostOutOfView), ...below.slice(mostOutOfView)]);
    return dependencies
      .filter((each) => !left.has(each))
      .map(({ instruction, kind }) => {
        const [source, sink] = way === "needs" ? [instruction, index] : [index, instruction];
        const [from, to] = [heightOf(source) + 3, heightOf(sink) - 3];
        const distance = Math.abs(rowOf(source) - rowOf(sink));
        const bend = Math.max(-6, edge - 18 - 6 * Math.log2(1 + distance));
        const words = `${way} (${kind}): ${shader.instructions[instruction]?.text}`;
        return (
          <g
            class={`arc ${way} ${kind}`}
            onClick={() => selectInstruction(instruction, true)}
            {...tip(() => words)}
          >
            <path d={`M${edge} ${from}C${bend} ${from} ${bend} ${to} ${edge - 5} ${to}`} />
            <polygon points={`${edge},${to} ${edge - 6},${to - 3} ${edge - 6},${to + 3}`} />
          </g>
        );
      });
  };
  const needs = arcs(allDependsOn(shader, index), "needs");
  return <>{[...needs, ...arcs(allDependents(shader, index), "feeds")]}</>;
}

export const dependenciesColumn: Column = {
  id: "dependencies",
  title: "Dependencies",
  width: () => width,
  heading: () => "Arcs",
  Drawing: Arcs,
};
