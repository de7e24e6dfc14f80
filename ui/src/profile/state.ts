// Runs the current revision on the server's device, and keeps the measurement with it.
import { batch, computed, signal } from "@preact/signals";
import { compile } from "../state/compile.ts";
import { diagnosticsOf } from "../state/failure.ts";
import { changeDraft, draft, drafts, readOnly, revision } from "../state/project.ts";
import { server } from "../state/server.ts";
import { result, showPanel } from "../state/view.ts";
import type { Diagnostic, Measurement, Run } from "../model/types.ts";

export const profiling = signal(false);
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

/** The code in view is weighed by the counts. If not, it has changed since they were taken. */
export const countsApply = computed(() => result.value?.profile !== undefined);

function setMeasurement(id: number, value: Measurement | undefined): void {
  changeDraft(id, (old) => ({ ...old, revision: { ...old.revision, measurement: value } }));
  const changed = drafts.peek().find((each) => each.id === id);
  if (changed) void compile(changed);
}

export async function runProfile(): Promise<void> {
  if (profiling.value) return;
  const { id, revision: inputs } = draft.value;
  batch(() => {
    profiling.value = true;
    lastRun.value = undefined;
    showPanel("code", "profile");
  });
  const answer = await server
    .profile(inputs, baseline.value?.revision, counterNames.value)
    .catch((error: unknown): Run => ({ diagnostics: diagnosticsOf(error) }));
  batch(() => {
    profiling.value = false;
    lastRun.value = { draftId: id, diagnostics: answer.diagnostics };
    if (!answer.measurement) return;
    setMeasurement(id, answer.measurement);
    showPanel("findings", "hot-spots");
  });
}

export function discardMeasurement(): void {
  batch(() => {
    lastRun.value = undefined;
    setMeasurement(draft.value.id, undefined);
  });
}
