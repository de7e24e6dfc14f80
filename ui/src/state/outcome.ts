// A result, with just what it was made from, by which it is known to be stale.
import { resolve } from "../model/paths.ts";
import type { Revision } from "../model/project.ts";
import type { Result } from "../model/result.ts";
import type { Home, IncludeLink } from "../model/types.ts";
import { withoutPicture } from "../profile/model.ts";
import { connected, restarts } from "./connection.ts";
import { diagnosticsOf } from "./failure.ts";
import { noteRealPath, realPath, sharedFile, sharedFiles, takeIfNew } from "./files.ts";
import { textOf, textsToSend } from "./files.ts";
import { server } from "./server.ts";

/** A revision in one state of its sources. */
export interface Subject {
  home: Home;
  revision: Revision;
  state: "edited" | "saved";
  /** By path, texts that come before those of the state. */
  pinned?: ReadonlyMap<string, string>;
  commit?: string;
}

export interface CompiledFile {
  /** Only of a source in place. */
  path?: string;
  text: string | undefined;
  /** What the commit has in its place. */
  committed?: string;
  binary?: boolean;
  includes: readonly IncludeLink[];
}

export interface Outcome {
  result: Result;
  /** Of all but the sources in place; empty if that is not known. */
  key: string;
  /** By the names that the result has for them. */
  files: ReadonlyMap<string, CompiledFile>;
}

/** Where the names of a revision's files start. */
export function folderOf(home: Home, { source_folder, folder, name }: Revision): string {
  return resolve(home.folder, source_folder ?? (home.kind === "files" ? "." : (folder ?? name)));
}

/** The files that a revision's stages name, if they are sources in place. */
export function sourcesInPlace(home: Home, revision: Revision): { name: string; path: string }[] {
  const names = revision.source_folder ? revision.stages.flatMap((each) => each.files) : [];
  return names.map((name) => ({ name, path: resolve(folderOf(home, revision), name) }));
}

const keys = new WeakMap<Revision, string>();

export function keyOf({ revision, commit = "" }: Subject): string {
  const unnamed = { name: "", folder: "" };
  const key = keys.get(revision) ?? JSON.stringify({ ...withoutPicture(revision), ...unnamed });
  keys.set(revision, key);
  return `${restarts.value} ${commit} ${key}`;
}

function textIn({ state, pinned }: Subject, path: string): string | undefined {
  return pinned?.get(realPath(path)) ?? textOf(sharedFile(path), state);
}

export function isOutcomeOf(outcome: Outcome | undefined, subject: Subject): boolean {
  if (outcome?.key !== keyOf(subject)) return false;
  return [...outcome.files.values()].every(
    ({ path, text }) => !path || text === textIn(subject, path),
  );
}

/** Those that the revision names itself. */
export function namedFiles(subject: Subject): Map<string, CompiledFile> {
  const { home, revision } = subject;
  return new Map<string, CompiledFile>([
    ...sourcesInPlace(home, revision).map(({ name, path: given }) => {
      const path = realPath(given);
      return [
        name,
        { path, text: textIn(subject, path), binary: sharedFile(path)?.binary, includes: [] },
      ] as const;
    }),
    ...revision.files.map(
      ({ name, text, binary }) => [name, { text, binary, includes: [] }] as const,
    ),
  ]);
}

export function inputsOf(subject: Subject) {
  const { home, revision, state, pinned, commit } = subject;
  const older = [...(pinned ?? [])].map(([path, text]) => ({ path, text }));
  const texts = textsToSend(state).filter(({ path }) => !pinned?.has(path));
  return { home, revision, commit, texts: [...texts, ...older] };
}

function failure(error: unknown): Result {
  const nothing = { assumptions: [], results: [], mean_shares: [], state: {}, inferred: [] };
  return { schema: 1, diagnostics: diagnosticsOf(error), ...nothing };
}

/** Gives nothing if the server does not answer. */
export async function analyze(subject: Subject): Promise<Outcome | undefined> {
  const key = keyOf(subject);
  const files = namedFiles(subject);
  const known = new Map(
    [...sharedFiles.peek().keys()].map((path) => [path, textIn(subject, path)]),
  );
  const answer = await server
    .analyze(inputsOf(subject), [...known.keys()])
    .catch((error: unknown) => (connected.peek() ? { ...failure(error), files: [] } : undefined));
  if (!answer) return undefined;
  const { files: linked = [], ...result } = answer;
  for (const { name, path, includes, disk, committed } of linked) {
    const own = files.get(name);
    if (own && !own.path) {
      files.set(name, { ...own, includes, committed });
      continue;
    }
    noteRealPath(resolve(folderOf(subject.home, subject.revision), name), path);
    if (disk) takeIfNew(disk);
    const text = known.has(path) || !disk?.stamp ? known.get(path) : disk.text;
    files.set(name, { path, text, includes, committed, binary: sharedFile(path)?.binary });
  }
  return { result, key, files };
}
