// The menus that add and remove stages and files.
import type { SourceFile } from "../model/types.ts";
import { capitalised } from "../model/wording.ts";
import { attempt } from "../state/notices.ts";
import { revision, session } from "../state/project.ts";
import { addFiles, addStage, addStageFromTemplate, makeMainFile } from "../state/stages.ts";
import { isOnlyInPage, newFile, removeFile, removeStage, renameFile } from "../state/stages.ts";
import { fileName, fileNamed, stage } from "../state/view.ts";
import { ask } from "../widgets/dialog.tsx";
import { pickFiles } from "../widgets/file-picker.ts";
import { Menu, type MenuItem } from "../widgets/menu.tsx";

function filesOfRevision(): SourceFile[] {
  const { files, stages } = revision.value;
  const names = new Set([
    ...files.map((each) => each.name),
    ...stages.flatMap((each) => each.files),
  ]);
  return [...names].flatMap((name) => {
    const { own, shared } = fileNamed(name);
    return own ?? (shared ? { name, text: shared.text } : []);
  });
}

function askForStage(name: string): void {
  const origins: [label: string, fill: () => unknown][] = [
    ["An HLSL template", () => addStageFromTemplate(name, "hlsl")],
    ["A GLSL template", () => addStageFromTemplate(name, "glsl")],
    ["An existing file…", async () => addStage(name, await pickFiles())],
    ...filesOfRevision().map((file): [string, () => unknown] => [
      `${file.name}, of this revision`,
      () => addStage(name, [file]),
    ]),
  ];
  const usual = /\.(hlsl|slang)$/.test(revision.value.stages[0]?.files[0] ?? ".hlsl") ? 0 : 1;
  void ask({
    title: `Fill the ${name} stage from`,
    action: "Add",
    body: origins.map(([label], index) => (
      <label class="option">
        <input type="radio" name="origin" value={index} defaultChecked={index === usual} /> {label}
      </label>
    )),
    accept: async (form) => void (await origins[Number(form.get("origin"))]?.[1]()),
  });
}

function stageItems(): MenuItem[] {
  const { stages } = revision.value;
  const shown = stage.value;
  const unused = (session.value?.choices.stages ?? []).filter(
    (name) => !stages.some((each) => each.stage === name),
  );
  return [
    "Add a stage",
    ...unused.map((name) => ({ label: `${capitalised(name)}…`, run: () => askForStage(name) })),
    "This stage",
    { label: "Remove", disabled: stages.length < 2, run: () => shown && removeStage(shown) },
  ];
}

export function StagesMenu() {
  return <Menu label="+" name="Add or remove a stage" items={stageItems} />;
}

function fileItems(): MenuItem[] {
  const name = fileName.value;
  const { own } = fileNamed(name);
  const listed = stage.value?.files ?? [];
  const others = filesOfRevision().filter((each) => !listed.includes(each.name));
  const fixed = name === listed[0] || !(own || listed.includes(name));
  return [
    "Add to this stage",
    { label: "New file…", run: newFile },
    {
      label: "Existing files…",
      run: () => attempt("add the files", async () => addFiles(await pickFiles())),
    },
    ...others.map((file) => ({
      label: file.name,
      hint: "of this revision",
      run: () => addFiles([file]),
    })),
    "This file",
    { label: "Rename…", disabled: !isOnlyInPage(name), run: () => renameFile(name) },
    { label: "Make it the compiled file", disabled: fixed, run: () => makeMainFile(name) },
    { label: "Remove from the stage", disabled: fixed, run: () => removeFile(name) },
  ];
}

export function FilesMenu() {
  return <Menu label="+" name="Add or change files" items={fileItems} />;
}
