// Runs a search on the server, and keeps what it found with the revision that it was for.
import { batch, computed, signal } from "@preact/signals";
import type { Diagnostic, SearchProgress, Tuning } from "../model/types.ts";
import { diagnosticsOf } from "../state/failure.ts";
import { inputsOf } from "../state/outcome.ts";
import { draft, subjectOf } from "../state/project.ts";
import { pause } from "../state/repeat.ts";
import { server, type Inputs } from "../state/server.ts";

export interface Findings {
  /** What was searched. */
  inputs: Inputs;
  tuning?: Tuning;
  diagnostics: Diagnostic[];
}

export const maxError = signal("");
/** As `--vary` takes them, with spaces between. */
export const knobs = signal("");
export const editsHeaders = signal(false);

export const running = signal<(SearchProgress & { isStopping: boolean }) | undefined>(undefined);
const byDraft = signal<ReadonlyMap<number, Findings>>(new Map());
export const findings = computed(() => byDraft.value.get(draft.value.id));

async function followProgress(id: string, isOver: () => boolean): Promise<void> {
  while (!isOver()) {
    const progress = await server
      .tuning(id, running.peek()?.isStopping ?? false)
      .catch(() => undefined);
    const now = running.peek();
    if (progress && now && !isOver()) running.value = { ...now, ...progress };
    await pause(300);
  }
}

export async function startSearch(): Promise<void> {
  if (running.value) return;
  const own = draft.value;
  const inputs = inputsOf(subjectOf(own));
  const id = crypto.randomUUID();
  const limit = maxError.value.trim();
  let isOver = false;
  running.value = { share: 0, activity: "", isStopping: false };
  void followProgress(id, () => isOver);
  const found = await server
    .tune(inputs, {
      id,
      max_error: limit ? (Number.isFinite(Number(limit)) ? Number(limit) : limit) : undefined,
      vary: knobs.value
        .trim()
        .split(/\s+(?=\w+\s*=)/)
        .filter(Boolean),
      headers: editsHeaders.value,
    })
    .then(
      (tuning) => ({ tuning, diagnostics: tuning.diagnostics }),
      (error: unknown) => ({ diagnostics: diagnosticsOf(error) }),
    );
  isOver = true;
  batch(() => {
    running.value = undefined;
    byDraft.value = new Map(byDraft.peek()).set(own.id, { inputs, ...found });
  });
}

/** It ends with the best that it has. */
export function stopSearch(): void {
  running.value &&= { ...running.value, isStopping: true };
}
