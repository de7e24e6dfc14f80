// Links into the listing.
import type { Block, Shader } from "../model/types.ts";
import { edgeName } from "../model/wording.ts";
import { selectBlock, selectInstruction } from "../state/selection.ts";

interface Properties {
  shader: Shader;
  block: Block;
  /** There a row has little room, and the listing's own keys follow the links. */
  inListing?: boolean;
}

export function SuccessorLinks({ shader, block, inListing }: Properties) {
  return (
    <span class="successors clipped">
      {block.successors.map((successor) => (
        <button
          class="link"
          tabIndex={inListing ? -1 : undefined}
          title={edgeName(successor)}
          onClick={(event) => {
            selectBlock(successor.block, true);
            event.stopPropagation();
          }}
        >
          → {shader.blocks[successor.block]?.name}{" "}
          <span class="faint">
            {edgeName(inListing ? { ...successor, scope: "both" } : successor)}
          </span>
        </button>
      ))}
    </span>
  );
}

export function InstructionLink({ shader, index }: { shader: Shader; index: number }) {
  return (
    <button class="link" onClick={() => selectInstruction(index, true)}>
      <code>{shader.instructions[index]?.text}</code>
    </button>
  );
}
