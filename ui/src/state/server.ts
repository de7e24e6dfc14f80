// The calls of the server that serves this page.
import { signal } from "@preact/signals";
import type {
  Capture,
  ChangesReply,
  Diagnostic,
  Diff,
  Home,
  PipelineReply,
  Project,
  RefusalReply,
  Run,
  Session,
  StageReply,
} from "../model/types.ts";
import type { Revision } from "../model/project.ts";
import type { Result } from "../model/result.ts";
import { withoutPicture } from "../profile/model.ts";
import { placeName } from "../model/wording.ts";

/** False from a call that got no answer until the next one that does. */
export const connected = signal(true);

export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly diagnostics: Diagnostic[],
    /** After a conflict, the version from which a save replaces the files that it names. */
    readonly version?: string,
  ) {
    const lines = diagnostics.map((each) =>
      [placeName(each), each.message].filter(Boolean).join(": "),
    );
    super(lines.join("\n") || `the server answered ${status}`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const token = new URLSearchParams(location.search).get("token") ?? "";

async function call<Answer>(path: string, body?: unknown): Promise<Answer> {
  const request: RequestInit = {
    method: body === undefined ? "GET" : "POST",
    headers: { "X-Shaderlens-Token": token, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    cache: "no-store",
  };
  const response = await fetch(`/api/${path}`, request).catch(() => undefined);
  connected.value = response !== undefined;
  if (!response) throw new Error("the server does not answer");
  if (response.ok) return (await response.json()) as Answer;
  const refusal = (await response.json().catch(() => ({}))) as Partial<RefusalReply>;
  throw new Refusal(response.status, refusal.diagnostics ?? [], refusal.version);
}

const query = (fields: Record<string, string>) => new URLSearchParams(fields).toString();

export const server = {
  session: () => call<Session>("session"),
  template: (name: string) => call<Project>(`template?${query({ name })}`),
  stage: (stage: string, language: string) =>
    call<StageReply>(`stage?${query({ stage, language })}`),
  analyze: (revision: Revision) => call<Result>("analyze", { revision: withoutPicture(revision) }),
  profile: (revision: Revision, baseline: Revision | undefined, counters: string[]) =>
    call<Run>("profile", { revision, baseline, counters }),
  diff: (before: Result, after: Result) => call<Diff>("diff", { old: before, new: after }),
  save: (project: Project, folder?: string) => call<Home>("save", { project, folder }),
  capture: () => call<Capture>("capture"),
  pipeline: (index: number) => call<PipelineReply>(`pipeline?index=${index}`),
  changes: ({ version = "" }: Home) => call<ChangesReply>(`changes?${query({ version })}`),
  reload: ({ version = "" }: Home) => call<Project>(`reload?${query({ version })}`, {}),
};
