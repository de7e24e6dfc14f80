// The block that the cursor is in.
import { SuccessorLinks } from "../disassembly/links.tsx";
import { blockTraits, counted, spaced } from "../model/wording.ts";
import { PlaceLink } from "../source/place-link.tsx";
import { selectBlock, selectedBlock } from "../state/selection.ts";
import { Facts, type Fact } from "../widgets/facts.tsx";
import type { PanelProperties } from "./panel.ts";

const registerSets = [
  ["Live in", "live_in"],
  ["Live out", "live_out"],
  ["Used", "used"],
  ["Unused", "unused"],
  ["Reused", "reused"],
  ["Killed", "killed"],
  ["Local", "local"],
] as const;

export function BlockPanel({ shader }: PanelProperties) {
  const block = shader.blocks[selectedBlock.value];
  if (!block) return null;
  const loop = shader.loops[block.loop ?? -1];
  const exits = loop?.exits.flatMap((index) => shader.locations[index] ?? []) ?? [];
  const peaks = shader.register_files
    .filter((file) => !file.special)
    .map(({ name, allocated }) => `${name} ${block.peak_live[name] ?? 0} of ${allocated}`);
  const predecessors = block.predecessors.map((index) => (
    <button class="link" onClick={() => selectBlock(index, true)}>
      {shader.blocks[index]?.name}
    </button>
  ));
  return (
    <div class="scrolls padded halves">
      <Facts
        facts={[
          [block.name, [counted(block.count, "instruction"), ...blockTraits(block)].join(" · ")],
          [
            "Loop",
            loop && (
              <span class="links">
                {`${counted(loop.trips, "trip")}, ${spaced(loop.trips_basis)}`}
                <PlaceLink places={exits} />
              </span>
            ),
          ],
          ["Peak", peaks.join(", ")],
          ["From", predecessors.length > 0 && <span class="links">{predecessors}</span>],
          ["To", block.successors.length > 0 && <SuccessorLinks shader={shader} block={block} />],
        ]}
      />
      <Facts
        facts={registerSets.map(([name, set]): Fact => [
          name,
          <code>{block[set].join(" ") || "–"}</code>,
        ])}
      />
    </div>
  );
}
