// Which stage, file, card and executable are in view.
import { batch, computed, signal } from "@preact/signals";
import { linesOf, mapLines } from "../model/line-map.ts";
import { entryOf, executableKey, primaryShader } from "../model/lookup.ts";
import type { Shader } from "../model/types.ts";
import { draft, inputKey, revision } from "./project.ts";

const chosenStage = signal("fragment");
const chosenShader = signal("");
export const chosenFile = signal("");
export const chosenCard = signal("");

/** What the left pane shows in place of the source, if anything. */
export const settingsPage = signal<string | undefined>(undefined);
export const comparing = signal(false);
/** The panel in front in each dock. */
export const frontPanels = signal<Record<string, string>>({});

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
  return shown !== undefined && shown.key !== inputKey(revision.value);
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

/** The executable in view as it was before the last edit. */
export const previousShader = computed(() => {
  const key = shader.value && executableKey(shader.value);
  return draft.value.previous?.result.results
    .find((each) => each.gpu === target.value?.gpu)
    ?.shaders.find((each) => executableKey(each) === key);
});

export function explanationOf(term: string): string | undefined {
  return entryOf(result.value?.explanations, term);
}

/** The entry point's comes first. */
const tracedFiles = computed(() => {
  const outermost = shader.value?.locations.filter((each) => each.caller === null) ?? [];
  return [...new Set([...outermost, ...(shader.value?.lines ?? [])].map((each) => each.file))];
});

/** The stage's files, those of no stage, and those from outside that the code or the user names. */
export const stageFiles = computed(() => {
  const { files, stages } = revision.value;
  const own = files.map((each) => each.name);
  const loose = own.filter((name) => !stages.some((each) => each.files.includes(name)));
  // A stale result may still name a file that was renamed or removed.
  const former = draft.value.shown?.files ?? [];
  const outside = [...new Set([...tracedFiles.value, chosenFile.value])].filter(
    (name) => !own.includes(name) && !former.includes(name) && outsideLines(name),
  );
  // Bytecode is seen through its source or its disassembly, which the result brings.
  const binaries = files.filter((each) => each.binary).map((each) => each.name);
  const all = [...(stage.value?.files ?? []), ...loose, ...outside];
  return all.filter((name) => !binaries.includes(name));
});

function outsideLines(name: string): string[] | undefined {
  return entryOf(latestResult.value?.sources, name) ?? entryOf(result.value?.sources, name);
}

export const fileName = computed(() => {
  const names = stageFiles.value;
  return names.includes(chosenFile.value) ? chosenFile.value : (names[0] ?? "");
});

export const ownFile = computed(() =>
  revision.value.files.find((each) => each.name === fileName.value),
);

export const fileText = computed(
  () => ownFile.value?.text ?? outsideLines(fileName.value)?.join("\n") ?? "",
);

/** From the lines of the open file as it was compiled to those in the editor, and back. */
export const lineMap = computed(() => {
  const edited = linesOf(fileText.value);
  const compiled = stale.value ? entryOf(result.value?.sources, fileName.value) : undefined;
  return mapLines(compiled ? linesOf(compiled.join("\n")) : edited, edited);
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
    if (owner && !stageFiles.value.includes(name)) {
      const kept = tracedFiles.value.includes(name) ? shader.value : undefined;
      showStage(owner.stage);
      chosenShader.value = kept ? executableKey(kept) : "";
    }
    chosenFile.value = name;
    settingsPage.value = undefined;
  });
}

export function showPanel(dock: string, id: string): void {
  frontPanels.value = { ...frontPanels.value, [dock]: id };
}
