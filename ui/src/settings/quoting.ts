// Quotes and brackets, which keep the parts of a typed item together.
import { Misreading } from "./notation.ts";

/** An apostrophe within a word, as in a file's name, is no quote. */
const quotation = /["“]([^"”]*)["”]|(?<![^\s=,;])'([^']*)'/g;
const innermostBrackets = /\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}/g;

const filler = (part: string) => "§".repeat(part.length);

/** The text with each character of a quotation replaced by `§`, so that patterns pass over it. */
export function maskQuotes(text: string): string {
  const masked = text.replace(quotation, filler);
  if (/["“”]|(?<![^\s=,;])'/.test(masked)) throw new Misreading("A quote is not closed.");
  return masked;
}

/** The same for brackets too. */
export function maskGroups(text: string): string {
  let masked = maskQuotes(text);
  while (masked.search(innermostBrackets) >= 0) masked = masked.replace(innermostBrackets, filler);
  const [stray] = /[()[\]{}]/.exec(masked) ?? [];
  if (stray) throw new Misreading(`The bracket “${stray}” has no partner.`);
  return masked;
}

export function unquoted(text: string): string {
  return text.replace(quotation, "$1$2");
}

export function quoted(text: string): string {
  if (text.includes('"')) return `'${text}'`;
  return /[\s;=]|^'|,\D/.test(text) ? `"${text}"` : text;
}

/** `"a=b c"` becomes `a="b c"`. */
export function quoteValuesOnly(text: string): string {
  return text.replace(/(?<=^|[^=\s]\s+|[,;])"([^"=\s]+)=([^"]*)"(?!\s*=)/g, '$1="$2"');
}
