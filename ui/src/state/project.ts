// The projects and loose shaders that are open, and what has been compiled of them.
import { computed, signal } from "@preact/signals";
import { mergeRevision, sameRevision, type Revision } from "../model/project.ts";
import type { Home, Report, Session } from "../model/types.ts";
import { isOutcomeOf, type Outcome, type Subject } from "./outcome.ts";
import type { Origin } from "./server.ts";

/** A revision before the edits. */
export interface Saved {
  /** As the disk has it. */
  stored: Revision;
  /** The same with the options of the launch, which are no edits and are not saved. */
  shown: Revision;
  /** It is a copy of that, and not on disk itself. */
  isNew?: boolean;
  /** What a save may have written before the server was lost. */
  sent?: Revision;
}

export interface Draft {
  /** Stays the same through edits, renames and reloads. */
  id: number;
  revision: Revision;
  saved: Saved;
  storedResult?: Report;
  /** The newest answer, which may be a failure. */
  latest?: Outcome;
  /** The newest answer that has code. */
  shown?: Outcome;
  /** The answer for the baseline. */
  reference?: Outcome;
  pin?: { revision: Revision; texts: ReadonlyMap<string, string> };
}

/** A project as it was read. */
export interface Reading {
  home: Home;
  drafts: Draft[];
  currentId: number;
  /** Its drafts' `saved.shown` have the options of the launch. */
  hasOptions: boolean;
}

export interface OpenProject {
  /** The same in every page and launch that opens it. */
  identity: string;
  /** What it is called, if not by its folder or its first file. */
  title?: string;
  origin?: Origin | "launch";
  home: Home;
  drafts: Draft[];
  currentId: number;
  /** The revisions that were deleted since the last save. */
  removed: Revision[];
  /** What the disk has, while that conflicts with the edits. */
  theirs?: Reading;
}

/** What the server offers. A report has no server, and cannot be edited. */
export const session = signal<Session | undefined>(undefined);
export const readOnly = computed(() => session.value === undefined);

export const projects = signal<OpenProject[]>([]);
export const chosenProject = signal("");

export const blankRevision: Revision = {
  name: "",
  files: [],
  stages: [],
  targets: [],
  include_folders: [],
  defines: [],
  flags: [],
  constants: {},
  pins: {},
  trips: [],
  channels: {},
  relaxed_as_half: false,
  workload: {},
  state: {},
};
const blankDraft: Draft = {
  id: 0,
  revision: blankRevision,
  saved: { stored: blankRevision, shown: blankRevision },
};
const nowhere: Home = { folder: "", kind: "new" };

/** A tree or a capture starts with none, and then all that follows is blank. */
export const project = computed(
  () =>
    projects.value.find((each) => each.identity === chosenProject.value) ?? projects.value.at(-1),
);
export const home = computed(() => project.value?.home ?? nowhere);
export const drafts = computed(() => project.value?.drafts ?? []);

export function currentOf(open: OpenProject | undefined): Draft {
  return open?.drafts.find((each) => each.id === open.currentId) ?? open?.drafts[0] ?? blankDraft;
}

export const draft = computed(() => currentOf(project.value));
export const revision = computed(() => draft.value.revision);

export function projectWith(identity: string): OpenProject | undefined {
  return projects.peek().find((each) => each.identity === identity);
}

export function projectOf(id: number): OpenProject | undefined {
  return projects.value.find((open) => open.drafts.some((each) => each.id === id));
}

export function subjectOf({ id, revision }: Draft): Subject {
  return { home: projectOf(id)?.home ?? nowhere, revision, state: "edited" };
}

export function isCompiled(each: Draft): boolean {
  return isOutcomeOf(each.latest, subjectOf(each));
}

let lastId = 0;

export function newDraftId(): number {
  return ++lastId;
}

export function changeProject(
  identity: string,
  change: (old: OpenProject) => Partial<OpenProject>,
) {
  projects.value = projects
    .peek()
    .map((each) => (each.identity === identity ? { ...each, ...change(each) } : each));
}

export function editProject(fields: Partial<OpenProject>): void {
  changeProject(project.peek()?.identity ?? "", () => fields);
}

export function changeDraft(id: number, change: (old: Draft) => Draft): void {
  projects.value = projects.peek().map((open) => {
    if (!open.drafts.some((each) => each.id === id)) return open;
    return { ...open, drafts: open.drafts.map((each) => (each.id === id ? change(each) : each)) };
  });
}

export function editRevision(fields: Partial<Revision>): void {
  changeDraft(draft.peek().id, (old) => ({ ...old, revision: { ...old.revision, ...fields } }));
}

export function withOutcome(old: Draft, latest: Outcome): Draft {
  return latest.result.results.length === 0
    ? { ...old, latest }
    : { ...old, latest, shown: latest };
}

/** With the edits, and without the options of the launch. */
export function revisionToSave({ revision, saved: { shown, stored } }: Draft): Revision {
  return shown === stored ? revision : mergeRevision(shown, revision, stored, () => "mine");
}

export function isDraftEdited({ revision, saved }: Draft, { kind }: Home): boolean {
  // Looking at a loose file on another card, with another tab or through a profile is not work that could be lost.
  const weighed = (each: Revision) => {
    const stages = each.stages.map((stage) => ({ ...stage, files: stage.files.slice(0, 1) }));
    return kind === "files" ? { ...each, targets: [], stages, measurement: undefined } : each;
  };
  return saved.isNew === true || !sameRevision(weighed(revision), weighed(saved.shown));
}

/** Apart from its sources in place. */
export function isProjectEdited(open: OpenProject): boolean {
  return open.removed.length > 0 || open.drafts.some((each) => isDraftEdited(each, open.home));
}
