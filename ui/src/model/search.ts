// Finds text, or the uses of a register, in the instructions.
import { slotOf, type Slot } from "./register-name.ts";
import type { Instruction, Shader } from "./types.ts";

/** A part of an instruction's text. */
export interface Extent {
  from: number;
  to: number;
}

export interface Search {
  matches(instruction: Instruction): boolean;
  /** In order. None if the instruction uses the register without naming it. */
  extents(instruction: Instruction): Extent[];
}

interface Operand extends Extent, Slot {
  /** Absent if the text gives only the first register. */
  lastPlace?: number;
}

/** `s[4:5]` includes its end, and `r4..6` does not. */
const operandPattern = /\b([a-z]+)(?:\[(\d+):(\d+)\]|(\d+)\.\.(\d+)|\d+(?:\.[xyzw])?)/g;

function operandsOf(text: string, family: string): Operand[] {
  return [...text.matchAll(operandPattern)].flatMap((match): Operand[] => {
    const [whole, prefix, first, last, start, end] = match;
    const at = { from: match.index, to: match.index + whole.length, family };
    const place = slotOf(whole)?.place ?? Number(first ?? start);
    // Two half registers lie in each full one, which is what reads and writes name.
    if (prefix === `h${family}`) return [{ ...at, place: Math.floor(place / 2) }];
    if (prefix !== family) return [];
    if (last) return [{ ...at, place, lastPlace: Number(last) }];
    return [end ? { ...at, place, lastPlace: Number(end) - 1 } : { ...at, place }];
  });
}

/** An operand that gives only its first register reaches as far as the next operand. */
function operandsHolding(text: string, { family, place }: Slot): Operand[] {
  const reaching = operandsOf(text, family).filter(
    (each) => each.place <= place && place <= (each.lastPlace ?? Infinity),
  );
  const ranges = reaching.filter((each) => each.lastPlace !== undefined);
  const nearest = ranges.length > 0 ? place : Math.max(...reaching.map((each) => each.place));
  return reaching.filter((each) => ranges.includes(each) || each.place === nearest);
}

function extentsOf(text: string, pattern: RegExp): Extent[] {
  return [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    from: index,
    to: index + found.length,
  }));
}

const escaped = (text: string) => text.replace(/[^\w\s]/g, "\\$&");

function textSearch(sought: string): Search {
  const pattern = new RegExp(escaped(sought), "gi");
  return {
    matches: ({ text }) => text.toLowerCase().includes(sought),
    extents: ({ text }) => extentsOf(text, pattern),
  };
}

/** `r5` also stands for its components, such as `r5.x`. */
function registerSearch(sought: string): Search {
  const word = new RegExp(`\\b${escaped(sought)}(?!\\d)`, "g");
  const used = ({ reads, writes }: Instruction) =>
    [...reads, ...writes].filter((name) => name === sought || name.startsWith(`${sought}.`));
  return {
    matches: (instruction) => used(instruction).length > 0 || instruction.text.search(word) >= 0,
    extents(instruction) {
      const { text } = instruction;
      const slots = used(instruction).flatMap((name) => slotOf(name) ?? []);
      const operands = slots.flatMap((slot) => operandsHolding(text, slot));
      const all = [...extentsOf(text, word), ...operands];
      const byStart = new Map(all.map((each) => [each.from, each]));
      return [...byStart.values()].sort((one, other) => one.from - other.from);
    },
  };
}

function hasFamily({ instructions }: Shader, family: string): boolean {
  const isMember = (name: string) => name.startsWith(family) && slotOf(name)?.family === family;
  return instructions.some(({ reads, writes }) => reads.some(isMember) || writes.some(isMember));
}

/** Nothing for an empty query. */
export function searchFor(query: string, shader: Shader): Search | undefined {
  const sought = query.trim().toLowerCase();
  if (sought === "") return undefined;
  const family = slotOf(sought)?.family;
  return family && hasFamily(shader, family) ? registerSearch(sought) : textSearch(sought);
}
