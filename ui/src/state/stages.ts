// Changes the stages of the current revision, and their files.
import { batch } from "@preact/signals";
import type { SourceFile, StageSettings } from "../model/types.ts";
import { askName, confirm } from "../widgets/dialog.tsx";
import { changeFile, discardEdits, isEdited, loadFiles, putFile, realPath } from "./files.ts";
import { editRevision, revision, session } from "./project.ts";
import { server } from "./server.ts";
import { fileNamed, pathOf, setTab, showFile, showStage, stage } from "./view.ts";

/** The file of that name that the revision has, or that lies among its sources in place. */
function namesake(name: string): { text: string } | undefined {
  const { own, shared } = fileNamed(name);
  return (
    own ??
    (revision.value.source_folder && shared && (shared.stamp || isEdited(shared))
      ? shared
      : undefined)
  );
}

async function requireFree(name: string): Promise<void> {
  if (/(^|\/)(\.|$)|^\/|\\/.test(name)) {
    throw new Error("No part of the name may be empty, start with a dot or have a backslash.");
  }
  if (revision.value.source_folder) await loadFiles([{ name: pathOf(name) }]);
  if (namesake(name)) throw new Error("There is already a file of that name.");
}

export function editText(name: string, text: string): void {
  if (!fileNamed(name).own) return changeFile(pathOf(name), { text });
  const files = revision.value.files.map((each) => (each.name === name ? { ...each, text } : each));
  editRevision({ files });
}

/** Those that a command of the user made, until the editor has taken them in. */
export const commandedTexts = new Set<string>();

/** As editText(), for a command: the editor makes the edit a step of Undo. */
export function commandText(name: string, text: string): void {
  commandedTexts.add(text);
  editText(name, text);
}

export function editStage(fields: Partial<StageSettings>): void {
  const edited = stage.value;
  const stages = revision.value.stages;
  editRevision({ stages: stages.map((each) => (each === edited ? { ...each, ...fields } : each)) });
}

/** Adds files to the revision and gives their names, numbered where another text has the name. */
async function adopt(files: SourceFile[]): Promise<string[]> {
  const inPlace = revision.value.source_folder !== undefined;
  const names: string[] = [];
  for (const file of files) {
    let { name } = file;
    for (let number = 2; ; number++) {
      if (inPlace) await loadFiles([{ name: pathOf(name) }]);
      if ((namesake(name)?.text ?? file.text) === file.text) break;
      name = file.name.replace(/(\.[^./]*)?$/, `-${number}$1`);
    }
    names.push(name);
    if (namesake(name)) continue;
    if (inPlace)
      putFile({ path: realPath(pathOf(name)), text: file.text, form: file.form, stamp: "" });
    else editRevision({ files: [...revision.value.files, { ...file, name }] });
  }
  return names;
}

/** Fills an unused stage. The first of the files is the one that is compiled. */
export async function addStage(name: string, files: SourceFile[], settings?: StageSettings) {
  if (files.length === 0) return;
  const order = session.value?.choices.stages ?? [];
  const names = await adopt(files);
  batch(() => {
    const blank = { stage: name, entry: "", profile: "", defines: [], flags: [] };
    const added = { ...blank, ...settings, files: names };
    const stages = [...revision.value.stages, added];
    stages.sort((left, right) => order.indexOf(left.stage) - order.indexOf(right.stage));
    editRevision({ stages });
    showStage(name);
  });
}

export async function addStageFromTemplate(name: string, language: string): Promise<void> {
  const template = await server.stage(name, language);
  const files = template.stage.files.flatMap((file) =>
    template.files.filter((each) => each.name === file),
  );
  await addStage(name, files, template.stage);
}

/** The page has its only text: it is the revision's own copy, or has never been saved. */
export function isOnlyInPage(name: string): boolean {
  const { own, shared } = fileNamed(name);
  return own !== undefined || (shared !== undefined && shared.base === undefined);
}

/** Sets the stages, and drops those of the released files that no stage has any more. */
async function release(title: string, stages: StageSettings[], released: string[]): Promise<void> {
  const unused = released.filter((name) => !stages.some((each) => each.files.includes(name)));
  const lost = unused.filter(isOnlyInPage);
  const message = `These leave the revision:\n${lost.join("\n")}`;
  if (lost.length > 0 && !(await confirm(title, message, "Remove"))) return;
  batch(() => {
    discardEdits(lost.flatMap((name) => fileNamed(name).shared ?? []));
    for (const name of unused) setTab(name, false);
    editRevision({
      stages,
      files: revision.value.files.filter((each) => !lost.includes(each.name)),
    });
  });
}

export function removeStage(removed: StageSettings): Promise<void> {
  const stages = revision.value.stages.filter((each) => each !== removed);
  return release(`Remove the ${removed.stage} stage?`, stages, removed.files);
}

export function removeFile(name: string): Promise<void> {
  const stages = revision.value.stages.map((each) =>
    each === stage.value ? { ...each, files: each.files.filter((file) => file !== name) } : each,
  );
  return release("Remove the file?", stages, [name]);
}

export async function addFiles(files: SourceFile[]): Promise<void> {
  const names = await adopt(files);
  batch(() => {
    editStage({ files: [...new Set([...(stage.value?.files ?? []), ...names])] });
    for (const name of names.toReversed()) showFile(name);
  });
}

export function newFile(): void {
  void askName({
    title: "New file",
    label: "Name",
    initial: "",
    action: "Add",
    async accept(name) {
      await requireFree(name);
      await addFiles([{ name, text: "" }]);
    },
  });
}

export function renameFile(old: string): void {
  void askName({
    title: "Rename file",
    label: "Name",
    initial: old,
    action: "Rename",
    async accept(name) {
      if (name !== old) await requireFree(name);
      const renamed = (file: string) => (file === old ? name : file);
      const { files, stages } = revision.value;
      const { shared } = fileNamed(old);
      batch(() => {
        if (shared) {
          discardEdits([shared]);
          putFile({ ...shared, path: realPath(pathOf(name)) });
        }
        editRevision({
          files: files.map((each) => ({ ...each, name: renamed(each.name) })),
          stages: stages.map((each) => ({ ...each, files: each.files.map(renamed) })),
        });
        showFile(name);
      });
    },
  });
}

export function makeMainFile(name: string): void {
  editStage({ files: [...new Set([name, ...(stage.value?.files ?? [])])] });
}
