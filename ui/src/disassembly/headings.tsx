// The row of column headings, which can be dragged into another order.
import { useSignal } from "@preact/signals";
import type { Shader } from "../model/types.ts";
import { moveColumn, visibleColumns } from "./columns/index.ts";

const dragType = "application/x-shaderlens-column";

export function Headings({ shader }: { shader: Shader }) {
  const dropTarget = useSignal("");
  const columns = visibleColumns.value;
  const onKeyDown = (event: KeyboardEvent, id: string, index: number) => {
    const other = columns[index + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? NaN)];
    if (!other) return;
    event.preventDefault();
    moveColumn(id, other.id);
    const heading = event.currentTarget as HTMLElement;
    // Moving an element in the document takes the focus from it.
    requestAnimationFrame(() => heading.focus());
  };
  return (
    <div class="headings" role="row">
      {columns.map((column, index) => (
        <div
          key={column.id}
          class={`cell ${column.id} ${dropTarget.value === column.id ? "drop-target" : ""}`}
          role="columnheader"
          aria-label={column.title}
          title={`${column.title}. Drag, or press ← or →, to move it.`}
          tabIndex={0}
          draggable
          onKeyDown={(event) => onKeyDown(event, column.id, index)}
          onDragStart={(event) => event.dataTransfer?.setData(dragType, column.id)}
          onDragOver={(event) => {
            event.preventDefault();
            dropTarget.value = column.id;
          }}
          onDragEnd={() => (dropTarget.value = "")}
          onDrop={(event) => {
            event.preventDefault();
            moveColumn(event.dataTransfer?.getData(dragType) ?? "", column.id);
          }}
        >
          {column.heading?.(shader) ?? column.title}
        </div>
      ))}
    </div>
  );
}
