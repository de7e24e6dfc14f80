// Copies, renames and deletes revisions.
import { batch } from "@preact/signals";
import { relative, resolve } from "../model/paths.ts";
import type { Revision } from "../model/project.ts";
import type { Home } from "../model/types.ts";
import { askName, confirm } from "../widgets/dialog.tsx";
import { discardEdits, editedFiles, sharedFile } from "./files.ts";
import { folderOf, namedFiles } from "./outcome.ts";
import { draft, drafts, editProject, editRevision, home, newDraftId } from "./project.ts";
import { project, revision, type Draft } from "./project.ts";

/** With copies of the sources that it has in place. Headers in other folders stay shared. */
export function withOwnCopies(place: Home, { revision, latest }: Draft): Revision {
  const { source_folder: folder, ...rest } = revision;
  if (!folder) return revision;
  const all = new Map([
    ...(latest?.files ?? []),
    ...namedFiles({ home: place, revision, state: "edited" }),
  ]);
  const isWithin = (name: string) => !/(^|\/)\./.test(name);
  const files = [...all].flatMap(([name, { path = "" }]) => {
    const file = isWithin(name) ? sharedFile(path) : undefined;
    return file ? { name, text: file.text, form: file.form, binary: file.binary } : [];
  });
  // The copies of a loose shader are compiled in its folder until they are saved.
  const leaves = place.kind === "project" && ![...all.keys()].every(isWithin);
  const former = leaves ? [relative(place.folder, folderOf(place, revision))] : [];
  return { ...rest, files, include_folders: [...new Set([...former, ...rest.include_folders])] };
}

const isTaken = (name: string) => drafts.value.some((each) => each.revision.name === name);

function requireFree(name: string): void {
  if (isTaken(name)) throw new Error("Another revision has that name.");
}

export function copyRevision(): void {
  const stem = revision.value.name.replace(/-\d+$/, "");
  let number = 2;
  while (isTaken(`${stem}-${number}`)) number++;
  const paths = withOwnCopies(home.value, draft.value).files.map(({ name }) =>
    sharedFile(resolve(folderOf(home.value, revision.value), name)),
  );
  const edited = revision.value.source_folder
    ? editedFiles.value.filter((file) => paths.includes(file))
    : [];
  void askName({
    title: "Copy revision",
    label: "Name",
    initial: `${stem}-${number}`,
    action: "Copy",
    option:
      edited.length > 0
        ? "Move the unsaved edits into the copy, and leave the original files as they are saved"
        : undefined,
    accept(name, movesEdits) {
      requireFree(name);
      const original = draft.value;
      const copied = { ...withOwnCopies(home.value, original), name, folder: undefined };
      const saved = { ...original.saved, isNew: true, sent: undefined };
      const copy = {
        ...original,
        id: newDraftId(),
        revision: copied,
        saved,
        storedResult: undefined,
      };
      batch(() => {
        editProject({ drafts: [...drafts.value, copy], currentId: copy.id });
        if (movesEdits)
          discardEdits(
            edited
              .flatMap(({ path }) => sharedFile(path) ?? [])
              .filter((file) => file.base !== undefined),
          );
      });
    },
  });
}

export function renameRevision(): void {
  void askName({
    title: "Rename revision",
    label: "Name",
    initial: revision.value.name,
    action: "Rename",
    accept(name) {
      if (name !== revision.value.name) requireFree(name);
      editRevision({ name });
    },
  });
}

export async function deleteRevision(): Promise<void> {
  const { id, saved } = draft.value;
  const { name, source_folder: inPlace } = revision.value;
  const message = inPlace
    ? `“${name}” leaves the project at the next save. Its sources stay where they are.`
    : `“${name}” and its sources leave the project at the next save.`;
  if (await confirm("Delete revision?", message, "Delete")) {
    const removed = [...(project.value?.removed ?? []), ...(saved.isNew ? [] : [saved.stored])];
    editProject({ drafts: drafts.value.filter((each) => each.id !== id), removed });
  }
}
