// The lifetime grid: a track for each register, with a line where it is live, a ring where it is
// read and a square where it is written. Pinned registers come first, in wider tracks.
import { computed } from "@preact/signals";
import { lastWhere } from "../../model/lookup.ts";
import type { Lifetime } from "../../model/types.ts";
import { selectInstruction } from "../../state/selection.ts";
import { shader } from "../../state/view.ts";
import { hideTooltip, showTooltip } from "../../widgets/tooltip.tsx";
import { rowHeight, type Row } from "../rows.ts";
import { gridScroll, pinned, registerCursor, registerFile, togglePin } from "../state.ts";
import type { Column, Stretch } from "./column.ts";

interface Track extends Lifetime {
  left: number;
  width: number;
  isPinned: boolean;
}

const margin = 4;
const labelSpacing = 5;

/** A pin stays in view when another register file is picked. */
export const tracks = computed(() => {
  const all = shader.value?.register_files.flatMap((file) => file.lifetimes ?? []) ?? [];
  const front = pinned.value.flatMap((name) => all.filter((each) => each.register === name));
  let left = margin;
  return [...new Set([...front, ...(registerFile.value?.lifetimes ?? [])])].map(
    (lifetime): Track => {
      const isPinned = front.includes(lifetime);
      const width = isPinned ? 8 + 6 * lifetime.register.length : 8;
      left += width;
      return { ...lifetime, left: left - width, width, isPinned };
    },
  );
});

function width(): number {
  const last = tracks.value.at(-1);
  return Math.max(64, last ? last.left + last.width + margin : 0);
}

/** Scrolls the grid, which has that much room, until a track and its neighbours are in view. */
export function revealTrack(track: Track, room: number): void {
  const spare = Math.min(16, Math.max(0, (room - track.width) / 2));
  const least = track.left + track.width + spare - room;
  const wanted = Math.min(Math.max(gridScroll.value, least), track.left - spare);
  gridScroll.value = Math.max(0, Math.min(wanted, width() - room));
}

function rangeAt({ ranges }: Lifetime, instruction: number) {
  const range = ranges[lastWhere(ranges, ([first]) => first <= instruction)];
  return range && instruction <= range[1] ? range : undefined;
}

/** Whether the register is live at the top of a row, and at its bottom. */
function liveness(track: Track, row: Row): [boolean, boolean] {
  const liveOut = () => row.block.live_out.includes(track.register);
  if (row.kind === "exits") return [liveOut(), liveOut()];
  const before = rangeAt(track, row.at) !== undefined;
  if (row.kind === "heading" && row.collapsed) return [before, liveOut()];
  if (row.kind !== "instruction") return [before, before];
  const isLast = row.at === row.block.first + row.block.count - 1;
  return [before, isLast ? liveOut() : rangeAt(track, row.at + 1) !== undefined];
}

function livePath(track: Track, rows: Row[]): string {
  let path = "";
  let wasLive = false;
  let half = 0;
  const step = (live: boolean) => {
    const y = (half++ * rowHeight) / 2;
    if (live !== wasLive) path += live ? `M${track.left + track.width / 2} ${y}` : `V${y}`;
    wasLive = live;
  };
  for (const row of rows) liveness(track, row).forEach(step);
  step(false);
  return path;
}

function accessPath(shown: Track[], rows: Row[], access: "reads" | "writes", shape: string) {
  const centres = new Map(shown.map((each) => [each.register, each.left + each.width / 2]));
  let path = "";
  rows.forEach((row, index) => {
    for (const register of row.kind === "instruction" ? row.instruction[access] : []) {
      const x = centres.get(register);
      if (x !== undefined) path += `M${x} ${(index + 0.5) * rowHeight}${shape}`;
    }
  });
  return path;
}

export function describeRegister(track: Track, row: Row): string {
  const { reads = [], writes = [] } = row.kind === "instruction" ? row.instruction : {};
  const [before, after] = liveness(track, row);
  const uses = [
    reads.includes(track.register) && (after ? "read" : "read for the last time"),
    writes.includes(track.register) && "written",
  ].filter(Boolean);
  const range = rangeAt(track, before ? row.at : row.at + 1);
  return [
    `${track.register}: ${uses.join(" and ") || (before || after ? "live" : "free")}`,
    range && (before || after) && `Live before instructions ${range[0]} to ${range[1]}`,
    `Double-click or P ${track.isPinned ? "unpins" : "pins"} it`,
  ]
    .filter(Boolean)
    .join("\n");
}

function Grid({ layout, first, end, size }: Stretch) {
  const scroll = gridScroll.value;
  const shown = tracks.value.filter(
    (track) => track.left + track.width > scroll && track.left < scroll + size,
  );
  const rows = layout.rows.slice(first, end);
  const height = rows.length * rowHeight;
  const pointedAt = (action: (track: Track, row: Row, cell: DOMRect) => void) => {
    return ({ currentTarget, clientX, clientY }: MouseEvent) => {
      const box = (currentTarget as Element).getBoundingClientRect();
      const track = tracks.value.find((each) => clientX - box.x < each.left + each.width);
      const index = Math.floor((clientY - box.y) / rowHeight);
      const row = rows[index];
      if (!track || !row) return hideTooltip();
      action(track, row, new DOMRect(box.x + track.left, box.y + index * rowHeight, 0, rowHeight));
    };
  };
  return (
    <g transform={`translate(${-scroll})`}>
      {shown
        .filter((track) => track.isPinned || track.register === registerCursor.value)
        .map((track) => (
          <rect
            class={track.register === registerCursor.value ? "track current" : "track"}
            x={track.left}
            width={track.width - 1}
            height={height}
          />
        ))}
      <path class="live" d={shown.map((track) => livePath(track, rows)).join("")} />
      <path class="written" d={accessPath(shown, rows, "writes", "m-3.5 0h7v7h-7z")} />
      <path class="read" d={accessPath(shown, rows, "reads", "m0-1a2.5 2.5 0 1 0-.01 0z")} />
      <rect
        class="pointer-area"
        width={width()}
        height={height}
        onMouseMove={pointedAt((track, row, cell) =>
          showTooltip(describeRegister(track, row), cell),
        )}
        onMouseLeave={hideTooltip}
        onClick={pointedAt((track, row) => {
          registerCursor.value = track.register;
          if (row.kind === "instruction") selectInstruction(row.at);
        })}
        onDblClick={pointedAt((track) => togglePin(track.register))}
      />
    </g>
  );
}

export const lifetimesColumn: Column = {
  id: "lifetimes",
  title: "Lifetimes",
  width,
  scroll: gridScroll,
  heading() {
    const pins = tracks.value.filter((track) => track.isPinned).length;
    return tracks.value
      .filter((track, index) => track.isPinned || (index - pins) % labelSpacing === 0)
      .map((track) => (
        <span
          class={track.isPinned ? "track-name pinned" : "track-name"}
          style={{ left: `${track.left - gridScroll.value}px` }}
          onDblClick={() => togglePin(track.register)}
        >
          {track.register}
        </span>
      ));
  },
  Drawing: Grid,
};
