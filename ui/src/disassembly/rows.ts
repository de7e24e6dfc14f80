// Lays a shader out as rows of equal height.
import type { Block, Instruction, Location, Shader } from "../model/types.ts";

export const rowHeight = 18;

/** `at` is the row's own instruction, or the nearest one of its block. */
export type Row = { at: number; block: Block; blockIndex: number } & (
  | { kind: "heading"; collapsed: boolean }
  | { kind: "source"; location: Location }
  | { kind: "instruction"; instruction: Instruction }
  | { kind: "exits" }
);

export interface Layout {
  rows: Row[];
  /** The row of each instruction; in a collapsed block, that of the heading. */
  rowOf: Int32Array;
  headingOf: number[];
}

export function layOut(shader: Shader, inlineSource: boolean, collapsedNames: Set<string>): Layout {
  const rows: Row[] = [];
  const rowOf = new Int32Array(shader.instructions.length);
  const headingOf = shader.blocks.map((block, blockIndex) => {
    const collapsed = collapsedNames.has(block.name);
    const heading =
      rows.push({ kind: "heading", at: block.first, block, blockIndex, collapsed }) - 1;
    const end = block.first + block.count;
    if (collapsed) {
      rowOf.fill(heading, block.first, end);
      return heading;
    }
    let quoted: Location | undefined;
    shader.instructions.slice(block.first, end).forEach((instruction, index) => {
      const at = block.first + index;
      const location = inlineSource ? shader.locations[instruction.locations[0] ?? -1] : undefined;
      if (location && (location.line !== quoted?.line || location.file !== quoted.file)) {
        rows.push({ kind: "source", at, block, blockIndex, location });
        quoted = location;
      }
      rowOf[at] = rows.push({ kind: "instruction", at, block, blockIndex, instruction }) - 1;
    });
    if (block.successors.length > 0) rows.push({ kind: "exits", at: end - 1, block, blockIndex });
    return heading;
  });
  return { rows, rowOf, headingOf };
}
