// The keys of the listing.
import { computed } from "@preact/signals";
import { callersOf, locationsOf } from "../model/lookup.ts";
import type { Dependency, Shader } from "../model/types.ts";
import { cursor, goToLit, jumpToSource, selectBlock } from "../state/selection.ts";
import { selectedBlock, selectInstruction } from "../state/selection.ts";
import { showTooltip } from "../widgets/tooltip.tsx";
import { explainOpcode } from "./columns/code.tsx";
import { describeRegister, tracks } from "./columns/lifetimes.tsx";
import { rowHeight, type Row } from "./rows.ts";
import { goToMatch, goToMaxPressure, layout, pinned, registerCursor } from "./state.ts";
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
  const left = () => boxOf(listing, ".drawing.lifetimes").x + track.left;
  const frame = listing.getBoundingClientRect();
  listing.scrollLeft += Math.max(left() + 48 - frame.right, 0) + Math.min(left() - frame.left, 0);
  const near = new DOMRect(left(), boxOf(listing, ".selected").y, 0, rowHeight);
  showTooltip(describeRegister(track, row), near);
}

function rowKeys(row: Row, shader: Shader, listing: HTMLElement): Record<string, () => unknown> {
  const instruction = row.kind === "instruction" ? row.instruction : undefined;
  const [place] = instruction ? locationsOf(shader, row.at) : [];
  const [caller] = place ? callersOf(shader, place) : [];
  const follow = (all: Dependency[] = []) => {
    const chosen = all.find((each) => each.kind === "data") ?? all[0];
    if (chosen) selectInstruction(chosen.instruction);
  };
  const successors = row.block.successors.map(({ block }, index): [string, () => void] => [
    String(index + 1),
    () => selectBlock(block),
  ]);
  return {
    ...Object.fromEntries(successors),
    Enter: () => (instruction ? place && jumpToSource(place) : toggleBlock(row.block.name)),
    i: () => caller && jumpToSource(caller),
    c: () => toggleBlock(row.block.name),
    e: () =>
      instruction && showTooltip(explainOpcode(instruction), boxOf(listing, ".selected .text")),
    "[": () => follow(instruction?.depends_on.toReversed()),
    "]": () => follow(instruction?.dependents),
    ArrowLeft: () => moveAmongRegisters(-1, row, listing),
    ArrowRight: () => moveAmongRegisters(1, row, listing),
  };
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
  };
  const withControl: typeof plain = { f: find };
  const modified = (event.ctrlKey || event.metaKey) && !event.altKey;
  const command = (modified ? withControl : plain)[event.key];
  if (!command || (event.altKey && event.key.startsWith("Arrow"))) return;
  event.preventDefault();
  command();
}
