// The sources that are edited in place. Each has one text, whichever shaders use it.
import { batch, computed, signal } from "@preact/signals";
import { mergeText, tryMerge, type Choice } from "../model/merge.ts";
import type { DiskFile, SourceFile } from "../model/types.ts";
import { baseName } from "../model/wording.ts";
import { notice } from "./notices.ts";
import { server, type EditedText } from "./server.ts";

export interface SharedFile {
  path: string;
  text: string;
  /** The text on disk that the edits started from; none for a new file. */
  base?: string;
  /** Of the disk as it was last seen. Empty if the file is not there. */
  stamp: string;
  form?: string;
  binary?: boolean;
  /** It is the text of a SPIR-V binary, and is written only once it is edited. */
  madeUp?: boolean;
  /** Why the disk's text cannot be read. */
  problem?: string;
  /** The disk's text, while it conflicts with the edits. */
  theirs?: string;
  /** What a save may have written before the server was lost. */
  sent?: string;
}

/** By their paths without links. */
export const sharedFiles = signal<ReadonlyMap<string, SharedFile>>(new Map());
const realPaths = new Map<string, string>();

export function noteRealPath(path: string, real: string): void {
  realPaths.set(path, real);
}

export const realPath = (path: string) => realPaths.get(path) ?? path;
export const sharedFile = (path: string) => sharedFiles.value.get(realPath(path));
export const isEdited = (file: SharedFile) => file.text !== file.base;
export const editedFiles = computed(() => [...sharedFiles.value.values()].filter(isEdited));

/** It has edits, and was moved or deleted on disk. */
export const isOrphan = (file: SharedFile) =>
  isEdited(file) && file.stamp === "" && file.base !== undefined && !file.madeUp && !file.problem;

/** What a compiler gets of a file: its edited text or its saved one. None if it is not there. */
export function textOf(
  file: SharedFile | undefined,
  state: "edited" | "saved",
): string | undefined {
  if (file && state === "edited" && isEdited(file)) return file.text;
  return file?.stamp || file?.madeUp ? file.base : undefined;
}

/** The texts that the server cannot take from the disk. */
export function textsToSend(state: "edited" | "saved"): EditedText[] {
  return [...sharedFiles.value.values()]
    .filter((file) => isEdited(file) || file.madeUp)
    .flatMap((file) => {
      const text = textOf(file, state);
      return text === undefined ? [] : { path: file.path, text, form: file.form };
    });
}

export function putFile(file: SharedFile): void {
  sharedFiles.value = new Map(sharedFiles.peek()).set(file.path, file);
}

export function changeFile(path: string, fields: Partial<SharedFile>): void {
  const file = sharedFiles.peek().get(realPath(path));
  if (file) putFile({ ...file, ...fields });
}

export function mergeWithDisk(file: SharedFile, theirs: string, choices?: Map<string, Choice>) {
  const base = theirs === file.sent ? theirs : (file.base ?? "");
  return tryMerge((choose) => mergeText(base, file.text, theirs, file.path, choose), choices);
}

/** The file with the disk's text merged in, or with that text aside if the two conflict. */
export function withDiskText(file: SharedFile, theirs: string, choices?: Map<string, Choice>) {
  const { value: text, conflicts } = mergeWithDisk(file, theirs, choices);
  if (conflicts.length > 0) return { ...file, theirs };
  return { ...file, text, base: theirs, theirs: undefined, sent: undefined };
}

function takeFromDisk(disk: DiskFile): void {
  const { real_path: path, text, stamp, form, binary, problem } = disk;
  noteRealPath(disk.name, path);
  const old = sharedFiles.peek().get(path) ?? { path, text, base: text, stamp };
  if (stamp === "" || problem) putFile({ ...old, stamp, problem, theirs: undefined });
  else putFile({ ...withDiskText(old, text), stamp, form, binary, problem, madeUp: false });
}

/** An answer about a file that the page has may be older than what the page knows. */
export function takeIfNew(disk: DiskFile): void {
  noteRealPath(disk.name, disk.real_path);
  if (!sharedFiles.peek().has(disk.real_path)) takeFromDisk(disk);
}

/** Each is named by its path. A text that is given stands in if the file is not on disk. */
export async function loadFiles(
  wanted: { name: string; text?: SourceFile["text"] }[],
): Promise<void> {
  const missing = wanted.filter(({ name }) => !sharedFiles.peek().has(realPath(name)));
  if (missing.length === 0) return;
  const { files } = await server.read(missing.map((each) => each.name));
  batch(() => {
    files.forEach((disk, index) => {
      const text = missing[index]?.text;
      const isMadeUp = disk.stamp === "" && disk.name.endsWith(".spvasm") && text !== undefined;
      takeIfNew(disk);
      if (isMadeUp) changeFile(disk.real_path, { text, base: text, madeUp: true });
    });
  });
}

/** Takes in what others have written. */
export async function pullFiles(): Promise<void> {
  const known = [...sharedFiles.peek().values()].map(({ path, stamp }) => ({ path, stamp }));
  const changed = (await server.watch(known)).files.map((each) => each.path);
  const files = changed.length > 0 ? (await server.read(changed)).files : [];
  batch(() => {
    files.forEach(takeFromDisk);
    // The user may have edited a conflict away.
    for (const file of sharedFiles.peek().values()) {
      const merged = file.theirs === undefined ? file : withDiskText(file, file.theirs);
      if (merged.theirs !== file.theirs) putFile(merged);
    }
  });
}

/** Writes each edited file that has no conflict. One that fails does not hold up the others. */
export async function writeFiles(): Promise<void> {
  const failures: unknown[] = [];
  for (const { path } of editedFiles.peek()) {
    await writeFile(path).catch((error: unknown) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

function tellOfRecoding({ form = "", path }: SharedFile, disk: DiskFile): void {
  const [encoding] = /WINDOWS-1252|ISO-8859-1/.exec(form) ?? [];
  if (!encoding || disk.form?.includes(encoding) || !/[^\n -~\t]/.test(disk.text)) return;
  const message = `${baseName(path)} is now in UTF-8, since ${encoding} lacks one of its characters.`;
  notice.value = { severity: "warning", message };
}

async function writeFile(path: string): Promise<void> {
  for (;;) {
    const file = sharedFiles.peek().get(path);
    if (!file || !isEdited(file) || file.theirs !== undefined) return;
    const { text, form } = file;
    const base = file.madeUp ? undefined : file.base;
    changeFile(path, { sent: text });
    const [disk] = (await server.write([{ path, text, base, form }])).files;
    if (!disk || disk.problem) throw new Error(`${path}: ${disk?.problem}`);
    takeFromDisk(disk);
    // Otherwise the file had changed, and what is now merged is written next.
    if (disk.stamp === "" || disk.text === text || disk.text === base)
      return tellOfRecoding(file, disk);
  }
}

export function discardEdits(files: SharedFile[]): void {
  const kept = new Map(sharedFiles.peek());
  for (const file of files) {
    const text = file.theirs ?? file.base;
    if (text === undefined) kept.delete(file.path);
    else kept.set(file.path, { ...file, text, base: text, theirs: undefined, sent: undefined });
  }
  sharedFiles.value = kept;
}
