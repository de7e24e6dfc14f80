// Opens and closes projects and loose shaders.
import { batch, effect, signal } from "@preact/signals";
import type { OpenReply } from "../model/types.ts";
import { baseName } from "../model/wording.ts";
import { confirm } from "../widgets/dialog.tsx";
import { discardEdits, isEdited, sharedFile, type SharedFile } from "./files.ts";
import { attempt, notice } from "./notices.ts";
import { sourcesInPlace } from "./outcome.ts";
import { chosenProject, currentOf, isProjectEdited, projects, projectWith } from "./project.ts";
import type { OpenProject, Reading } from "./project.ts";
import { readingOf } from "./reading.ts";
import { server, type Origin } from "./server.ts";
import { comparing, showStage } from "./view.ts";

export function identityOf({ home, drafts }: Pick<Reading, "home" | "drafts">, title = ""): string {
  const stages = drafts[0]?.saved.stored.stages.map(({ files, entry }) => [files[0], entry]);
  return JSON.stringify([
    home.kind,
    home.folder,
    ...(home.kind === "project" ? [] : [title, stages]),
  ]);
}

export function titleOf(open: OpenProject): string {
  if (open.home.kind === "project") return baseName(open.home.folder);
  if (open.home.kind === "new") return open.title ?? "New project";
  const names = new Set(
    currentOf(open).revision.stages.map(({ files }) => baseName(files[0] ?? "")),
  );
  return [[...names].join(" + "), open.title].filter(Boolean).join(" ");
}

export function showProject(identity: string, stage = "fragment"): void {
  batch(() => {
    chosenProject.value = identity;
    comparing.value = false;
    showStage(stage);
  });
}

/** Adds it to those that are open, unless it is among them. Gives its identity. */
export async function addProject(reply: OpenReply, origin?: OpenProject["origin"], title?: string) {
  const reading = await readingOf(reply);
  const identity = identityOf(reading, title);
  if (!projectWith(identity)) {
    const { home, drafts, currentId } = reading;
    projects.value = [
      ...projects.peek(),
      { identity, title, origin, home, drafts, currentId, removed: [] },
    ];
  }
  return identity;
}

let lastWish = 0;
/** How many are being opened. */
export const openings = signal(0);

/** Of several that are asked for in a row, the last comes to the front. */
export async function openProject(origin: Origin, title?: string): Promise<void> {
  const wish = ++lastWish;
  openings.value++;
  const identity = await server
    .open(origin)
    .then((reply) => addProject(reply, origin, title))
    .finally(() => openings.value--);
  if (wish === lastWish) showProject(identity, "row" in origin ? origin.stage : undefined);
}

/** Opens what this tab had open before it was loaded again, and keeps that list from now on. */
export async function reopenProjects(): Promise<void> {
  const key = "shaderlens-open";
  type Kept = { open: { origin: Origin; title?: string }[]; chosen?: string };
  const kept = JSON.parse(sessionStorage.getItem(key) ?? '{"open":[]}') as Kept;
  for (const { origin, title } of kept.open) {
    // It may be gone.
    await server.open(origin).then(
      (reply) => addProject(reply, origin, title),
      () => undefined,
    );
  }
  chosenProject.value = kept.chosen ?? "";
  effect(() => {
    const open = projects.value.flatMap(({ origin, title }) =>
      typeof origin === "object" ? { origin, title } : [],
    );
    sessionStorage.setItem(key, JSON.stringify({ open, chosen: chosenProject.value }));
  });
}

export function newProject(template: string): void {
  attempt("make the project", async () => {
    const titles = projects.peek().map((each) => each.title);
    let title = "New project";
    for (let number = 2; titles.includes(title); number++) title = `New project ${number}`;
    showProject(await addProject({ project: await server.template(template) }, undefined, title));
    notice.value = undefined;
  });
}

/** Its sources in place, with all that they include. */
export function filesOf(open: OpenProject): SharedFile[] {
  const paths = open.drafts.flatMap(({ revision, latest }) => {
    const all = [...sourcesInPlace(open.home, revision), ...(latest?.files.values() ?? [])];
    return all.flatMap(({ path }) => path ?? []);
  });
  return [...new Set(paths.flatMap((path) => sharedFile(path) ?? []))];
}

export function hasEdits(open: OpenProject): boolean {
  return isProjectEdited(open) || filesOf(open).some(isEdited);
}

export function mayDiscard(
  edited: OpenProject[],
  files: SharedFile[],
  action: string,
): Promise<boolean> {
  const isOnlySettings = ({ home, drafts }: OpenProject) =>
    home.kind === "files" && drafts.length === 1;
  const names = [
    ...edited.map((open) => `${isOnlySettings(open) ? "The settings of " : ""}${titleOf(open)}`),
    ...files.map(({ path }) => baseName(path)),
  ];
  if (names.length === 0) return Promise.resolve(true);
  const message = `The edits since the last save will be lost:\n${names.join("\n")}`;
  return confirm("Discard unsaved work?", message, action);
}

/** The edits of a file that another open shader uses are kept. */
export async function closeProject(open: OpenProject): Promise<void> {
  const others = () => projects.peek().filter((each) => each.identity !== open.identity);
  const shared = others().flatMap(filesOf);
  const lost = filesOf(open).filter((file) => isEdited(file) && !shared.includes(file));
  if (!(await mayDiscard([open].filter(isProjectEdited), lost, "Discard and close"))) return;
  batch(() => {
    discardEdits(lost);
    projects.value = others();
  });
}
