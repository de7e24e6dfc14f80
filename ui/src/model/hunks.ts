import { diffArrays } from "diff";

/** The lines from `from` up to `to` became those from `newFrom` up to `newTo`. */
export interface Hunk {
  from: number;
  to: number;
  newFrom: number;
  newTo: number;
}

/** Texts that differ in more lines than this count as changed all over. */
const mostChanges = 3000;

export function hunksBetween(old: string[], now: string[]): Hunk[] {
  const changes = diffArrays(old, now, { maxEditLength: mostChanges });
  if (!changes) return [{ from: 0, to: old.length, newFrom: 0, newTo: now.length }];
  const hunks: Hunk[] = [];
  let [at, newAt] = [0, 0];
  let open: Hunk | undefined;
  for (const { added, removed, count } of changes) {
    if (!added && !removed) open = undefined;
    else if (!open) hunks.push((open = { from: at, to: at, newFrom: newAt, newTo: newAt }));
    at += added ? 0 : count;
    newAt += removed ? 0 : count;
    if (open) Object.assign(open, { to: at, newTo: newAt });
  }
  return hunks;
}
