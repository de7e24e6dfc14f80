// Runs the current revision on the server's device, and keeps the measurement with it.
import { batch, computed, signal } from "@preact/signals";
import { same } from "../model/merge.ts";
import { baseName } from "../model/wording.ts";
import { compile } from "../state/compile.ts";
import { diagnosticsOf } from "../state/failure.ts";
import { showsCode, showPanel } from "../state/layout.ts";
import { inputsOf } from "../state/outcome.ts";
import { changeDraft, draft, drafts, readOnly, revision, subjectOf } from "../state/project.ts";
import { server } from "../state/server.ts";
import { result, stale } from "../state/view.ts";
import type { Diagnostic, Measurement, Run } from "../model/types.ts";

const run = signal<AbortController | undefined>(undefined);
export const profiling = computed(() => run.value !== undefined);
/** The draft to time in turns with the current one, by its id; 0 for none. */
export const baselineId = signal(0);
export const counterNames = signal<string[]>([]);

const lastRun = signal<{ draftId: number; diagnostics: Diagnostic[] } | undefined>(undefined);

/** What the last run said, if it was of the current revision. */
export const runDiagnostics = computed(() =>
  lastRun.value?.draftId === draft.value.id ? lastRun.value.diagnostics : [],
);

export const otherDrafts = computed(() => drafts.value.filter(({ id }) => id !== draft.value.id));
export const baseline = computed(() => otherDrafts.value.find(({ id }) => id === baselineId.value));

/** A report has its measurement in its result. */
export const measurement = computed((): Measurement | undefined => {
  const { profile, picture = "" } = result.value ?? {};
  return (
    revision.value.measurement ??
    (readOnly.value && profile ? { schema: 1, profile, picture } : undefined)
  );
});

/** Why the measurement is not of what is being edited; empty if it is, or if there is none. */
export const whyCountsAreStale = computed(() => {
  const { measurement: own, workload } = revision.value;
  if (!own) return "";
  if (result.value?.profile === undefined) {
    return "This was measured on other code or values, so the costs no longer use its counts.";
  }
  if (stale.value) return "This was measured before the last edit.";
  const { files, replay, ...measured } = own.workload ?? workload;
  const { files: now, replay: replayNow, ...wanted } = workload;
  const names = (paths = {}) => Object.values<string>(paths).map(baseName);
  const isSame = same(measured, wanted) && same(names(files), names(now)) && !replay === !replayNow;
  return isSame ? "" : "This was measured on another workload.";
});

function setMeasurement(id: number, value: Measurement | undefined): void {
  changeDraft(id, (old) => ({ ...old, revision: { ...old.revision, measurement: value } }));
  const changed = drafts.peek().find((each) => each.id === id);
  if (changed) void compile(changed);
}

export async function runProfile(): Promise<void> {
  if (profiling.value) return;
  const { id } = draft.value;
  const inputs = inputsOf(subjectOf(draft.value));
  const own = new AbortController();
  batch(() => {
    run.value = own;
    lastRun.value = undefined;
    showPanel("code", "profile");
  });
  const answer = await server
    .profile(inputs, baseline.value?.revision, counterNames.value, own.signal)
    .catch((error: unknown): Run => ({ diagnostics: diagnosticsOf(error) }));
  if (own.signal.aborted) return;
  batch(() => {
    run.value = undefined;
    lastRun.value = { draftId: id, diagnostics: answer.diagnostics };
    if (!answer.measurement) return;
    setMeasurement(id, answer.measurement);
    if (showsCode.peek()) showPanel("findings", "hot-spots");
  });
}

/** The server ends the run when its request is dropped. */
export function cancelProfile(): void {
  run.value?.abort();
  run.value = undefined;
}

export function discardMeasurement(): void {
  batch(() => {
    lastRun.value = undefined;
    setMeasurement(draft.value.id, undefined);
  });
}
