// Lists of words, of defines and of loop trips.
import { Misreading, type Notation } from "./notation.ts";
import { maskGroups, maskQuotes, quoted, quoteValuesOnly, unquoted } from "./quoting.ts";

/** The groups of each item, without quotes. `pattern` is matched against `masked`. */
function itemsOf(text: string, masked: string, pattern: string, expected: string) {
  const item = new RegExp(`[\\s,;]*(?:${pattern})`, "dgy");
  const matches = [...masked.matchAll(item)];
  const end = matches.reduce((length, match) => length + match[0].length, 0);
  const rest = text.slice(end).replace(/^[\s,;]+/, "");
  if (rest) throw new Misreading(`“${rest.trim()}” is not ${expected}.`);
  return matches.map(({ indices = [] }) =>
    indices.slice(1).map((bounds) => bounds && unquoted(text.slice(...bounds))),
  );
}

export const wordList: Notation<string[]> = {
  write: (words) => words.map((word) => (/\s/.test(word) ? quoted(word) : word)).join(" "),
  read: (text) =>
    [...maskQuotes(text).matchAll(/\S+/g)].map(({ 0: word, index }) =>
      unquoted(text.slice(index, index + word.length)),
    ),
};

const macroName = String.raw`[A-Za-z_]\w*§*`;
const nextDefine = String.raw`-D\s*[A-Za-z_]|${macroName}\s*=(?!=)`;
const term = String.raw`(?:[^\s,;]|,(?![\s,;]|$|${nextDefine})|,\s+(?=[-+.]?\d))+`;
/** Spaces end a value, except around an operator. */
const expression = String.raw`${term}(?:\s+[-+*/%&|^<>?:]+\s+${term})*`;
const definePattern =
  String.raw`(?:[-/]D\s*|#define\s+)?(${macroName})` +
  String.raw`(?:\s*=(?:\s+(?!${nextDefine}))?((?:${expression})?))?(?=[\s,;]|$)`;

export const defineList: Notation<string[]> = {
  write: (defines) =>
    defines.map((each) => each.replace(/(?<==).*/, (value) => quoted(value) || '""')).join(" "),
  read(typed) {
    const text = quoteValuesOnly(typed);
    const items = itemsOf(text, maskGroups(text), definePattern, "NAME or NAME=VALUE");
    return items.map(([name = "", value]) => (value === undefined ? name : `${name}=${value}`));
  },
};

const tripsPattern = String.raw`(?:(\d+)|([^=,;\s][^=,;]*?)\s*:\s*(\d+)\s*=\s*(\d+))(?=[\s,;]|$)`;

export const tripsList: Notation<string[]> = {
  write: (trips) => trips.map((each) => each.replace(/.*(?=:\d+=)/, quoted)).join(" "),
  read(typed) {
    const text = typed.replace(/"([^"]*)(:\d+=\d+)"/g, '"$1"$2');
    const items = itemsOf(
      text,
      maskQuotes(text),
      tripsPattern,
      "N or FILE:LINE=N in whole numbers",
    );
    return items.map(([all, file, line, trips]) => all ?? `${file}:${line}=${trips}`);
  },
};
