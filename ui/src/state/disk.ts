// Takes in what changes on disk, merged with the page's edits. Neither side is dropped unasked.
import { batch, computed, signal } from "@preact/signals";
import type { Choice } from "../model/merge.ts";
import { ifRefused, restarts } from "./connection.ts";
import { discardEdits, editedFiles, mergeWithDisk, pullFiles } from "./files.ts";
import { putFile, sharedFiles, withDiskText } from "./files.ts";
import { attempt, notice } from "./notices.ts";
import { filesOf, identityOf, mayDiscard } from "./opening.ts";
import { changeProject, isProjectEdited, project, projects, projectWith } from "./project.ts";
import type { OpenProject, Reading } from "./project.ts";
import { mergeWithReading, readingOf, withReading } from "./reading.ts";
import { queue, repeat } from "./repeat.ts";
import { server } from "./server.ts";

const pollInterval = 1000;

/** An answer from before a save must not be taken in after it. */
export const inTurn = queue();

export const unsaved = computed(
  () => editedFiles.value.length > 0 || projects.value.some(isProjectEdited),
);

export const conflicts = computed(() => [
  ...[...sharedFiles.value.values()].flatMap((file) =>
    file.theirs === undefined ? [] : mergeWithDisk(file, file.theirs).conflicts,
  ),
  ...projects.value.flatMap((open) =>
    open.theirs ? mergeWithReading(open, open.theirs).conflicts : [],
  ),
]);

/** Why what is on disk could not be loaded. */
export const reloadFailure = signal("");

/** Merges whatever the choices leave without a conflict. */
export function resolveConflicts(choices: Map<string, Choice>): void {
  batch(() => {
    for (const file of sharedFiles.peek().values()) {
      if (file.theirs !== undefined) putFile(withDiskText(file, file.theirs, choices));
    }
    for (const { identity, theirs } of projects.peek()) {
      if (theirs) changeProject(identity, (open) => withReading(open, theirs, choices));
    }
  });
}

function take({ identity }: OpenProject, disk: Reading): void {
  changeProject(identity, (open) => {
    const merged = withReading(open, disk);
    const wasNew = (id: number) => open.drafts.find((each) => each.id === id)?.saved.isNew;
    const unDeleted = open.removed.filter(
      (old) =>
        !merged.removed.includes(old) &&
        merged.drafts.some(({ revision }) => revision.folder === old.folder),
    );
    const messages = [
      ...unDeleted.map(
        ({ name }) =>
          `The revision “${name}” is back, since it changed on disk after you deleted it.`,
      ),
      ...merged.drafts
        .filter(({ id, saved }) => saved.isNew && !wasNew(id))
        .map(
          ({ revision }) =>
            `The revision “${revision.name}” is gone from the disk. It has your edits, so a save makes it again.`,
        ),
    ];
    if (messages.length > 0) notice.value = { severity: "warning", message: messages.join("\n") };
    return merged;
  });
}

export async function pullProject(open: OpenProject): Promise<void> {
  if (open.home.kind !== "project") return;
  const { home, hasOptions } = open.theirs ?? { home: open.home, hasOptions: false };
  // A server that was started since knows no earlier version.
  const changed = await server.changes(home).then(
    (reply) => reply.changed.length > 0,
    ifRefused(() => undefined),
  );
  if (changed === undefined || (changed && hasOptions)) {
    take(open, await readingOf(await server.open({ path: home.folder }), hasOptions));
  } else if (changed) {
    take(open, await readingOf({ project: await server.reload(home) }, false));
  } else if (open.theirs && mergeWithReading(open, open.theirs).conflicts.length === 0) {
    take(open, open.theirs);
  }
}

/** A restart is the way to give other options, such as one more `-I`. */
async function takeNewOptions(open: OpenProject): Promise<void> {
  const origin = open.home.kind === "project" ? { path: open.home.folder } : open.origin;
  if (!origin || open.home.kind === "new") return;
  const disk = await readingOf(
    await (origin === "launch" ? server.session() : server.open(origin)),
  );
  if (identityOf(disk, open.title) === open.identity) take(open, disk);
}

export function watchDisk(): void {
  let seenRestarts = 0;
  const poll = async () => {
    await pullFiles();
    const [now, failures] = [restarts.peek(), [] as string[]];
    for (const { identity } of projects.peek()) {
      const open = projectWith(identity);
      if (!open) continue;
      await (now === seenRestarts ? pullProject(open) : takeNewOptions(open)).catch(
        ifRefused((refusal) => failures.push(refusal.message)),
      );
    }
    seenRestarts = now;
    reloadFailure.value = failures.join("\n");
  };
  // What failed for want of the server can now be tried again.
  restarts.subscribe(() => notice.peek()?.severity === "error" && (notice.value = undefined));
  repeat(pollInterval, () => inTurn(poll));
}

async function pullProjects(): Promise<void> {
  for (const open of projects.peek()) await pullProject(open);
}

function withoutEdits(open: OpenProject): OpenProject {
  const kept = open.drafts.filter(({ saved }) => !saved.isNew);
  // If all were deleted, a copy still knows its original.
  const drafts = (kept.length > 0 ? kept : open.drafts.slice(0, 1)).map((each) => ({
    ...each,
    revision: each.saved.shown,
    saved: { ...each.saved, isNew: false },
  }));
  // A version that no server knows has the project read again, with what was deleted.
  const home = { ...open.home, version: "unknown" };
  return { ...open, home, drafts, removed: [], theirs: undefined };
}

/** Asks first. */
export async function discardSome(
  paths: string[],
  identities: string[],
  action = "Discard",
): Promise<void> {
  const files = () => editedFiles.peek().filter(({ path }) => paths.includes(path));
  const open = projects
    .peek()
    .filter((each) => identities.includes(each.identity) && isProjectEdited(each));
  if (!(await mayDiscard(open, files(), action))) return;
  batch(() => {
    discardEdits(files());
    for (const { identity } of open) changeProject(identity, withoutEdits);
  });
  await inTurn(pullProjects);
}

export function revert(): void {
  const open = project.peek();
  const paths = open ? filesOf(open).map(({ path }) => path) : [];
  attempt("reload", () => discardSome(paths, [open?.identity ?? ""], "Discard and reload"));
}
