// What the change of an edit is stated against: the saved text, a pin, or a commit.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { executableKey } from "../model/lookup.ts";
import { same } from "../model/merge.ts";
import type { Revision } from "../model/project.ts";
import type { CommitTitle, TimeChange } from "../model/types.ts";
import { compilesByItself, compiling } from "./compile.ts";
import { connected, ifRefused, messageOf } from "./connection.ts";
import { sharedFiles, textOf } from "./files.ts";
import { analyze, folderOf, isOutcomeOf, type Subject } from "./outcome.ts";
import {
  changeDraft,
  draft,
  home,
  isCompiled,
  projectOf,
  projects,
  revision,
  subjectOf,
  type Draft,
} from "./project.ts";
import { repeat } from "./repeat.ts";
import { server } from "./server.ts";
import { shader, stale, target } from "./view.ts";

/** What the user calls the commit, if the baseline is one. */
export const commitName = signal<string | undefined>(undefined);
const found = signal<{ name: string; folder: string; commit: CommitTitle | string } | undefined>(
  undefined,
);
export const sourceFolder = computed(() => folderOf(home.value, revision.value));

/** The commit, or why there is none. */
const commit = computed(() => {
  const { name, folder, commit } = found.value ?? {};
  return name === commitName.value && folder === sourceFolder.value ? commit : undefined;
});

export const commitLabel = (name: string, { hash }: CommitTitle) =>
  hash.startsWith(name) ? `commit ${hash.slice(0, 7)}` : `${name} (${hash.slice(0, 7)})`;

/** The older settings, on the cards and the workload of now, so that the times compare. */
function likeForLike(older: Revision, { revision: now, shown }: Draft): Revision {
  const { targets, workload, trips } = now;
  const measurement = shown?.result.profile ? now.measurement : undefined;
  return { ...older, targets, workload, trips, measurement };
}

export function savedSubject(own: Draft, hash?: string): Subject {
  const revision = likeForLike(own.saved.shown, own);
  return { ...subjectOf(own), revision, state: "saved", commit: hash };
}

export function pinnedSubject(own: Draft): Subject | undefined {
  if (!own.pin) return undefined;
  const revision = likeForLike(own.pin.revision, own);
  return { ...subjectOf(own), revision, state: "saved", pinned: own.pin.texts };
}

const subject = computed(() => {
  const own = draft.value;
  if (own.pin || commitName.value === undefined) return pinnedSubject(own) ?? savedSubject(own);
  return typeof commit.value === "object" ? savedSubject(own, commit.value.hash) : undefined;
});

/** As it reads after "against". */
export const baselineLabel = computed(() => {
  const name = commitName.value;
  if (draft.value.pin) return "the pinned text";
  if (name !== undefined)
    return typeof commit.value === "object" ? commitLabel(name, commit.value) : name;
  return home.value.kind === "new" ? "the first text" : "the saved text";
});

const reference = computed(() => {
  const { reference, latest, shown } = draft.value;
  const wanted = subject.value;
  return wanted && [shown, latest, reference].find((each) => isOutcomeOf(each, wanted));
});

/** The figures in view may be older than the baseline's, and no compile is about to replace them. */
const isLeftStale = computed(
  () => stale.value && (isCompiled(draft.value) || !compilesByItself.value),
);

/** The executable in view, as the baseline has it. */
export const baselineShader = computed(() => {
  if (isLeftStale.value) return undefined;
  const key = shader.value && executableKey(shader.value);
  const shaders = reference.value?.result.results.find(
    (each) => each.gpu === target.value?.gpu,
  )?.shaders;
  const stages = shader.value?.stages.join();
  // An entry point may have been renamed, and a driver may choose another width.
  return (
    shaders?.find((each) => executableKey(each) === key) ??
    shaders?.find((each) => each.primary && shader.value?.primary && each.stages.join() === stages)
  );
});

/** Why there is nothing to compare with; empty while that is not known. */
export const baselineProblem = computed(() => {
  if (!draft.value.pin && typeof commit.value === "string") return commit.value;
  if (isLeftStale.value) return "the text in view has no result";
  if (!reference.value || !shader.value) return "";
  const error = reference.value.result.diagnostics.find((each) => each.severity === "error");
  if (!baselineShader.value) return error?.message ?? "it has no such executable";
  const isAlike = baselineShader.value.estimate.basis === shader.value.estimate.basis;
  return isAlike ? "" : "only one of the two has counts from a profile";
});

const pair = computed(() => {
  const [old, now] = [baselineShader.value?.estimate, shader.value?.estimate];
  return old && now && old !== now && old.basis === now.basis ? { old, now } : undefined;
});
const judged = signal<{ pair: typeof pair.value; change: TimeChange } | undefined>(undefined);

export const verdict = computed(() => {
  const { old, now } = judged.value?.pair ?? {};
  return old === pair.value?.old && now === pair.value?.now ? judged.value?.change : undefined;
});

export function compareWith(name: string | undefined): void {
  batch(() => {
    commitName.value = name;
    changeDraft(draft.peek().id, (old) => ({ ...old, pin: undefined }));
  });
}

export function pinBaseline(): void {
  const texts = [...sharedFiles.peek().values()].flatMap((file) => {
    const text = file.binary ? undefined : textOf(file, "edited");
    return text === undefined ? [] : [[file.path, text] as const];
  });
  changeDraft(draft.peek().id, (old) => ({
    ...old,
    pin: { revision: old.revision, texts: new Map(texts) },
  }));
}

/** A name such as HEAD moves with each commit. */
async function findCommit(): Promise<void> {
  const [name, folder] = [commitName.peek(), sourceFolder.peek()];
  if (name === undefined) return;
  const commit = await server
    .commits(folder, name)
    .then(({ commits }) => commits[0] ?? "", ifRefused(messageOf));
  const fresh = { name, folder, commit };
  if (!same(fresh, found.peek())) found.value = fresh;
}

/** The baseline outlasts a reload of the page, as far as the browser has room for it. */
function rememberBaseline(): void {
  const key = "shaderlens-baseline";
  type Kept = { commit?: string; pins: [string, Revision, [string, string][]][] };
  const named = () =>
    projects.value.flatMap(({ identity, drafts }) =>
      drafts.map((own) => ({ own, name: `${identity} ${own.revision.name}` })),
    );
  const kept = JSON.parse(sessionStorage.getItem(key) ?? '{"pins":[]}') as Kept;
  commitName.value = kept.commit;
  for (const [name, revision, texts] of kept.pins) {
    const id = named().find((each) => each.name === name)?.own.id ?? 0;
    changeDraft(id, (old) => ({ ...old, pin: { revision, texts: new Map(texts) } }));
  }
  let last: unknown[] = [];
  effect(() => {
    const pinned = named().flatMap(({ name, own: { pin } }) => (pin ? { name, pin } : []));
    const now = [commitName.value, ...pinned.flatMap(({ name, pin }) => [name, pin])];
    if (now.length === last.length && now.every((each, index) => each === last[index])) return;
    last = now;
    const pins = pinned.map(({ name, pin }) => [name, pin.revision, [...pin.texts]]);
    try {
      sessionStorage.setItem(key, JSON.stringify({ commit: commitName.value, pins }));
    } catch {
      sessionStorage.removeItem(key);
    }
  });
}

export function startBaseline(): void {
  rememberBaseline();
  const busy = signal(false);
  effect(() => {
    const { id, shown, reference: kept } = draft.value;
    const [wanted, known] = [subject.value, reference.value];
    // The next edit replaces the outcome that stands for the baseline now.
    if (known && known !== kept) changeDraft(id, (old) => ({ ...old, reference: known }));
    if (known || !wanted || !shown || busy.value || compiling.value || !connected.value) return;
    busy.value = true;
    void untracked(() => analyze(wanted)).then((reference) =>
      batch(() => {
        if (projectOf(id)) changeDraft(id, (old) => ({ ...old, reference }));
        busy.value = false;
      }),
    );
  });
  const [old, now] = [computed(() => pair.value?.old), computed(() => pair.value?.now)];
  effect(() => {
    if (!old.value || !now.value || !connected.value) return;
    const asked = { old: old.value, now: now.value };
    server.verdicts([asked]).then(
      ({ verdicts: [change] }) => {
        if (change && asked.now === now.peek() && asked.old === old.peek())
          judged.value = { pair: asked, change };
      },
      () => undefined,
    );
  });
  effect(() => {
    void [commitName.value, sourceFolder.value];
    findCommit().catch(() => undefined);
  });
  repeat(3000, findCommit);
}
