// Makes a finding's changes: to a copy of what was searched, or to the revision that is edited.
import { batch } from "@preact/signals";
import { mergeText, same, tryMerge } from "../model/merge.ts";
import { resolve } from "../model/paths.ts";
import type { Revision } from "../model/project.ts";
import type { TuneCandidate } from "../model/types.ts";
import { realPath, sharedFile } from "../state/files.ts";
import { folderOf } from "../state/outcome.ts";
import { editRevision, revision } from "../state/project.ts";
import type { Inputs } from "../state/server.ts";
import { commandText } from "../state/stages.ts";
import { fileNamed } from "../state/view.ts";

const nameOf = (define: string) => define.split("=")[0];

type Settings = Pick<Revision, "stages" | "defines" | "constants" | "workload">;

function settingsOf({ stages, defines, constants, workload }: Revision): Settings {
  return { stages, defines, constants, workload };
}

function settingsWith(old: Revision, { defines, constants, dispatch }: TuneCandidate): Settings {
  const others = (all: string[]) =>
    all.filter((each) => !defines.map(nameOf).includes(nameOf(each)));
  return {
    stages: old.stages.map((each) => ({ ...each, defines: others(each.defines) })),
    defines: [...others(old.defines), ...defines],
    constants: { ...old.constants, ...constants },
    workload: dispatch ? { ...old.workload, dispatch: dispatch.join(",") } : old.workload,
  };
}

export function inputsWith(inputs: Inputs, candidate: TuneCandidate): Inputs {
  const edited = new Map(candidate.files?.map(({ name, after }) => [name, after]));
  const files = inputs.revision.files.map((each) => ({
    ...each,
    text: edited.get(each.name) ?? each.text,
  }));
  const inPlace = [...edited]
    .filter(([name]) => !files.some((each) => each.name === name))
    .map(([name, text]) => {
      const path = realPath(resolve(folderOf(inputs.home, inputs.revision), name));
      return { path, text, form: sharedFile(path)?.form };
    });
  return {
    ...inputs,
    revision: { ...inputs.revision, ...settingsWith(inputs.revision, candidate), files },
    texts: [
      ...inputs.texts.filter(({ path }) => !inPlace.some((each) => each.path === path)),
      ...inPlace,
    ],
  };
}

/** Whether the revision is what the search made of it. */
export function isApplied(candidate: TuneCandidate): boolean {
  return (
    (candidate.files ?? []).every(({ name, after }) => fileNamed(name).text === after) &&
    same(settingsOf(revision.value), settingsWith(revision.value, candidate))
  );
}

/** Whether a file that it edits has changed since the search. */
export function isOutdated({ files = [] }: TuneCandidate): boolean {
  return files.some(
    ({ name, before, after }) => ![before, after].includes(fileNamed(name).text ?? ""),
  );
}

/** Later edits elsewhere are kept. Throws an error, and changes nothing, if one is in the way. */
export function applyCandidate(candidate: TuneCandidate): void {
  const texts = (candidate.files ?? []).map(({ name, before, after }) => {
    const { text, isEditable } = fileNamed(name);
    const { value, conflicts } = tryMerge((choose) =>
      mergeText(before, text ?? "", after, name, choose),
    );
    if (!isEditable || conflicts.length > 0) {
      throw new Error(`${name} has changed in the same lines since the search. Search again.`);
    }
    return { name, value };
  });
  batch(() => {
    for (const { name, value } of texts) commandText(name, value);
    const settings = settingsWith(revision.peek(), candidate);
    if (!same(settingsOf(revision.peek()), settings)) editRevision(settings);
  });
}
