// Saves all that is edited, after merging in what has changed on disk.
import { batch, signal } from "@preact/signals";
import { resolve } from "../model/paths.ts";
import { sameRevision, type Revision } from "../model/project.ts";
import type { Project } from "../model/types.ts";
import { compileAsYouType, compileIfStale } from "./compile.ts";
import { ifRefused, Refusal } from "./connection.ts";
import { conflicts, inTurn, pullProject } from "./disk.ts";
import { discardEdits, editedFiles, writeFiles } from "./files.ts";
import { attempt, notice } from "./notices.ts";
import { identityOf, showProject } from "./opening.ts";
import { folderOf } from "./outcome.ts";
import {
  changeProject,
  currentOf,
  isCompiled,
  isProjectEdited,
  project,
  projects,
  projectWith,
} from "./project.ts";
import { revisionToSave, type Draft, type OpenProject } from "./project.ts";
import { readingOf, withReading } from "./reading.ts";
import { pause } from "./repeat.ts";
import { withOwnCopies } from "./revisions.ts";
import { server } from "./server.ts";
import { stage } from "./view.ts";

/** Milliseconds that a save waits for results that are still being made. */
const resultTimeout = 1500;
const mostAttempts = 5;

/** How many saves are under way. */
export const saves = signal(0);
export const resolving = signal(false);

async function whileSaving(task: () => Promise<void>): Promise<void> {
  saves.value++;
  await inTurn(task).finally(() => saves.value--);
}

async function awaitResults(open: OpenProject): Promise<void> {
  if (!compileAsYouType.peek()) return;
  await Promise.race([Promise.all(open.drafts.map(compileIfStale)), pause(resultTimeout)]);
}

function projectToSave(open: OpenProject, stored: Revision[]): Project {
  const revisions = open.drafts.map((each, index) => {
    const revision = stored[index] ?? each.revision;
    // A result for the options of the launch is not that of the project.
    const fits =
      isCompiled(each) &&
      sameRevision(
        { ...revision, files: [], source_folder: "" },
        { ...each.revision, files: [], source_folder: "" },
      );
    return { ...revision, result: fits ? each.latest?.result : each.storedResult };
  });
  return { ...open.home, current: currentOf(open).revision.name, revisions };
}

function changeDrafts(open: OpenProject, change: (now: Draft, index: number) => Draft): void {
  changeProject(open.identity, ({ drafts }) => ({
    drafts: drafts.map((each) => {
      const index = open.drafts.findIndex(({ id }) => id === each.id);
      return index < 0 ? each : change(each, index);
    }),
  }));
}

async function writeProject(open: OpenProject): Promise<void> {
  const stored = open.drafts.map(revisionToSave);
  const whole = projectToSave(open, stored);
  changeDrafts(open, (now, index) => ({ ...now, saved: { ...now.saved, sent: stored[index] } }));
  const { folders = [], ...home } = await server.save(whole);
  batch(() => {
    changeDrafts(open, (now, index) => {
      const placed = (revision = now.revision) => ({ ...revision, folder: folders[index] });
      const saved = { stored: placed(stored[index]), shown: placed(open.drafts[index]?.revision) };
      return { ...now, revision: placed(), saved, storedResult: whole.revisions[index]?.result };
    });
    changeProject(open.identity, ({ removed }) => ({
      home,
      removed: removed.filter((each) => !open.removed.includes(each)),
    }));
  });
}

async function saveProject(wanted: OpenProject): Promise<void> {
  await awaitResults(wanted);
  for (let attempts = 1; ; attempts++) {
    // One that cannot be read, as for want of a file, may be whole again after this save.
    let unreadable: Refusal | undefined;
    await pullProject(projectWith(wanted.identity) ?? wanted).catch(
      ifRefused((refusal) => (unreadable = refusal)),
    );
    const open = projectWith(wanted.identity);
    if (!open || open.theirs) return;
    try {
      return await writeProject(open);
    } catch (error) {
      const hasChanged = error instanceof Refusal && error.status === 409;
      if (unreadable) throw unreadable;
      if (!hasChanged || attempts === mostAttempts) throw error;
    }
  }
}

/** The edits of sources in place are saved too: there, or else only in their copies. */
export function saveAsProject(folder: string, inPlace: boolean): Promise<void> {
  return whileSaving(async () => {
    const wanted = project.peek();
    if (!wanted) return;
    await awaitResults(wanted);
    const open = projectWith(wanted.identity) ?? wanted;
    const stored = open.drafts.map((each) =>
      inPlace || !each.revision.source_folder ? each.revision : withOwnCopies(open.home, each),
    );
    const home = await server.save(projectToSave(open, stored), folder);
    const copied = (path: string, text: string) =>
      open.drafts.some(({ revision }, index) =>
        stored[index]?.files.some(
          (file) =>
            revision.source_folder &&
            file.text === text &&
            resolve(folderOf(open.home, revision), file.name) === path,
        ),
      );
    const disk = await readingOf({ project: await server.reload(home) });
    const identity = identityOf(disk);
    batch(() => {
      discardEdits(editedFiles.peek().filter(({ path, text }) => copied(path, text)));
      // Its paths now start at another folder, which the merge takes in.
      changeDrafts(open, (now, index) => {
        const shown = stored[index] ?? now.revision;
        const revision = shown.source_folder === now.revision.source_folder ? now.revision : shown;
        return { ...now, revision, saved: { stored: shown, shown, isNew: true } };
      });
      changeProject(open.identity, (now) => ({
        ...withReading({ ...now, removed: [] }, disk),
        identity,
        origin: { path: home.folder },
      }));
      showProject(identity, stage.peek()?.stage);
      notice.value = undefined;
    });
    if (inPlace) await writeFiles();
  });
}

/** `askForFolder` is for work that has no place on disk yet. */
export function save(askForFolder: () => void): void {
  attempt("save", async () => {
    const open = project.peek();
    const needsFolder =
      open?.home.kind === "new" || (open?.home.kind === "files" && open.drafts.length > 1);
    await whileSaving(async () => {
      notice.value = undefined;
      await writeFiles();
      for (const each of projects.peek()) {
        const isWanted = each.identity === open?.identity || isProjectEdited(each);
        if (each.home.kind === "project" && isWanted) await saveProject(each);
      }
    });
    if (conflicts.peek().length > 0) {
      resolving.value = true;
    } else if (needsFolder) {
      askForFolder();
    } else if (open?.home.kind === "files" && isProjectEdited(open)) {
      notice.value = {
        severity: "note",
        message: "The sources are saved. Options and pipeline state are kept only in a project.",
        actions: [{ label: "Save as project…", run: askForFolder }],
      };
    }
  });
}
