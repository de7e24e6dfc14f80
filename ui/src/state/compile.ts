// Decides when to compile, and keeps answers in the order of their questions.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Revision } from "../model/project.ts";
import type { OfferedTarget } from "../model/types.ts";
import type { Result } from "../model/result.ts";
import { preference } from "./preferences.ts";
import { diagnosticsOf } from "./failure.ts";
import { changeDraft, draft, drafts, inputKey, isCompiled, session } from "./project.ts";
import { outcomeOf, withOutcome, type Draft } from "./project.ts";
import { connected, server } from "./server.ts";

/** Milliseconds without a key that count as a pause. Keys during a compile are gathered too. */
const typingPause = 10;

interface Request {
  draftId: number;
  inputs: Revision;
  done: Promise<void>;
}

export const compileAsYouType = preference("as-you-type", true);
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
  const names = ownRequests.value.flatMap((each) => each.inputs.targets);
  const targets = session.value?.targets.filter((each) => isAmong(each, names) && !isReady(each));
  return [...new Set(targets?.map((each) => each.vendor))];
});

function failure(error: unknown): Result {
  const nothing = { assumptions: [], results: [], mean_shares: [], state: {}, inferred: [] };
  return { schema: 1, diagnostics: diagnosticsOf(error), ...nothing };
}

let lastSerial = 0;
const answeredSerials = new Map<number, number>();

/** Compiles a draft as it is now. Resolves when the answer is in, whatever it says. */
export function compile({ id, revision: inputs }: Draft): Promise<void> {
  const key = inputKey(inputs);
  const newest = requests.peek().findLast((each) => each.draftId === id);
  if (newest && inputKey(newest.inputs) === key) return newest.done;

  const serial = ++lastSerial;
  const accept = (result: Result | undefined) => {
    requests.value = requests.value.filter((each) => each !== request);
    if (!result || serial < (answeredSerials.get(id) ?? 0)) return;
    answeredSerials.set(id, serial);
    const targets = result.results.map((each) => each.target);
    answeredTargets.value = [...new Set([...answeredTargets.value, ...targets])];
    changeDraft(id, (old) => withOutcome(old, outcomeOf(result, inputs)));
  };
  const done = server
    .analyze(inputs)
    .catch((error: unknown) => (connected.peek() ? failure(error) : undefined))
    .then((result) => batch(() => accept(result)));
  const request: Request = { draftId: id, inputs, done };
  requests.value = [...requests.peek(), request];
  return done;
}

export async function compileAllStale(): Promise<void> {
  const stale = drafts.peek().filter((each) => !isCompiled(each));
  await Promise.all(stale.map(compile));
}

/** Compiles the current revision when it is first shown, and after each pause in its editing. */
export function startCompiling(): void {
  const currentId = computed(() => draft.value.id);
  const visited = new Set<number>();
  effect(() => {
    if (visited.has(currentId.value)) return;
    visited.add(currentId.value);
    // A stored result may be of other compilers, and this also warms the workers.
    untracked(() => void compile(draft.value));
  });

  // Waiting for a compile for the same targets keeps a fast typist from queueing many.
  const due = computed(() => {
    const targets = draft.value.revision.targets.join();
    const busy = ownRequests.value.some((each) => each.inputs.targets.join() === targets);
    const wanted = compileAsYouType.value && connected.value && !isCompiled(draft.value);
    return wanted && !busy ? draft.value.revision : undefined;
  });
  const inputs = computed(() => draft.value.revision);
  let editedAt = 0;
  inputs.subscribe(() => (editedAt = performance.now()));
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
