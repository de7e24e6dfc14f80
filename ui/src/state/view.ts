// Which stage, file, card and executable are in view.
import { batch, computed, signal, untracked } from "@preact/signals";
import { linesOf, mapLines } from "../model/line-map.ts";
import { entryOf, executableKey, primaryShader } from "../model/lookup.ts";
import { relative, resolve } from "../model/paths.ts";
import type { Shader } from "../model/types.ts";
import { isEdited, realPath, sharedFile } from "./files.ts";
import { folderOf, isOutcomeOf, type Outcome } from "./outcome.ts";
import { draft, home, project, revision, subjectOf } from "./project.ts";

const chosenStage = signal("fragment");
const chosenShader = signal("");
export const chosenFile = signal("");
export const chosenCard = signal("");

/** What the left pane shows in place of the source, if anything. */
export const settingsPage = signal<string | undefined>(undefined);
export const comparing = signal(false);

export const stage = computed(() => {
  const { stages } = revision.value;
  return stages.find((each) => each.stage === chosenStage.value) ?? stages[0];
});

export const result = computed(() => draft.value.shown?.result);
export const latestResult = computed(() => draft.value.latest?.result);
export const diagnostics = computed(() => latestResult.value?.diagnostics ?? []);

/** The code in view is of other text or settings than those being edited. */
export const stale = computed(() => {
  const { shown } = draft.value;
  return shown !== undefined && !isOutcomeOf(shown, subjectOf(draft.value));
});

export const target = computed(() => {
  const targets = result.value?.results;
  return targets?.find((each) => each.gpu === chosenCard.value) ?? targets?.[0];
});

export const shader = computed(() => {
  if (!target.value) return undefined;
  const { shaders } = target.value;
  const name = stage.value?.stage ?? "";
  const chosen = shaders.find((each) => executableKey(each) === chosenShader.value);
  return chosen ?? primaryShader(target.value, name) ?? shaders[0];
});

/** The errors of the targets that gave no result, where others did. */
export const failedTargets = computed(() =>
  (result.value?.diagnostics ?? []).filter(
    ({ severity, target: name }) =>
      severity === "error" && name && !result.value?.results.some((each) => each.target === name),
  ),
);

export function explanationOf(term: string): string | undefined {
  return entryOf(result.value?.explanations, term);
}

/** The entry point's comes first. */
const tracedFiles = computed(() => {
  const outermost = shader.value?.locations.filter((each) => each.caller === null) ?? [];
  return [...new Set([...outermost, ...(shader.value?.lines ?? [])].map((each) => each.file))];
});

/** A stage with more files than this gets tabs only for those that the user opens. */
const mostTabs = 5;
const folder = computed(() => folderOf(home.value, revision.value));
/** By the identity of a project, the files whose tabs the user has opened or closed. */
const tabChoices = signal<Record<string, Map<string, boolean>>>({});
const ownTabChoices = computed(() => tabChoices.value[project.value?.identity ?? ""]);

export const pathOf = (name: string) => resolve(folder.value, name);

/** As the results call it. */
export function nameOf(path: string): string {
  const compiled = [...(draft.value.latest?.files ?? [])].find(
    ([, file]) => file.path === realPath(path),
  );
  return compiled?.[0] ?? relative(folder.value, path);
}

/** A copy that the revision owns, a source in place, or else lines that only a result has. */
export function fileNamed(name: string) {
  const own = revision.value.files.find((each) => each.name === name);
  const shared = own ? undefined : sharedFile(pathOf(name));
  const lines = entryOf(latestResult.value?.sources, name) ?? entryOf(result.value?.sources, name);
  // One that cannot be read may still have edits, or lines in a result.
  const file = own ?? (shared?.problem && !isEdited(shared) ? undefined : shared);
  // Bytecode is seen through its source or its disassembly, which the result brings.
  const text = file?.binary ? undefined : (file?.text ?? lines?.join("\n"));
  return { own, shared, text, isEditable: file !== undefined };
}

export function setTab(name: string, isOpen: boolean): void {
  const choices = new Map(ownTabChoices.peek()).set(name, isOpen);
  batch(() => {
    tabChoices.value = { ...tabChoices.peek(), [project.peek()?.identity ?? ""]: choices };
    if (!isOpen && chosenFile.peek() === name) chosenFile.value = "";
  });
}

/** All that the stage uses: its own files, those of no stage, and those that the code names. */
export const usedFiles = computed(() => {
  const { files, stages } = revision.value;
  const { latest, shown } = draft.value;
  const loose = files
    .map((each) => each.name)
    .filter((name) => !stages.some((each) => each.files.includes(name)));
  const reached = new Set(stage.value?.files);
  for (const name of reached) {
    for (const include of latest?.files.get(name)?.includes ?? []) reached.add(include.name);
  }
  // A stale result may still name a file that was renamed or removed.
  const traced = tracedFiles.value.filter(
    (name) => !shown?.files.has(name) || shown.files.get(name)?.path,
  );
  const all = [...new Set([...reached, ...loose, ...traced])];
  return all.filter((name) => fileNamed(name).text !== undefined);
});

/** The files that have tabs. One with unsaved edits always has. */
export const stageFiles = computed(() => {
  const used = usedFiles.value;
  const choices = ownTabChoices.value;
  const usual = used.slice(0, used.length > mostTabs ? 1 : undefined);
  const isOfOtherStage = (name: string) =>
    !used.includes(name) && revision.value.stages.some((each) => each.files.includes(name));
  const opened = [...(choices ?? [])].flatMap(([name, isOpen]) => (isOpen ? name : []));
  const edited = used.filter((name) => {
    const { shared } = fileNamed(name);
    return shared !== undefined && isEdited(shared);
  });
  const others = [...opened, ...edited].filter((name) => !isOfOtherStage(name));
  const kept = usual.filter((name, index) => index === 0 || choices?.get(name) !== false);
  const all = new Set([...kept, ...others, chosenFile.value]);
  return [...all].filter((name) => fileNamed(name).text !== undefined);
});

export const fileName = computed(() => {
  const names = stageFiles.value;
  return names.includes(chosenFile.value) ? chosenFile.value : (names[0] ?? "");
});

export const openFile = computed(() => fileNamed(fileName.value));
export const fileText = computed(() => openFile.value.text ?? "");

/** From the lines of a file as it was compiled to those that it has now, and back. */
export function lineMapOf(outcome: Outcome | undefined, name: string) {
  const edited = linesOf(fileNamed(name).text ?? "");
  const compiled =
    outcome?.files.get(name)?.text ?? entryOf(outcome?.result.sources, name)?.join("\n");
  return mapLines(compiled === undefined ? edited : linesOf(compiled), edited);
}

const shownOutcome = computed(() => draft.value.shown);

/** Of the open file, and the code in view. */
export const lineMap = computed(() => {
  void fileText.value;
  const [outcome, name] = [shownOutcome.value, fileName.value];
  return untracked(() => lineMapOf(outcome, name));
});

export function showStage(name: string): void {
  batch(() => {
    chosenStage.value = name;
    chosenShader.value = "";
    chosenFile.value = "";
    settingsPage.value = undefined;
  });
}

export function showShader(chosen: Shader): void {
  const { stages } = chosen;
  batch(() => {
    if (!stages.includes(stage.value?.stage ?? "")) showStage(stages.at(-1) ?? "");
    chosenShader.value = executableKey(chosen);
  });
}

/** Opens a file, in another stage's tab if this one lacks it. The code in view may follow. */
export function showFile(name: string): void {
  batch(() => {
    const owner = revision.value.stages.find((each) => each.files.includes(name));
    if (owner && !usedFiles.value.includes(name)) {
      const kept = tracedFiles.value.includes(name) ? shader.value : undefined;
      showStage(owner.stage);
      chosenShader.value = kept ? executableKey(kept) : "";
    }
    setTab(name, true);
    chosenFile.value = name;
    settingsPage.value = undefined;
  });
}
