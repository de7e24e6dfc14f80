// What goes into a draft, and how the drafts of closed pages come back.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { mergeText, tryMerge } from "../model/merge.ts";
import type { KeptDraft } from "../model/types.ts";
import { baseName } from "../model/wording.ts";
import {
  allAreKept,
  draftsLeftBehind,
  forgetDraft,
  keepDrafts,
  sendDrafts,
} from "./draft-store.ts";
import { editedFiles, isEdited, loadFiles, putFile } from "./files.ts";
import { sharedFiles, withDiskText, type SharedFile } from "./files.ts";
import { titleOf } from "./opening.ts";
import { sourcesInPlace } from "./outcome.ts";
import {
  changeProject,
  chosenProject,
  isProjectEdited,
  newDraftId,
  projects,
  projectWith,
  session,
} from "./project.ts";
import type { OpenProject } from "./project.ts";
import { mergeWithReading, withReading } from "./reading.ts";
import { repeat } from "./repeat.ts";

/** Stored drafts of this form must open in every later release. */
type Content = { format: 1; launch: string } & ({ file: SharedFile } | { project: OpenProject });
type Left = KeptDraft & { parsed: Content };

const left = signal<Left[]>([]);
const cameBack = signal<Content[]>([]);

/** What came back and is still unsaved. */
export const restored = computed(() => {
  const files = editedFiles.value.filter(({ path }) =>
    cameBack.value.some((each) => "file" in each && each.file.path === path),
  );
  const open = projects.value.filter(
    (own) =>
      cameBack.value.some((each) => "project" in each && each.project.identity === own.identity) &&
      isProjectEdited(own),
  );
  const names = [...new Set([...files.map(({ path }) => baseName(path)), ...open.map(titleOf)])];
  return {
    names,
    paths: files.map(({ path }) => path),
    identities: open.map((each) => each.identity),
  };
});

export function forgetRestored(): void {
  cameBack.value = [];
}

/** The files and projects that have other edits waiting, which conflict with the page's. */
export const waiting = computed(() =>
  left.value.flatMap(({ parsed }) => {
    if ("file" in parsed)
      return sharedFiles.value.get(parsed.file.path) ? baseName(parsed.file.path) : [];
    const isOpen = projects.value.some((each) => each.identity === parsed.project.identity);
    return isOpen ? titleOf(parsed.project) : [];
  }),
);

function withoutResults(open: OpenProject): OpenProject {
  const drafts = open.drafts.map(({ id, revision, saved }) => ({ id, revision, saved }));
  return { ...open, drafts, theirs: undefined };
}

function draftsOfPage(launch: string): KeptDraft[] {
  const content = (part: object) => JSON.stringify({ format: 1, launch, ...part });
  return [
    ...editedFiles.value.map(({ path, text, base, form, sent }) => ({
      id: path,
      path,
      content: content({ file: { path, text, base, form, sent, stamp: "" } }),
    })),
    ...projects.value.filter(isProjectEdited).map((open) => ({
      id: open.identity,
      path: open.home.folder,
      content: content({ project: withoutResults(open) }),
    })),
  ];
}

/** Gives false if it has to wait. */
function restoreFile(old: SharedFile): boolean {
  const now = sharedFiles.peek().get(old.path);
  if (!now || now.problem) return false;
  const onDisk = now.stamp ? (now.theirs ?? now.base) : undefined;
  const edited = {
    ...now,
    text: old.text,
    base: old.base,
    sent: old.sent,
    form: now.form ?? old.form,
  };
  const merged = onDisk === undefined ? edited : withDiskText(edited, onDisk);
  if (!isEdited(now)) {
    putFile(merged);
    return true;
  }
  const { value: text, conflicts } = tryMerge((choose) =>
    mergeText(now.base ?? "", now.text, merged.text, old.path, choose),
  );
  if (now.theirs !== undefined || merged.theirs !== undefined || conflicts.length > 0) return false;
  putFile({ ...now, text });
  return true;
}

function restoreProject(old: OpenProject, isWanted: boolean): boolean {
  const drafts = old.drafts.map((each) => ({ ...each, id: newDraftId() }));
  const currentId = drafts[old.drafts.findIndex(({ id }) => id === old.currentId)]?.id ?? 0;
  const edited = { ...old, drafts, currentId };
  const now = projectWith(old.identity);
  if (!now) {
    if (isWanted) projects.value = [...projects.peek(), edited];
    return isWanted;
  }
  const merged = withReading({ ...edited, origin: now.origin }, { ...now, hasOptions: true });
  if (!isProjectEdited(now)) {
    changeProject(now.identity, () => merged);
    return true;
  }
  // Both now start from the same disk, so one page's edits can stand for a change to it.
  const asSaved = merged.drafts.map((each) => ({
    ...each,
    saved: { ...each.saved, shown: each.revision },
  }));
  const { value, conflicts } = mergeWithReading(now, {
    ...merged,
    drafts: asSaved,
    hasOptions: true,
  });
  if (now.theirs || merged.theirs || conflicts.length > 0) return false;
  const savedOf = (id: number, name: string) =>
    (
      now.drafts.find((each) => each.id === id) ??
      merged.drafts.find((each) => each.revision.name === name)
    )?.saved;
  const both = value.drafts.map((each) => ({
    ...each,
    saved: savedOf(each.id, each.revision.name) ?? each.saved,
  }));
  changeProject(now.identity, () => ({ ...value, drafts: both, removed: now.removed }));
  return true;
}

function restoreWhatFits(launch: string): void {
  const taken = left
    .peek()
    .filter(({ parsed }) =>
      "file" in parsed
        ? restoreFile(parsed.file)
        : restoreProject(parsed.project, parsed.launch === launch),
    );
  if (taken.length === 0) return;
  left.value = left.peek().filter((each) => !taken.includes(each));
  // The page's own draft must be kept before the old one goes.
  keepDrafts(draftsOfPage(launch));
  for (const { id, path } of taken) forgetDraft({ id, path, content: "" });
  cameBack.value = [...cameBack.peek(), ...taken.map((each) => each.parsed)];
}

/** `launch` tells this explorer from others in the same folder. */
export async function startRecovery(launch: string): Promise<void> {
  const found = (await draftsLeftBehind()).map((each) => ({
    ...each,
    parsed: JSON.parse(each.content) as Content,
  }));
  left.value = found.filter(({ parsed }) => parsed.format === 1);
  const { home = "", has_tree: hasTree } = session.peek() ?? {};
  const wanted = left
    .peek()
    .filter(
      ({ parsed, path }) => parsed.launch === launch || (hasTree && path.startsWith(`${home}/`)),
    );
  await loadFiles(
    wanted
      .flatMap(({ parsed }) => {
        if ("file" in parsed) return parsed.file.path;
        const { home, drafts } = parsed.project;
        return drafts.flatMap(({ revision }) =>
          sourcesInPlace(home, revision).map(({ path }) => path),
        );
      })
      .map((name) => ({ name })),
  );
  chosenProject.value ||= projects.peek()[0]?.identity ?? "";
  // A draft may fit once its file is loaded, or once the edits that it conflicts with are saved.
  const chances = computed(() =>
    [
      sharedFiles.value.size,
      editedFiles.value.length,
      projects.value.length,
      projects.value.filter(isProjectEdited).length,
    ].join(),
  );
  effect(() => {
    void chances.value;
    untracked(() => batch(() => restoreWhatFits(launch)));
  });
  effect(() => keepDrafts(draftsOfPage(launch)));
  const nothingIsLeft = computed(() => restored.value.names.length === 0);
  nothingIsLeft.subscribe((isEmpty) => isEmpty && cameBack.peek().length > 0 && forgetRestored());
  repeat(1000, sendDrafts);
  addEventListener("beforeunload", (event) => allAreKept.value || event.preventDefault());
}
