// What is selected in the source and in the code, and how each lights the other.
import { batch, computed, signal } from "@preact/signals";
import { blockOf, callersOf, locationsOf } from "../model/lookup.ts";
import type { Place } from "../model/result.ts";
import { showPanel } from "./layout.ts";
import { fileName, lineMap, settingsPage, shader, showFile } from "./view.ts";

interface Cursor {
  /** A cursor means nothing in other code. */
  codeHash: string;
  instruction: number;
  /** It is on the heading of the block that starts with the instruction. */
  onHeading: boolean;
  /** How many of the calls that it was inlined through have been followed outwards. */
  callsOut: number;
}

interface EditorLines {
  kind: "lines";
  file: string;
  first: number;
  last: number;
}

type Light =
  | EditorLines
  | { kind: "places"; codeHash: string; places: Place[] }
  | { kind: "instructions"; codeHash: string; instructions: number[] };

const placedCursor = signal<Cursor | undefined>(undefined);
const light = signal<Light | undefined>(undefined);
/** Each file's selection, which the editor still shows when something else is lit. */
const editorLines = signal(new Map<string, EditorLines>());

/** The lines that make and last use the values at the peak, while those are being looked at. */
export const peakPlaces = signal<{ made: Place[]; lastUsed: Place[] }>({ made: [], lastUsed: [] });

/** What the listing and the editor should scroll to. Each clears its request when it has. */
export const codeRequest = signal<
  { anyOf: number[]; onHeading?: boolean; focus?: boolean } | undefined
>(undefined);
export const sourceRequest = signal<(Place & { jump: boolean; compiled: boolean }) | undefined>(
  undefined,
);

export const cursor = computed(() =>
  placedCursor.value?.codeHash === shader.value?.code_hash ? placedCursor.value : undefined,
);

export const selectedInstruction = computed(() =>
  cursor.value?.onHeading ? undefined : cursor.value?.instruction,
);

/** Whether a light lies on a compiled line of the open file. */
function covers(chosen: Light | undefined, { file, line }: Place): boolean {
  if (file !== fileName.value) return false;
  if (chosen?.kind === "places" && chosen.codeHash === shader.value?.code_hash) {
    return chosen.places.some((place) => place.file === file && place.line === line);
  }
  if (chosen?.kind !== "lines" || chosen.file !== file) return false;
  const edited = lineMap.value.toEdited(line);
  return edited !== undefined && edited >= chosen.first && edited <= chosen.last;
}

function instructionsUnder(chosen: Light | undefined) {
  const found = new Map<number, "own" | "inlined">();
  if (chosen?.kind === "instructions" && chosen.codeHash === shader.value?.code_hash) {
    for (const index of chosen.instructions) found.set(index, "own");
  }
  for (const each of shader.value?.lines.filter((line) => covers(chosen, line)) ?? []) {
    for (const index of each.inlined) if (!found.has(index)) found.set(index, "inlined");
    for (const index of each.instructions) found.set(index, "own");
  }
  return found;
}

function lightOn(places: Place[]): Light {
  return { kind: "places", codeHash: shader.value?.code_hash ?? "", places };
}

/** The lit instructions: a line's own, and those inlined for its calls. */
export const lit = computed(() => instructionsUnder(light.value));

const litInOrder = computed(() => [...lit.value.keys()].sort((left, right) => left - right));

export const selectedBlock = computed(() => {
  const instruction = cursor.value?.instruction ?? litInOrder.value[0] ?? 0;
  return shader.value ? blockOf(shader.value, instruction) : 0;
});

const selectedSource = computed(() => {
  const code = shader.value;
  const index = selectedInstruction.value;
  if (!code || index === undefined) return { own: [], chains: [] };
  const own = locationsOf(code, index);
  const chains = own.map((each) => callersOf(code, each)).filter((chain) => chain.length > 0);
  return { own, chains };
});

/**
 * The lines to light: the selected instruction's, or the call that it was followed out to; the
 * others that it was inlined through; and those of the peak.
 */
export const litPlaces = computed(() => {
  const { own, chains } = selectedSource.value;
  const call = chains[0]?.[(cursor.value?.callsOut ?? 0) - 1];
  const others = call ? [...own, ...chains.flat()].filter((each) => each !== call) : chains.flat();
  return { own: call ? [call] : own, callers: others, ...peakPlaces.value };
});

/** Of the lights that the editor shows, the most recent one that has code. */
const lineLight = computed(() => {
  const { own, callers } = litPlaces.value;
  const candidates = [
    light.value?.kind === "instructions" ? undefined : light.value,
    lightOn(own),
    lightOn(callers),
    editorLines.value.get(fileName.value),
  ];
  return candidates.find((each) => instructionsUnder(each).size > 0);
});

/** How many instructions the line that is visibly lit has. `goToFirstLit` leads to them. */
export const litLineCount = computed(() => instructionsUnder(lineLight.value).size);

/** The editor's cursor is on a line whose code was removed, or merged into another line's. */
export const litLineIsRemoved = computed(() => {
  const chosen = editorLines.value.get(fileName.value);
  const lines = shader.value?.cost.lines ?? [];
  return lines.some((each) => each.status === "removed" && covers(chosen, each));
});

export function selectLines(first: number, last: number, keepCursor: boolean): void {
  const lines: EditorLines = { kind: "lines", file: fileName.value, first, last };
  batch(() => {
    light.value = lines;
    editorLines.value = new Map(editorLines.peek()).set(lines.file, lines);
    if (!keepCursor) placedCursor.value = undefined;
  });
}

/** Scrolls the listing to the lit instructions, unless one is in view. */
export function revealLit(): void {
  if (lit.value.size > 0) codeRequest.value = { anyOf: litInOrder.value };
}

function placeCursor(instruction: number, onHeading: boolean, focus: boolean): void {
  if (!shader.value?.instructions[instruction]) return;
  placedCursor.value = { codeHash: shader.value.code_hash, instruction, onHeading, callsOut: 0 };
  codeRequest.value = { anyOf: [instruction], onHeading, focus };
  if (focus) showPanel("code", "disassembly");
}

/** Brings a line into view, and leaves the focus and the editor's cursor where they are. */
export function revealSource(place: Place): void {
  batch(() => {
    if (place.file !== fileName.value || settingsPage.value) showFile(place.file);
    sourceRequest.value = { ...place, jump: false, compiled: true };
  });
}

/** Selects an instruction and brings its source into view. `focus` also goes to the listing. */
export function selectInstruction(index: number, focus = false): void {
  batch(() => {
    placeCursor(index, false, focus);
    if (!lit.value.has(index)) light.value = undefined;
    const [place] = litPlaces.value.own;
    if (!place) return;
    if (place.file !== fileName.value) showFile(place.file);
    sourceRequest.value = { ...place, jump: false, compiled: true };
  });
}

export function selectBlock(index: number, focus = false): void {
  const block = shader.value?.blocks[index];
  if (block) batch(() => placeCursor(block.first, true, focus));
}

function followCallsOut(callsOut: number): void {
  batch(() => {
    if (cursor.value) placedCursor.value = { ...cursor.value, callsOut };
    const [place] = litPlaces.value.own;
    if (!place) return;
    light.value = lightOn([place]);
    revealSource(place);
  });
}

/** Reveals and lights the selected instruction's own line. */
export function showOwnLine(): void {
  followCallsOut(0);
}

/** Reveals and lights the next call outwards that the selected instruction was inlined through. */
export function showOuterCall(): void {
  const [chain] = selectedSource.value.chains;
  if (chain) followCallsOut(Math.min((cursor.value?.callsOut ?? 0) + 1, chain.length));
}

/** Goes to the first lit instruction, or from one of them to the next. */
export function goToLit(): void {
  batch(() => {
    if (lit.value.size === 0) light.value = lineLight.value;
    const from = selectedInstruction.value ?? -1;
    const next = lit.value.has(from) ? litInOrder.value.find((index) => index > from) : undefined;
    placeCursor(next ?? litInOrder.value[0] ?? -1, false, true);
  });
}

function lightAndGo(chosen: Light): void {
  batch(() => {
    light.value = chosen;
    placeCursor(litInOrder.value[0] ?? -1, false, true);
  });
}

/** Lights the instructions of the line that is visibly lit, and goes to the first. */
export function goToFirstLit(): void {
  if (lineLight.value) lightAndGo(lineLight.value);
}

export function lightInstructions(instructions: number[]): void {
  lightAndGo({ kind: "instructions", codeHash: shader.value?.code_hash ?? "", instructions });
}

/** Puts the editor's cursor at a place. `compiled` says that it is of the code in view. */
export function jumpToSource(place: Place, compiled = true): void {
  batch(() => {
    showFile(place.file);
    sourceRequest.value = { ...place, jump: true, compiled };
  });
}
