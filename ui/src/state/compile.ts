// Decides when to compile, and keeps answers in the order of their questions.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { same } from "../model/merge.ts";
import type { OfferedTarget } from "../model/types.ts";
import { connected } from "./connection.ts";
import { editedFiles, sharedFiles } from "./files.ts";
import { analyze, keyOf, type Outcome, type Subject } from "./outcome.ts";
import { preference } from "./preferences.ts";
import { changeDraft, draft, isCompiled, revision, session, subjectOf } from "./project.ts";
import { withOutcome, type Draft } from "./project.ts";

/** Milliseconds without a key that count as a pause. Keys during a compile are gathered too. */
const typingPause = 10;

interface Request {
  draftId: number;
  subject: Subject;
  /** Equal for requests that are of the same texts. */
  mark: unknown[];
  done: Promise<void>;
}

export const compileAsYouType = preference("as-you-type", true);
/** An edit is compiled without being asked for. */
export const compilesByItself = computed(() => compileAsYouType.value && connected.value);
const requests = signal<Request[]>([]);
const ownRequests = computed(() =>
  requests.value.filter((each) => each.draftId === draft.value.id),
);
const answeredTargets = signal<string[]>([]);

export const compiling = computed(() => ownRequests.value.length > 0);

export function isReady(target: OfferedTarget): boolean {
  const siblings = session.value?.targets.filter((each) => each.vendor === target.vendor) ?? [];
  return target.ready || siblings.some((each) => answeredTargets.value.includes(each.name));
}

export function isAmong(target: OfferedTarget, names: string[]): boolean {
  return names.some((name) => name === target.name || target.aliases.includes(name));
}

/** The vendors whose drivers the running compile has to build first. */
export const driversBeingBuilt = computed(() => {
  const names = ownRequests.value.flatMap((each) => each.subject.revision.targets);
  const targets = session.value?.targets.filter((each) => isAmong(each, names) && !isReady(each));
  return [...new Set(targets?.map((each) => each.vendor))];
});

let lastSerial = 0;
const answeredSerials = new Map<number, number>();

/** Compiles a draft as it is now. Resolves when the answer is in, whatever it says. */
export function compile(compiled: Draft): Promise<void> {
  const { id } = compiled;
  const subject = subjectOf(compiled);
  const mark = [keyOf(subject), ...[...sharedFiles.peek().values()].map((each) => each.text)];
  const newest = requests.peek().findLast((each) => each.draftId === id);
  if (newest && same(newest.mark, mark)) return newest.done;

  const serial = ++lastSerial;
  const accept = (outcome: Outcome | undefined) => {
    requests.value = requests.value.filter((each) => each !== request);
    if (!outcome || serial < (answeredSerials.get(id) ?? 0)) return;
    answeredSerials.set(id, serial);
    const targets = outcome.result.results.map((each) => each.target);
    answeredTargets.value = [...new Set([...answeredTargets.value, ...targets])];
    changeDraft(id, (old) => withOutcome(old, outcome));
  };
  const done = analyze(subject).then((outcome) => batch(() => accept(outcome)));
  const request: Request = { draftId: id, subject, mark, done };
  requests.value = [...requests.peek(), request];
  return done;
}

export async function compileIfStale(compiled: Draft): Promise<void> {
  if (!isCompiled(compiled)) await compile(compiled);
}

let editedAt = -Infinity;

export const millisecondsSinceEdit = () => performance.now() - editedAt;

/** Compiles the current revision when it is first shown, and after each pause in its editing. */
export function startCompiling(): void {
  const currentId = computed(() => draft.value.id);
  const visited = new Set([0]);
  effect(() => {
    if (visited.has(currentId.value)) return;
    visited.add(currentId.value);
    // A stored result may be of other compilers, and this also warms the workers.
    untracked(() => void compile(draft.value));
  });

  // Waiting for a compile for the same targets keeps a fast typist from queueing many.
  const due = computed(() => {
    const targets = draft.value.revision.targets.join();
    const busy = ownRequests.value.some((each) => each.subject.revision.targets.join() === targets);
    const wanted = compilesByItself.value && !isCompiled(draft.value);
    return wanted && !busy && currentId.value !== 0
      ? (draft.value.latest ?? currentId.value)
      : undefined;
  });
  effect(() => {
    void [revision.value, editedFiles.value.length > 0 && sharedFiles.value];
    editedAt = performance.now();
  });
  effect(() => {
    if (!due.value) return undefined;
    let timer = setTimeout(function afterPause() {
      const rest = editedAt + typingPause - performance.now();
      if (rest > 1) timer = setTimeout(afterPause, rest);
      else void compile(draft.peek());
    });
    return () => clearTimeout(timer);
  });
}
