import { expect, test } from "@playwright/test";
import { mapLines } from "../src/model/line-map.ts";
import { mergeText, tryMerge } from "../src/model/merge.ts";

/** Each letter is a line. A conflict is marked by its two sides. */
function merged(...texts: string[]): string {
  const [base = "", mine = "", theirs = ""] = texts.map((text) => [...text].join("\n"));
  const { value, conflicts } = tryMerge((choose) => mergeText(base, mine, theirs, "", choose));
  const marks = conflicts.map((each) => ` ${each.mine}|${each.theirs}`);
  return (value + marks.join("")).replaceAll("\n", "");
}

test("only changes to the same lines conflict", () => {
  expect(merged("abcd", "aXcd", "abYd")).toBe("aXYd");
  expect(merged("abcd", "aXbcd", "aYcd")).toBe("aXYcd");
  expect(merged("abcd", "acd", "abcdY")).toBe("acdY");
  expect(merged("abcd", "aXcd", "aXcdY")).toBe("aXcdY");
  expect(merged("abcd", "aXYbcd", "aXbcdZ")).toBe("aXYbcdZ");
  expect(merged("abcd", "aXcd", "aYcd")).toBe("aXcd X|Y");
  expect(merged("abcd", "aXbcd", "aYbcd")).toBe("aXbcd X|Y");
  expect(merged("abcd", "ad", "abYcd")).toBe("ad |bYc");
});

test("lines are followed through moves and edits", () => {
  const places = (old: string, now: string) => {
    const map = mapLines([...old], [...now]);
    return [...old].map((_, index) => map.toEdited(index + 1) ?? 0).join("");
  };
  expect(places("abcd", "acbd")).toBe("1324");
  expect(places("abcd", "dabc")).toBe("2341");
  expect(places("abcd", "XabYd")).toBe("2345");
  expect(places("abcd", "ad")).toBe("1002");
});
