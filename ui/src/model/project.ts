import { entryOf } from "./lookup.ts";
import { mergeText, mergeValue, same, type Chooser } from "./merge.ts";
import type { SourceFile, StageSettings, StoredRevision } from "./types.ts";

/**
 * What the user edits of a revision. Fields that the page does not know are passed through. Its
 * `files` are its own copies; sources in place are in state/files.ts.
 */
export type Revision = Omit<StoredRevision, "result" | "result_is_stale">;

const byName = (files: SourceFile[]) => Object.fromEntries(files.map((file) => [file.name, file]));

/** A file that one side removed and the other changed stays. */
function mergeFiles(
  base: Revision,
  mine: Revision,
  theirs: Revision,
  choose: Chooser,
): SourceFile[] {
  const sides = [base, mine, theirs].map((each) => byName(each.files));
  const names = new Set([...mine.files, ...theirs.files].map((each) => each.name));
  return [...names].flatMap((name) => {
    const [old, own, other] = sides.map((side) => entryOf(side, name));
    const kept = own ?? other;
    if (!own || !other) return kept && kept.text !== old?.text ? kept : [];
    const text = mergeText(old?.text ?? "", own.text, other.text, `${mine.name}/${name}`, choose);
    return { ...other, text };
  });
}

/** As fields, so that changes to different stages merge. */
function keyedStages({ stages }: Revision): Record<string, StageSettings> {
  const keyed = stages.map((each, index) => {
    const earlier = stages.slice(0, index).filter((other) => other.stage === each.stage).length;
    return [earlier > 0 ? `${each.stage} ${earlier + 1}` : each.stage, each] as const;
  });
  return Object.fromEntries(keyed);
}

export function mergeRevision(base: Revision, mine: Revision, theirs: Revision, choose: Chooser) {
  const settings = (each: Revision) => ({
    ...each,
    files: [],
    measurement: undefined,
    stages: keyedStages(each),
    // The cards are one choice.
    targets: each.targets.join("\n"),
  });
  const merged = mergeValue(
    settings(base),
    settings(mine),
    settings(theirs),
    `${mine.name}:`,
    choose,
  );
  const revision: Revision = {
    ...merged,
    files: mergeFiles(base, mine, theirs, choose),
    measurement: (same(mine.measurement, base.measurement) ? theirs : mine).measurement,
    stages: Object.values(merged.stages),
    targets: merged.targets.split("\n"),
  };
  return revision;
}

/** The order of their files does not count. */
export function sameRevision(one: Revision, other: Revision): boolean {
  const plain = (each: Revision) => ({ ...each, files: byName(each.files) });
  return one === other || same(plain(one), plain(other));
}
