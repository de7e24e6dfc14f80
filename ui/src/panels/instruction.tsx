// The selected instruction: all that its row shows on hover, within reach of the keyboard.
import { InstructionLink } from "../disassembly/links.tsx";
import { allDependents, allDependsOn } from "../model/dependencies.ts";
import { callersOf, locationsOf } from "../model/lookup.ts";
import type { Dependency } from "../model/types.ts";
import { figure } from "../model/wording.ts";
import { PlaceLink } from "../source/place-link.tsx";
import { selectedInstruction } from "../state/selection.ts";
import { explanationOf } from "../state/view.ts";
import { Facts } from "../widgets/facts.tsx";
import type { PanelProperties } from "./panel.ts";

const mostLinks = 50;

export function InstructionPanel({ shader }: PanelProperties) {
  const index = selectedInstruction.value ?? -1;
  const instruction = shader.instructions[index];
  if (!instruction) return <p class="empty">Select an instruction.</p>;
  const { text, opcode, unit, cycles, latency, stall, reads, writes } = instruction;
  const chains = locationsOf(shader, index).map((own) => (
    <div class="links">
      {[own, ...callersOf(shader, own)].map((place, depth) => (
        <span>
          {depth > 0 && "from "}
          <PlaceLink places={[place]} />
        </span>
      ))}
    </div>
  ));
  const links = (dependencies: Dependency[]) =>
    dependencies.length > 0 && [
      dependencies.slice(0, mostLinks).map((each) => (
        <div class="dependency">
          <span class="faint">{each.kind}</span>{" "}
          <InstructionLink shader={shader} index={each.instruction} />
        </div>
      )),
      dependencies.length > mostLinks && `and ${dependencies.length - mostLinks} more`,
    ];
  return (
    <div class="scrolls padded halves">
      <Facts
        facts={[
          [`No. ${index}`, <code>{text}</code>],
          ["Meaning", explanationOf(opcode)],
          ["Cycles", `${figure(cycles)} ${unit}, latency ${latency}, stall ${figure(stall)}`],
          ["Role", instruction.role !== "source" && instruction.role],
          ["Source", chains.length > 0 && chains],
        ]}
      />
      <Facts
        facts={[
          ["Reads", reads.length > 0 && <code>{reads.join(" ")}</code>],
          ["Writes", writes.length > 0 && <code>{writes.join(" ")}</code>],
          ["Needs", links(allDependsOn(shader, index))],
          ["Feeds", links(allDependents(shader, index))],
        ]}
      />
    </div>
  );
}
