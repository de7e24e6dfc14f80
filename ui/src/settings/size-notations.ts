// The sizes and counts of a workload. An empty field leaves the default.
import { Misreading, type Notation } from "./notation.ts";

const largest = 2 ** 32 - 1;

function wholeNumber(text: string, least: number): number {
  const digits = /^\d{1,3}([\s,_']\d{3})+$/.test(text) ? text.replace(/\D/g, "") : text;
  const number = /^(\d+|\d+(\.\d+)?e\d+)$/i.test(digits) ? Number(digits) : NaN;
  if (number > largest) throw new Misreading(`“${text}” is more than ${largest}.`);
  if (!Number.isInteger(number) || number < least) {
    throw new Misreading(`“${text}” is not a whole number from ${least} on.`);
  }
  return number;
}

function sizesOf(text: string): number[] {
  const parts = text.replace(/^[([]\s*|\s*[)\]]$/g, "").split(/\s*[x×*,;]\s*|\s+/i);
  if (parts.includes("")) throw new Misreading(`A number is missing in “${text}”.`);
  return parts.map((part) => wholeNumber(part, 1));
}

function optional<Value>(read: (text: string) => Value): Notation<Value | undefined> {
  return {
    write: (value) => String(value ?? ""),
    read: (text) => (text.trim() === "" ? undefined : read(text.trim())),
  };
}

export const countFrom = (least: number) => optional((text) => wholeNumber(text, least));

export const resolution = optional((text) => {
  if (/^(720p|1080p|1440p|2160p|4k)$/i.test(text)) return text.toLowerCase();
  const sizes = /^\w+$/.test(text) && !/x/i.test(text) ? [] : sizesOf(text);
  if (sizes.length === 2) return sizes.join("x");
  throw new Misreading(`“${text}” is not WIDTHxHEIGHT, 720p, 1080p, 1440p or 4k.`);
});

export const dispatch = optional((text) => {
  const sizes = sizesOf(text);
  if (sizes.length > 3) throw new Misreading(`“${text}” has more sizes than X,Y,Z.`);
  return sizes.join(",");
});
