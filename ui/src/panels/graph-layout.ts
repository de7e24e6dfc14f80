// Places the blocks and edges of a control-flow graph.
import { graphlib, layout } from "@dagrejs/dagre";
import type { Block, Successor } from "../model/types.ts";

export const nodeSize = { width: 150, height: 38 };

export interface Point {
  x: number;
  y: number;
}

export interface GraphLayout {
  width: number;
  height: number;
  /** The middle of each block. */
  centres: Point[];
  edges: { from: number; successor: Successor; points: Point[]; label: Point }[];
}

export function layOutGraph(blocks: Block[]): GraphLayout {
  const graph = new graphlib.Graph({ multigraph: true });
  const frame = { nodesep: 24, ranksep: 26, marginx: 16, marginy: 12, width: 0, height: 0 };
  graph.setGraph(frame);
  const centres = blocks.map((_, index) => {
    const node = { ...nodeSize, x: 0, y: 0 };
    graph.setNode(String(index), node);
    return node;
  });
  const edges = blocks.flatMap((block, from) =>
    block.successors.map((successor, index) => {
      // A heavy edge is kept short and straight, so the code's own order runs down the middle.
      const weight = successor.kind === "fallthrough" ? 8 : 1;
      const size = { width: 6 * successor.kind.length, height: 12, labelpos: "c" as const };
      const label = { ...size, weight, x: 0, y: 0, points: [] as Point[] };
      graph.setEdge(String(from), String(successor.block), label, String(index));
      return { from, successor, label };
    }),
  );
  // It writes its results into the objects that it was given.
  layout(graph as Parameters<typeof layout>[0]);
  const routed = edges.map((edge) => ({ ...edge, points: edge.label.points }));
  return { width: frame.width, height: frame.height, centres, edges: routed };
}

/** A curve from the first point to the last, drawn towards those between. */
export function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const next = points[index + 1];
      if (index === 0) return `M${x} ${y}`;
      if (!next) return `L${x} ${y}`;
      return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
    })
    .join("");
}
