// The routes of the server that serves this page.
import type { Revision } from "../model/project.ts";
import type { Result } from "../model/result.ts";
import type * as Json from "../model/types.ts";
import { withoutPicture } from "../profile/model.ts";
import { call, callForBytes } from "./connection.ts";

/** The unsaved text of a source in place. */
export interface EditedText {
  path: string;
  text: string;
  form?: string;
}

/** All that an analysis is made from, besides the disk. */
export interface Inputs {
  home: Json.Home;
  revision: Revision;
  texts: EditedText[];
  /** Its sources are taken from this commit. */
  commit?: string;
}

export interface Search {
  id: string;
  /** Text that is no number is sent as it is, for the server to refuse. */
  max_error?: number | string;
  vary: string[];
  headers: boolean;
}

/** One of an event's pictures, with no side longer than `side`. */
export interface PictureView {
  event: number;
  picture: number;
  side: number;
  layer?: number;
  /** Only the pixels that the draw writes are to be opaque. */
  marks?: boolean;
}

/** What a project was opened from. */
export type Origin =
  { path: string } | { row: string; entry?: string; stage?: string; permutation?: string };

const query = (fields: Record<string, string>) => new URLSearchParams(fields).toString();

function bodyOf({ home, revision, ...rest }: Inputs, ...others: Revision[]) {
  const revisions = [revision, ...others].map(({ folder }) => ({ folder }));
  return { ...rest, project: { ...home, revisions }, revision: withoutPicture(revision) };
}

/** Without what a verdict does not need. */
function forVerdict(estimate: Json.Estimate): Json.Estimate {
  return { ...estimate, lines: [], functions: [], assumptions: [] };
}

export const server = {
  session: () => call<Json.Session>("session"),
  open: (origin: Origin) => call<Json.OpenReply>("open", origin),
  template: (name: string) => call<Json.Project>(`template?${query({ name })}`),
  stage: (stage: string, language: string) =>
    call<Json.StageReply>(`stage?${query({ stage, language })}`),
  /** The files whose paths are `known` come without their texts. */
  analyze: (inputs: Inputs, known: string[]) =>
    call<Result & { files?: Json.LinkedFile[] }>("analyze", { ...bodyOf(inputs), known }),
  profile: (
    inputs: Inputs,
    baseline: Revision | undefined,
    counters: string[],
    stop: AbortSignal,
  ) =>
    call<Json.Run>(
      "profile",
      { ...bodyOf(inputs, baseline ?? inputs.revision), baseline, counters },
      stop,
    ),
  outputs: (old: Inputs, now: Inputs, stop: AbortSignal) =>
    call<Json.OutputsReply>("outputs", { old: bodyOf(old), new: bodyOf(now) }, stop),
  pixels: (run: number, output: number, slice: number, stop: AbortSignal) =>
    callForBytes("pixels", { run, output, slice }, stop),
  tune: (inputs: Inputs, search: Search) =>
    call<Json.Tuning>("tune", { ...bodyOf(inputs), ...search }),
  /** With `stop`, that search ends with the best that it has. */
  tuning: (id: string, stop: boolean) => call<Json.SearchProgress>("tuning", { id, stop }),
  diff: (before: Result, after: Result) => call<Json.Diff>("diff", { old: before, new: after }),
  verdicts: (pairs: { old: Json.Estimate; now: Json.Estimate }[]) =>
    call<Json.VerdictsReply>("verdicts", {
      pairs: pairs.map(({ old, now }) => ({ old: forVerdict(old), new: forVerdict(now) })),
    }),
  save: (project: Json.Project, folder?: string) => call<Json.Home>("save", { project, folder }),
  capture: () => call<Json.Capture>("capture"),
  pipeline: (index: number) => call<Json.PipelineReply>(`pipeline?index=${index}`),
  event: (event: number) => call<Json.PipelineReply>("event", { event }),
  pictures: (event: number, stop: AbortSignal) =>
    call<Json.PicturesReply>("pictures", { event }, stop),
  picture: (view: PictureView, stop: AbortSignal) => callForBytes("picture", view, stop),
  /** With no targets, on those of the launch. */
  frame: (event: number, targets: string[]) =>
    call<Json.FrameEstimate>("frame", { event, targets }),
  changes: ({ version = "" }: Json.Home) =>
    call<Json.ChangesReply>(`changes?${query({ version })}`),
  reload: ({ version = "" }: Json.Home) => call<Json.Project>(`reload?${query({ version })}`, {}),
  list: () => call<Json.ListReply>("files"),
  read: (paths: string[]) => call<Json.FilesReply>("read", { paths }),
  write: (files: (EditedText & { base?: string })[]) => call<Json.FilesReply>("write", { files }),
  watch: (files: Json.StampedFile[]) => call<Json.StampsReply>("watch", { files }),
  tree: (known: string) => call<Json.TreeReply>(`tree?${query({ known })}`),
  rows: (rows: string[], texts: EditedText[]) => call<Json.MeasuredRows>("rows", { rows, texts }),
  commits: (folder: string, name: string, count = 1) =>
    call<Json.CommitsReply>("commits", { folder, name, count }),
  drafts: () => call<Json.DraftsReply>("drafts"),
  keepDrafts: (drafts: Json.KeptDraft[]) => call<unknown>("drafts", { drafts }),
};
