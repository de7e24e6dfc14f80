// Keeps the page's project and the one on disk in step, and never loses either unasked.
import { batch, computed, signal } from "@preact/signals";
import type { Revision } from "../model/project.ts";
import type { Project } from "../model/types.ts";
import { askName, confirm } from "../widgets/dialog.tsx";
import { compileAllStale, compileAsYouType } from "./compile.ts";
import { attempt, notice } from "./notices.ts";
import { drafts, home, inputKey, openProject, projectToSave, revision } from "./project.ts";
import type { Draft } from "./project.ts";
import { messageOf, Refusal, server } from "./server.ts";

const pollInterval = 1000;
/** Milliseconds that a save waits for results that are still being made. */
const resultTimeout = 1500;

const saved = signal<Revision[]>([]);
const edited = computed(() => drafts.value.map((each) => each.revision));

/** Loose files have no place for settings, which therefore live only in the page. */
const sourcesOnly = computed(() => home.value.kind === "files" && drafts.value.length === 1);

const unsavedSources = computed(() => {
  const kept = saved.value[0]?.files ?? [];
  return revision.value.files.some(
    (file) => kept.find((each) => each.name === file.name)?.text !== file.text,
  );
});

export const unsaved = computed(() => {
  if (edited.value.length !== saved.value.length) return true;
  return saved.value.some((old, index) => {
    const now = edited.value[index] ?? old;
    // Looking at a loose file on another target is not work that could be lost.
    const compared = sourcesOnly.value ? { ...now, targets: old.targets } : now;
    return now.name !== old.name || inputKey(compared) !== inputKey(old);
  });
});

const reloadLosesEdits = computed(() => (sourcesOnly.value ? unsavedSources : unsaved).value);

/** Files that changed on disk while the page had edits of its own. */
export const conflicts = signal<string[]>([]);
/** Why what is on disk could not be loaded. */
export const reloadFailure = signal("");
export const saving = signal(false);

/** Counts loads and saves, so that a poll from before one is not believed. */
let generation = 0;

function markSaved(revisions: Revision[]): void {
  generation++;
  saved.value = revisions;
  conflicts.value = [];
  reloadFailure.value = "";
}

export function loadProject(project: Project, kept: Draft[] = []): void {
  batch(() => {
    openProject(project, kept);
    markSaved(edited.value);
  });
}

function takeFromDisk(project: Project): void {
  const [stored] = project.revisions;
  const [old] = drafts.value;
  const [baseline] = saved.value;
  if (!sourcesOnly.value || !stored || !old || !baseline) return loadProject(project, drafts.value);
  const merged = ({ files }: Revision) => [
    ...files.map((file) => stored.files.find((each) => each.name === file.name) ?? file),
    ...stored.files.filter((file) => !files.some((each) => each.name === file.name)),
  ];
  batch(() => {
    home.value = { ...home.value, version: project.version };
    drafts.value = [{ ...old, revision: { ...old.revision, files: merged(old.revision) } }];
    markSaved([{ ...baseline, files: merged(baseline) }]);
  });
}

async function poll(): Promise<void> {
  if (home.value.kind === "new" || saving.value) return;
  const asked = generation;
  const overtaken = () => asked !== generation || saving.value;
  const { changed } = await server.changes(home.value);
  if (overtaken()) return;
  if (changed.length === 0 || reloadLosesEdits.value) {
    if (changed.join() !== conflicts.value.join()) conflicts.value = changed;
    reloadFailure.value = "";
    return;
  }
  const project = await server.reload(home.value);
  if (overtaken()) return;
  // The user may have begun to type while that was under way.
  if (reloadLosesEdits.value) conflicts.value = changed;
  else takeFromDisk(project);
}

export function watchDisk(): void {
  const again = () => setTimeout(watchDisk, pollInterval);
  poll().then(again, (error: unknown) => {
    if (error instanceof Refusal) reloadFailure.value = messageOf(error);
    again();
  });
}

export function mayDiscard(action: string): Promise<boolean> {
  if (!unsaved.value) return Promise.resolve(true);
  return confirm("Discard unsaved work?", "The edits since the last save will be lost.", action);
}

export function reloadDiscardingEdits(): void {
  attempt("reload", async () => takeFromDisk(await server.reload(home.value)));
}

export function revert(): void {
  attempt("reload", async () => {
    if (await mayDiscard("Discard and reload"))
      loadProject(await server.reload(home.value), drafts.value);
  });
}

export function newProject(template: string): void {
  attempt("make the project", async () => {
    if (!(await mayDiscard("Discard"))) return;
    loadProject(await server.template(template));
    notice.value = undefined;
  });
}

function mayOverwrite(files: string[]): Promise<boolean> {
  const message = `These changed on disk since they were loaded:\n${files.join("\n")}`;
  return confirm("Overwrite changed files?", message, "Overwrite");
}

async function write(options: { folder?: string; version?: string }): Promise<void> {
  saving.value = true;
  try {
    if (compileAsYouType.value) {
      const timeout = new Promise((resolve) => setTimeout(resolve, resultTimeout));
      await Promise.race([compileAllStale(), timeout]);
    }
    const sent = edited.value;
    const { files } = revision.value;
    const version = options.version ?? home.value.version;
    const stored = await server.save({ ...projectToSave(), version }, options.folder);
    batch(() => {
      home.value = { ...home.value, ...stored };
      markSaved(stored.kind === "files" ? saved.value.map((old) => ({ ...old, files })) : sent);
      notice.value = undefined;
    });
  } finally {
    saving.value = false;
  }
}

/** An answer holds only for the changes that were shown, so later ones are asked about again. */
async function writeOrAsk(version?: string): Promise<boolean> {
  try {
    await write({ version });
    return true;
  } catch (error) {
    if (!(error instanceof Refusal) || error.status !== 409) throw error;
    const files = error.diagnostics.map((each) => each.file || each.message);
    return (await mayOverwrite(files)) && writeOrAsk(error.version);
  }
}

async function saveInPlace(): Promise<void> {
  if (!(await writeOrAsk())) return;
  if (home.value.kind === "files" && unsaved.value) {
    notice.value = {
      severity: "note",
      message: "The sources are saved. Options and pipeline state are kept only in a project.",
      actions: [{ label: "Save as project…", run: saveAsProject }],
    };
  }
}

export function saveAsProject(): void {
  void askName({
    title: "Save as project",
    label: "New folder",
    initial: "",
    action: "Save",
    accept: (folder) => write({ folder }),
  });
}

export function save(): void {
  if (saving.value) return;
  if (home.value.kind === "project" || sourcesOnly.value) attempt("save", saveInPlace);
  else saveAsProject();
}
