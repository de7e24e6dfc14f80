// Lists of NAME=VALUE: numbers for uniforms and constants, files, and the kinds of channels.
import { Misreading, type Notation } from "./notation.ts";
import { maskGroups, maskQuotes, quoted, quoteValuesOnly, unquoted } from "./quoting.ts";

type Table = Record<string, string>;

const withoutSeparators = (text: string) => text.replace(/^[\s,;]+|[\s,;]+$/g, "");

/** A value reaches to the next name, so it may hold spaces and commas. */
function pairsOf(typed: string, mask: (text: string) => string): [string, string][] {
  const text = quoteValuesOnly(typed);
  const heads = [...mask(text).matchAll(/(?<![^\s,;])([^\s,;=]+)\s*=/g)];
  const before = withoutSeparators(text.slice(0, heads[0]?.index));
  if (before.startsWith("=")) throw new Misreading("A name is missing before “=”.");
  if (before) throw new Misreading(`“${before}” has no value. Write NAME=VALUE.`);
  return heads.map(({ 0: head, 1: masked = "", index }, number) => {
    const name = unquoted(text.slice(index, index + masked.length));
    const value = withoutSeparators(text.slice(index + head.length, heads[number + 1]?.index));
    if (unquoted(value) === "") throw new Misreading(`“${name}” has no value after “=”.`);
    return [name, unquoted(value)];
  });
}

function table(
  mask: (text: string) => string,
  readPair: (name: string, value: string) => [string, string],
): Notation<Table> {
  return {
    write: (pairs) =>
      Object.entries(pairs)
        .map(([name, value]) => `${quoted(name)}=${quoted(value)}`)
        .join(" "),
    read(text) {
      const pairs = new Map<string, string>();
      for (const pair of pairsOf(text, mask)) {
        const [name, value] = readPair(...pair);
        if (pairs.has(name)) throw new Misreading(`“${name}” is given twice.`);
        pairs.set(name, value);
      }
      return Object.fromEntries(pairs);
    },
  };
}

const numberPattern =
  /^(-?(0x[\da-f]+|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)[fhul]*|-?inf|nan|true|false)$/i;

/** The program takes a vector only as `0,1,0`. */
function numbersOf(name: string, value: string): string {
  const bare = value.replace(/\b[a-z]\w*\s*\(|[()[\]{}]/gi, " ").trim();
  const parts = bare.split(/\s*[,;]\s*|\s+/).map((part) => part.replace(/^\+/, ""));
  const wrong = parts.find((part) => !numberPattern.test(part));
  if (wrong === "") throw new Misreading(`A number is missing in the value of “${name}”.`);
  if (wrong) throw new Misreading(`“${wrong}” in the value of “${name}” is not a number.`);
  return parts.join(",").toLowerCase();
}

export const numberTable = table(maskGroups, (name, value) => [name, numbersOf(name, value)]);

export const fileTable = table(maskQuotes, (name, path) => [name, path]);

export const channelTable = table(maskQuotes, (name, kind) => {
  const [, number] = /^(?:iChannel)?(\d+)$/i.exec(name) ?? [];
  if (!number) throw new Misreading(`“${name}” is not the number of a channel.`);
  if (!/^(2d|3d|cube)$/i.test(kind)) throw new Misreading(`“${kind}” is not 2d, cube or 3d.`);
  return [number, kind.toLowerCase()];
});
