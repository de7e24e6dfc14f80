// Three-way merges, of texts by their lines and of settings by their fields. Changes conflict only
// if they are of the same line or field, or put different lines in the same place.
import { hunksBetween, type Hunk } from "./hunks.ts";

export interface Conflict {
  /** A file, or a setting. */
  place: string;
  /** Where it starts in my text; 0 for a setting. */
  line: number;
  mine: string;
  theirs: string;
  /** The lines around it. */
  before: string;
  after: string;
}

/** Only lines can be kept from both sides. */
export type Choice = "mine" | "theirs" | "both";

/** Settles each conflict. */
export type Chooser = (conflict: Conflict) => Choice;

const contextLines = 2;

interface SideHunk extends Hunk {
  side: "mine" | "theirs";
}

/** Hunks of the two sides that belong together, in their order. */
function groupsOf(hunks: SideHunk[]): SideHunk[][] {
  const groups: SideHunk[][] = [];
  let end = -1;
  for (const hunk of hunks.toSorted((one, other) => one.from - other.from || one.to - other.to)) {
    const group = groups.at(-1);
    const insertsHere = ({ from, to }: Hunk) => from === to && from === hunk.from;
    if (group && (hunk.from < end || (insertsHere(hunk) && group.some(insertsHere)))) {
      group.push(hunk);
    } else {
      groups.push([hunk]);
    }
    end = Math.max(end, hunk.to);
  }
  return groups;
}

const holds = (all: string[], part: string[]) =>
  `\n${all.join("\n")}\n`.includes(`\n${part.join("\n")}\n`);

function mergeLines(
  base: string[],
  mine: string[],
  theirs: string[],
  place: string,
  choose: Chooser,
) {
  const sides = { mine, theirs };
  const hunks = (["mine", "theirs"] as const).flatMap((side) =>
    hunksBetween(base, sides[side]).map((hunk) => ({ ...hunk, side })),
  );
  const pieces: string[][] = [];
  let done = 0;
  for (const group of groupsOf(hunks)) {
    const from = Math.min(...group.map((each) => each.from));
    const to = Math.max(...group.map((each) => each.to));
    const [own, other] = (["mine", "theirs"] as const).map((side) => {
      const changed = group.filter((each) => each.side === side);
      const [first, last] = [changed[0], changed.at(-1)];
      if (!first || !last) return undefined;
      const start = first.newFrom - (first.from - from);
      return { start, lines: sides[side].slice(start, last.newTo + (to - last.to)) };
    });
    pieces.push(base.slice(done, from));
    done = to;
    if (!own || !other) {
      pieces.push((own ?? other)?.lines ?? []);
    } else if (same(own.lines, other.lines) || (from === to && holds(own.lines, other.lines))) {
      pieces.push(own.lines);
    } else if (from === to && holds(other.lines, own.lines)) {
      pieces.push(other.lines);
    } else {
      const end = own.start + own.lines.length;
      const choice = choose({
        place,
        line: own.start + 1,
        mine: own.lines.join("\n"),
        theirs: other.lines.join("\n"),
        before: mine.slice(Math.max(own.start - contextLines, 0), own.start).join("\n"),
        after: mine.slice(end, end + contextLines).join("\n"),
      });
      pieces.push(choice === "theirs" ? [] : own.lines, choice === "mine" ? [] : other.lines);
    }
  }
  return [...pieces, base.slice(done)].flat();
}

export function mergeText(
  base: string,
  mine: string,
  theirs: string,
  place: string,
  choose: Chooser,
) {
  if (mine === base || mine === theirs) return theirs;
  if (theirs === base) return mine;
  const lines = (text: string) => text.split("\n");
  return mergeLines(lines(base), lines(mine), lines(theirs), place, choose).join("\n");
}

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isWords = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((each) => typeof each === "string");
const keysOf = (...all: object[]) => [...new Set(all.flatMap((each) => Object.keys(each)))];

/** As JSON, whatever the order of the fields. */
export function same(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return false;
  return keysOf(one, other).every((key) => same((one as Fields)[key], (other as Fields)[key]));
}

export function mergeValue<Value>(
  base: Value,
  mine: Value,
  theirs: Value,
  place: string,
  choose: Chooser,
): Value {
  if (same(mine, base)) return theirs;
  if (same(theirs, base) || same(mine, theirs)) return mine;
  if (isFields(mine) && isFields(theirs)) {
    const old: Fields = isFields(base) ? base : {};
    const fields = keysOf(mine, theirs).map(
      (key) =>
        [key, mergeValue(old[key], mine[key], theirs[key], `${place} ${key}`, choose)] as const,
    );
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as Value;
  }
  if (isWords(base) && isWords(mine) && isWords(theirs)) {
    const chooseWords: Chooser = (conflict) => choose({ ...conflict, before: "", after: "" });
    return mergeLines(base, mine, theirs, place, chooseWords) as Value;
  }
  const [own = "", other = ""] = [mine, theirs].map((each) => JSON.stringify(each, null, 1));
  const conflict = { place, line: 0, mine: own, theirs: other, before: "", after: "" };
  return choose(conflict) === "theirs" ? theirs : mine;
}

/** What a merge gives with these choices, and the conflicts that they leave open. */
export function tryMerge<Value>(merge: (choose: Chooser) => Value, choices?: Map<string, Choice>) {
  const conflicts: Conflict[] = [];
  const value = merge((conflict) => {
    const choice = choices?.get(conflictKey(conflict));
    if (!choice) conflicts.push(conflict);
    return choice ?? "mine";
  });
  return { value, conflicts };
}

export function conflictKey({ place, line, mine, theirs }: Conflict): string {
  return JSON.stringify([place, line, mine, theirs]);
}
