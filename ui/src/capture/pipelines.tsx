// All the pipelines of a capture, the slowest first.
import { useMemo } from "preact/hooks";
import { useVisibleRows } from "../widgets/visible-rows.ts";
import { rowHeight } from "./events.tsx";
import type { Capture } from "../model/types.ts";
import { openPipeline } from "./state.ts";
import { duration, pipelineTitle, stageList } from "./wording.ts";

export function Pipelines({ capture }: { capture: Capture }) {
  const rows = useMemo(
    () => capture.pipelines.toSorted((first, second) => (second.time ?? -1) - (first.time ?? -1)),
    [capture],
  );
  const { scroller, first, end } = useVisibleRows(rows.length, rowHeight);
  return (
    <div
      class="scrolls capture-table"
      role="table"
      aria-label="Pipelines"
      aria-rowcount={rows.length + 1}
      ref={scroller}
      style={{ "--tracks": "minmax(200px, 1fr) 140px minmax(120px, 1fr) 60px 90px" }}
    >
      <div style={{ height: `${rowHeight * (rows.length + 1)}px` }}>
        <div role="row" class="column-names">
          {["Open in explorer", "Id", "Stages", "Events", "Time"].map((title, index) => (
            <div role="columnheader" class={index > 2 ? "number" : ""}>
              {title}
            </div>
          ))}
        </div>
        {rows.slice(first, end).map((pipeline, offset) => (
          <div
            role="row"
            key={pipeline.index}
            style={{ top: `${rowHeight * (first + offset + 1)}px` }}
          >
            <div role="cell" class="clipped">
              <button class="link" onClick={() => openPipeline(pipeline.index)}>
                {pipelineTitle(pipeline)}
              </button>
            </div>
            <code role="cell" class="faint">
              {pipeline.id}
            </code>
            <div role="cell" class="clipped">
              {stageList(pipeline)}
            </div>
            <div role="cell" class="number">
              {capture.events.length > 0 ? pipeline.uses : "–"}
            </div>
            <div role="cell" class="number">
              {duration(pipeline.time)}
            </div>
          </div>
        ))}
      </div>
    </div>
  );
}
