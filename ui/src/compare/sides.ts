// What can be compared: each revision, and the current one as saved, as pinned or at a commit.
import { commitLabel, pinnedSubject, savedSubject, sourceFolder } from "../state/baseline.ts";
import { compileIfStale } from "../state/compile.ts";
import { analyze, isOutcomeOf, type Outcome, type Subject } from "../state/outcome.ts";
import { draft, drafts, subjectOf } from "../state/project.ts";
import { server } from "../state/server.ts";

/** The id of a draft, `saved`, `pinned`, or `git` and the name of a commit. */
export type Side = string;

export const commitSide = (name: string): Side => `git ${name}`;

const draftOf = (side: Side) => drafts.peek().find(({ id }) => String(id) === side);

export function labelOf(side: Side): string {
  const labels: Record<Side, string> = {
    saved: "the saved text",
    pinned: "the pinned text",
    other: "another commit…",
  };
  return draftOf(side)?.revision.name ?? labels[side] ?? side;
}

async function outcomeFor(subject: Subject): Promise<Outcome | undefined> {
  const { latest, reference } = draft.peek();
  return [latest, reference].find((each) => isOutcomeOf(each, subject)) ?? analyze(subject);
}

/** With how a message names it. */
export async function subjectOfSide(side: Side): Promise<{ subject: Subject; label: string }> {
  const own = draftOf(side);
  const label = `“${labelOf(side)}”`;
  if (own) return { subject: subjectOf(own), label };
  if (!side.startsWith("git ")) {
    const pinned = side === "pinned" ? pinnedSubject(draft.peek()) : undefined;
    return { subject: pinned ?? savedSubject(draft.peek()), label };
  }
  const name = side.slice("git ".length);
  const [commit] = (await server.commits(sourceFolder.peek(), name)).commits;
  return {
    subject: savedSubject(draft.peek(), commit?.hash),
    label: commit ? commitLabel(name, commit) : name,
  };
}

/** Throws an error that says why, unless the side compiles. */
export async function compileSide(side: Side): Promise<Outcome> {
  const own = draftOf(side);
  const { subject, label } = await subjectOfSide(side);
  if (own) await compileIfStale(own);
  const outcome = own ? draftOf(side)?.latest : await outcomeFor(subject);
  if (outcome?.result.results.length) return outcome;
  const error = outcome?.result.diagnostics.find((each) => each.severity === "error");
  throw new Error(`${label} does not compile: ${error?.message ?? "the server does not answer"}`);
}
