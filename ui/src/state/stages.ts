// Changes the stages of the current revision, and their files.
import { batch } from "@preact/signals";
import type { SourceFile, StageSettings } from "../model/types.ts";
import { askName, confirm } from "../widgets/dialog.tsx";
import { editRevision, revision, session } from "./project.ts";
import { server } from "./server.ts";
import { chosenFile, showStage, stage } from "./view.ts";

const fileNamed = (name: string) => revision.value.files.find((each) => each.name === name);

function requireFree(name: string): void {
  if (fileNamed(name)) throw new Error("This revision already has a file of that name.");
}

export function editText(name: string, text: string): void {
  const files = revision.value.files.map((each) => (each.name === name ? { ...each, text } : each));
  editRevision({ files });
}

export function editStage(fields: Partial<StageSettings>): void {
  const edited = stage.value;
  const stages = revision.value.stages;
  editRevision({ stages: stages.map((each) => (each === edited ? { ...each, ...fields } : each)) });
}

/** Adds files to the revision and gives their names, numbered where another text has the name. */
function adopt(files: SourceFile[]): string[] {
  return files.map(({ name: wanted, text }) => {
    let name = wanted;
    for (let number = 2; (fileNamed(name)?.text ?? text) !== text; number++) {
      name = wanted.replace(/(\.[^./]*)?$/, `-${number}$1`);
    }
    if (!fileNamed(name)) editRevision({ files: [...revision.value.files, { name, text }] });
    return name;
  });
}

/** Fills an unused stage. The first of the files is the one that is compiled. */
export function addStage(name: string, files: SourceFile[], settings?: StageSettings): void {
  if (files.length === 0) return;
  const order = session.value?.choices.stages ?? [];
  batch(() => {
    const blank = { stage: name, entry: "", profile: "", defines: [], flags: [] };
    const added = { ...blank, ...settings, files: adopt(files) };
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
  addStage(name, files, template.stage);
}

/** Sets the stages, and drops those of the released files that no stage has any more. */
async function release(title: string, stages: StageSettings[], released: string[]): Promise<void> {
  const lost = released.filter((name) => !stages.some((each) => each.files.includes(name)));
  const message = `These leave the revision:\n${lost.join("\n")}`;
  if (lost.length > 0 && !(await confirm(title, message, "Remove"))) return;
  editRevision({ stages, files: revision.value.files.filter((each) => !lost.includes(each.name)) });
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

export function addFiles(files: SourceFile[]): void {
  batch(() => {
    const names = adopt(files);
    editStage({ files: [...new Set([...(stage.value?.files ?? []), ...names])] });
    chosenFile.value = names[0] ?? chosenFile.value;
  });
}

export function newFile(): void {
  void askName({
    title: "New file",
    label: "Name",
    initial: "",
    action: "Add",
    accept(name) {
      requireFree(name);
      addFiles([{ name, text: "" }]);
    },
  });
}

export function renameFile(old: string): void {
  void askName({
    title: "Rename file",
    label: "Name",
    initial: old,
    action: "Rename",
    accept(name) {
      if (name !== old) requireFree(name);
      const renamed = (file: string) => (file === old ? name : file);
      const { files, stages } = revision.value;
      batch(() => {
        editRevision({
          files: files.map((each) => ({ ...each, name: renamed(each.name) })),
          stages: stages.map((each) => ({ ...each, files: each.files.map(renamed) })),
        });
        chosenFile.value = name;
      });
    },
  });
}

export function makeMainFile(name: string): void {
  editStage({ files: [...new Set([name, ...(stage.value?.files ?? [])])] });
}
