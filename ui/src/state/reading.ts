// From a project as the server gives it to the page's own, and merging one into another.
import { tryMerge, type Choice, type Chooser } from "../model/merge.ts";
import { resolve } from "../model/paths.ts";
import { mergeRevision, sameRevision, type Revision } from "../model/project.ts";
import { drawnPart } from "../model/result.ts";
import { hasEstimates, withBlankEstimates } from "../model/time.ts";
import type { Home, OpenReply, RevisionSettings, StoredRevision } from "../model/types.ts";
import { loadFiles } from "./files.ts";
import { folderOf, keyOf, namedFiles } from "./outcome.ts";
import { isDraftEdited, newDraftId, withOutcome } from "./project.ts";
import type { Draft, OpenProject, Reading } from "./project.ts";

export function draftOf(home: Home, whole: StoredRevision, options?: RevisionSettings): Draft {
  const { result, result_is_stale: stale, ...rest } = whole;
  const stored = { ...rest, files: rest.source_folder ? [] : rest.files };
  const shown = options?.name === stored.name ? { ...stored, ...options } : stored;
  const saved = { stored, shown: sameRevision(shown, stored) ? stored : shown };
  const fresh: Draft = { id: newDraftId(), revision: saved.shown, saved, storedResult: result };
  if (!result) return fresh;
  const subject = { home, revision: stored, state: "saved" } as const;
  const drawn = drawnPart(result);
  const isUsable = !stale && hasEstimates(drawn);
  return withOutcome(fresh, {
    result: hasEstimates(drawn) ? drawn : withBlankEstimates(drawn),
    key: isUsable ? keyOf(subject) : "",
    files: isUsable ? namedFiles(subject) : new Map(),
  });
}

/** It also loads the sources that the project has in place. */
export async function readingOf({ project, with_options }: OpenReply, hasOptions = true) {
  const home: Home = { folder: project.folder, kind: project.kind, version: project.version };
  const revisions = project.revisions.map((each) =>
    home.kind === "files" ? { ...each, source_folder: "." } : each,
  );
  await loadFiles(
    revisions
      .filter((each) => each.source_folder)
      .flatMap((each) =>
        each.files.map(({ name, text }) => ({ name: resolve(folderOf(home, each), name), text })),
      ),
  );
  const drafts = revisions.map((each) => draftOf(home, each, with_options));
  const currentId = drafts.find((each) => each.revision.name === project.current)?.id ?? 0;
  return { home, drafts, currentId, hasOptions } satisfies Reading;
}

function mergeDraft(own: Draft, theirs: Draft, hasOptions: boolean, choose: Chooser): Draft {
  const { stored } = theirs.saved;
  const { sent } = own.saved;
  const withOptions = (onDisk: Revision) =>
    own.saved.shown === own.saved.stored
      ? onDisk
      : mergeRevision(own.saved.stored, own.saved.shown, onDisk, () => "theirs");
  const shown = hasOptions ? theirs.saved.shown : withOptions(stored);
  const wasWritten = sent && sameRevision({ ...sent, folder: stored.folder }, stored);
  const base = wasWritten ? withOptions(sent) : own.saved.shown;
  const merged = mergeRevision(base, own.revision, shown, choose);
  const revision = { ...merged, folder: stored.folder };
  return {
    ...theirs,
    ...own,
    revision: sameRevision(revision, own.revision) ? own.revision : revision,
    saved: { stored, shown },
    storedResult: theirs.storedResult,
  };
}

/** A copy that is not saved yet takes a new launch's options as its original does. */
function withOptionsOf(shown: Revision, copy: Draft): Draft {
  const { files } = copy.revision;
  const revision = mergeRevision(
    { ...copy.saved.shown, files },
    copy.revision,
    { ...shown, files },
    () => "mine",
  );
  return { ...copy, revision, saved: { ...copy.saved, shown } };
}

/** A revision that one side deleted and the other changed stays. */
function mergeProject(open: OpenProject, disk: Reading, choose: Chooser): OpenProject {
  const unmatched = new Set(disk.drafts);
  const take = (fits: (stored: Revision) => boolean) => {
    const found = [...unmatched].find((each) => fits(each.saved.stored));
    if (found) unmatched.delete(found);
    return found;
  };
  const isFormer = (old: Revision) => (stored: Revision) =>
    old.folder ? old.folder === stored.folder : old.name === stored.name;
  const matches = open.drafts.map(({ saved }) =>
    saved.isNew ? undefined : take(isFormer(saved.stored)),
  );
  const removed = open.removed.filter((old) => take((stored) => sameRevision(old, stored)));
  const drafts = open.drafts.flatMap((own, index) => {
    const theirs = matches[index] ?? take(({ name }) => name === own.revision.name);
    if (theirs) return mergeDraft(own, theirs, disk.hasOptions, choose);
    if (!isDraftEdited(own, open.home)) return [];
    const original =
      own.saved.isNew &&
      disk.hasOptions &&
      disk.drafts.find((each) => isFormer(own.saved.stored)(each.saved.stored));
    if (original) return withOptionsOf(original.saved.shown, own);
    const revision = { ...own.revision, folder: undefined };
    return { ...own, revision, saved: { ...own.saved, isNew: true } };
  });
  return {
    ...open,
    home: disk.home,
    drafts: [...drafts, ...unmatched],
    removed,
    theirs: undefined,
  };
}

export function mergeWithReading(open: OpenProject, disk: Reading, choices?: Map<string, Choice>) {
  return tryMerge((choose) => mergeProject(open, disk, choose), choices);
}

/** The project with the disk's merged in, or with that aside if the two conflict. */
export function withReading(open: OpenProject, disk: Reading, choices?: Map<string, Choice>) {
  const { value, conflicts } = mergeWithReading(open, disk, choices);
  return conflicts.length > 0 ? { ...open, theirs: disk } : value;
}
