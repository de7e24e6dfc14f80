// The control-flow graph as a picture.
import { signal, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Block, Shader } from "../model/types.ts";
import { blockTraits, counted, edgeName, figure } from "../model/wording.ts";
import { selectBlock, selectedBlock } from "../state/selection.ts";
import { showPanel } from "../state/layout.ts";
import { rove } from "../widgets/roving-focus.ts";
import { curveThrough, layOutGraph, nodeSize, type Point } from "./graph-layout.ts";
import type { PanelProperties } from "./panel.ts";

/** Laying out more blocks than this stops the page for seconds, so the user is asked first. */
const manyBlocks = 250;
const zoom = signal(1);

function Node({ block, index, centre }: { block: Block; index: number; centre: Point }) {
  const selected = selectedBlock.value === index;
  const { width, height } = nodeSize;
  const runs = block.preamble ? "preamble" : `×${figure(block.runs)}`;
  return (
    <g
      class={`node ${selected ? "selected" : ""} ${block.loop_depth > 0 ? "in-loop" : ""}`}
      transform={`translate(${centre.x - width / 2} ${centre.y - height / 2})`}
      role="button"
      aria-label={block.name}
      aria-pressed={selected}
      tabindex={selected ? 0 : -1}
      onFocus={() => {
        selectBlock(index);
        showPanel("details", "block");
      }}
      onDblClick={() => selectBlock(index, true)}
      onKeyDown={(event) => event.key === "Enter" && selectBlock(index, true)}
    >
      <title>{[block.name, ...blockTraits(block)].join(" · ")}</title>
      <rect width={width} height={height} rx={5} />
      <text class="name" x={9} y={16}>
        {block.name}
      </text>
      <text x={width - 9} y={16} text-anchor="end">
        {block.divergent && "divergent"}
      </text>
      <text x={9} y={30}>{`${counted(block.count, "instruction")} ${runs}`}</text>
    </g>
  );
}

function Picture({ shader }: { shader: Shader }) {
  const { width, height, centres, edges } = useMemo(() => layOutGraph(shader.blocks), [shader]);
  return (
    <svg
      class="graph"
      aria-label="Control-flow graph"
      viewBox={`0 0 ${width} ${height}`}
      width={width * zoom.value}
      height={height * zoom.value}
      onKeyDown={(event) => {
        const nodes = [...event.currentTarget.querySelectorAll<HTMLElement>(".node")];
        rove(event, nodes, "ArrowUp", "ArrowDown");
      }}
    >
      <marker
        id="arrow"
        viewBox="0 0 6 6"
        refX={6}
        refY={3}
        markerWidth={5}
        markerHeight={5}
        orient="auto"
      >
        <path d="M0 0L6 3L0 6z" />
      </marker>
      {edges.map(({ successor, points, label }) => (
        <g class={`edge ${successor.scope} ${successor.back ? "back" : ""}`}>
          <title>{edgeName(successor)}</title>
          <path d={curveThrough(points)} marker-end="url(#arrow)" />
          <text x={label.x} y={label.y + 3}>
            {successor.back ? "loop" : successor.kind}
          </text>
        </g>
      ))}
      {shader.blocks.map((block, index) => (
        <Node key={index} block={block} index={index} centre={centres[index] ?? { x: 0, y: 0 }} />
      ))}
    </svg>
  );
}

export function ControlFlowPanel({ shader }: PanelProperties) {
  const wanted = useSignal("");
  const scale = (factor: number) => () =>
    (zoom.value = Math.min(Math.max(zoom.value * factor, 0.1), 2));
  if (shader.blocks.length > manyBlocks && wanted.value !== shader.code_hash) {
    return (
      <p class="empty">
        Laying out {counted(shader.blocks.length, "block")} takes a while.{" "}
        <button onClick={() => (wanted.value = shader.code_hash)}>Draw the graph</button>
      </p>
    );
  }
  return (
    <>
      <div class="bar tools">
        <span class="faint clipped">
          Dashed: the wave only. Dotted: lanes only. Double-click a block for its code.
        </span>
        <span class="spacer" />
        <button class="quiet" onClick={scale(0.8)}>
          Zoom out
        </button>
        <button class="quiet" onClick={scale(1.25)}>
          Zoom in
        </button>
      </div>
      <div class="scrolls">
        <Picture shader={shader} />
      </div>
    </>
  );
}
