// How the listing is folded, searched and pinned.
import { batch, computed, effect, signal } from "@preact/signals";
import { blockOf, executableKey } from "../model/lookup.ts";
import { searchFor } from "../model/search.ts";
import { preference, toggled } from "../state/preferences.ts";
import { cursor, selectInstruction } from "../state/selection.ts";
import { showPanel } from "../state/layout.ts";
import { shader, target } from "../state/view.ts";
import { layOut } from "./rows.ts";

export const inlineSource = preference("inline-source", true);
export const wholeInstructions = preference("whole-instructions", false);

export const collapsed = signal<string[]>([]);
export const pinned = signal<string[]>([]);
/** The register of the lifetime grid that the keyboard is on. */
export const registerCursor = signal<string | undefined>(undefined);
export const chosenRegisterFile = signal("");
/** How far the lifetime grid is scrolled, in pixels. */
export const gridScroll = signal(0);
/** The row of the Peak panel that the light is narrowed to. */
export const chosenPeakRow = signal<string | undefined>(undefined);
export const query = signal("");

/** Folds and pins outlast an edit, but mean nothing in another executable. */
const executable = computed(
  () => `${target.value?.target} ${shader.value && executableKey(shader.value)}`,
);

export function forgetOnChangeOfExecutable(): void {
  effect(() => {
    void executable.value;
    collapsed.value = [];
    pinned.value = [];
    registerCursor.value = undefined;
    gridScroll.value = 0;
  });
}

export const layout = computed(
  () => shader.value && layOut(shader.value, inlineSource.value, new Set(collapsed.value)),
);

export const registerFile = computed(() => {
  const files = shader.value?.register_files;
  return files?.find((each) => each.name === chosenRegisterFile.value) ?? files?.[0];
});

export const allCollapsed = computed(() => {
  const names = new Set(collapsed.value);
  return shader.value?.blocks.every((block) => names.has(block.name)) ?? false;
});

export function toggleBlock(name: string): void {
  collapsed.value = toggled(collapsed.value, name);
}

export function toggleAllBlocks(): void {
  collapsed.value = allCollapsed.value ? [] : (shader.value?.blocks.map((each) => each.name) ?? []);
}

export function uncover(instruction: number): void {
  const name = shader.value?.blocks[blockOf(shader.value, instruction)]?.name;
  if (name !== undefined && collapsed.value.includes(name)) toggleBlock(name);
}

export function togglePin(register: string): void {
  pinned.value = toggled(pinned.value, register);
}

export function goToMaxPressure(): void {
  batch(() => {
    if (registerFile.value) selectInstruction(registerFile.value.peak_at, true);
    chosenPeakRow.value = undefined;
    showPanel("details", "peak");
  });
}

export const activeSearch = computed(() => shader.value && searchFor(query.value, shader.value));

export const matches = computed(() => {
  const sought = activeSearch.value;
  if (!sought || !shader.value) return [];
  return shader.value.instructions.flatMap((each, index) => (sought.matches(each) ? index : []));
});

/** Goes to the next match, the previous, or with 0 to the nearest from the cursor on. */
export function goToMatch(direction: 1 | 0 | -1): void {
  const from = cursor.value?.instruction ?? -1;
  const all = matches.value;
  const found =
    direction < 0
      ? (all.findLast((index) => index < from) ?? all.at(-1))
      : (all.find((index) => index >= from + direction) ?? all[0]);
  if (found !== undefined) selectInstruction(found);
}

export function search(text: string): void {
  batch(() => {
    query.value = text;
    goToMatch(0);
  });
}
