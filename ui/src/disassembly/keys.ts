// The keys of the listing.
import { computed } from "@preact/signals";
import { mainDependency } from "../model/main-dependency.ts";
import type { Shader } from "../model/types.ts";
import { cursor, goToLit, jumpToSource, litPlaces, selectBlock } from "../state/selection.ts";
import {
  selectedBlock,
  selectInstruction,
  showOuterCall,
  showOwnLine,
} from "../state/selection.ts";
import { showTooltip } from "../widgets/tooltip.tsx";
import { explainOpcode } from "./columns/code.tsx";
import { describeRegister, revealTrack, tracks } from "./columns/lifetimes.tsx";
import { rowHeight, type Row } from "./rows.ts";
import { goToMatch, goToMaxPressure, gridScroll, layout, pinned, registerCursor } from "./state.ts";
import { toggleAllBlocks, toggleBlock, togglePin } from "./state.ts";

export const cursorRow = computed(() => {
  if (!cursor.value) return undefined;
  const { onHeading, instruction } = cursor.value;
  return onHeading
    ? layout.value?.headingOf[selectedBlock.value]
    : layout.value?.rowOf[instruction];
});

export function selectRow(row: Row): void {
  if (row.kind === "heading") selectBlock(row.blockIndex);
  else selectInstruction(row.at);
}

/** Moves by about that many rows, to one that the cursor can rest on. */
function move(distance: number): void {
  const rows = layout.value?.rows ?? [];
  let index = Math.min(Math.max((cursorRow.value ?? -1) + distance, 0), rows.length - 1);
  while (rows[index]?.kind === "source" || rows[index]?.kind === "exits") {
    index += index === rows.length - 1 || distance < 0 ? -1 : 1;
  }
  const row = rows[index];
  if (row) selectRow(row);
}

function boxOf(listing: HTMLElement, selector: string): DOMRect {
  return (listing.querySelector(selector) ?? listing).getBoundingClientRect();
}

function moveAmongRegisters(distance: number, row: Row, listing: HTMLElement): void {
  const at = tracks.value.findIndex((each) => each.register === registerCursor.value);
  const track = tracks.value[Math.min(Math.max(at + distance, 0), tracks.value.length - 1)];
  if (!track) return;
  registerCursor.value = track.register;
  const grid = boxOf(listing, ".drawing.lifetimes");
  revealTrack(track, grid.width);
  const left = grid.x + track.left - gridScroll.value;
  const near = new DOMRect(left, boxOf(listing, ".selected").y, 0, rowHeight);
  showTooltip(describeRegister(track, row), near);
}

function rowKeys(row: Row, shader: Shader, listing: HTMLElement): Record<string, () => unknown> {
  const instruction = row.kind === "instruction" ? row.instruction : undefined;
  const follow = (way: "needs" | "feeds") => {
    const found = instruction && mainDependency(shader, row.at, way);
    if (found !== undefined) selectInstruction(found);
  };
  const successors = row.block.successors.map(({ block }, index): [string, () => void] => [
    String(index + 1),
    () => selectBlock(block),
  ]);
  return {
    ...Object.fromEntries(successors),
    Enter: () => (instruction ? showOwnLine() : toggleBlock(row.block.name)),
    i: showOuterCall,
    c: () => toggleBlock(row.block.name),
    e: () =>
      instruction && showTooltip(explainOpcode(instruction), boxOf(listing, ".selected .text")),
    "[": () => follow("needs"),
    "]": () => follow("feeds"),
    ArrowLeft: () => moveAmongRegisters(-1, row, listing),
    ArrowRight: () => moveAmongRegisters(1, row, listing),
  };
}

/** No other key may move the focus to the editor, where its repeat would be typed. */
function editLitLine(): void {
  const [place] = litPlaces.value.own;
  if (place) jumpToSource(place);
}

export function onListingKey(event: KeyboardEvent, shader: Shader, listing: HTMLElement): void {
  const page = Math.floor(listing.clientHeight / rowHeight) - 2;
  const row = layout.value?.rows[cursorRow.value ?? -1];
  const find = () => document.getElementById("listing-search")?.focus();
  const plain: Record<string, () => unknown> = {
    ...(row && rowKeys(row, shader, listing)),
    ArrowUp: () => move(-1),
    ArrowDown: () => move(1),
    PageUp: () => move(-page),
    PageDown: () => move(page),
    Home: () => move(-Infinity),
    End: () => move(Infinity),
    C: toggleAllBlocks,
    l: goToLit,
    m: goToMaxPressure,
    n: () => goToMatch(1),
    N: () => goToMatch(-1),
    p: () => registerCursor.value && togglePin(registerCursor.value),
    u: () => (pinned.value = []),
    "/": find,
    ...(event.altKey && { Enter: editLitLine }),
  };
  const withControl: typeof plain = { f: find };
  const modified = (event.ctrlKey || event.metaKey) && !event.altKey;
  const command = (modified ? withControl : plain)[event.key];
  if (!command || (event.altKey && event.key.startsWith("Arrow"))) return;
  event.preventDefault();
  command();
}
