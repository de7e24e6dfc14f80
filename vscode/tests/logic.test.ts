import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { cardChoices, statusOf } from "../src/cards.ts";
import { barsOf } from "../src/heat.ts";
import { outdated, placesOf, rowsOf, sectionsOf } from "../src/links.ts";
import { findProgram } from "../src/program.ts";
import type { Costs, MachineCode } from "../src/protocol.ts";
import { shaderSelector } from "../src/selector.ts";

const read = (path: string) => readFileSync(join(import.meta.dirname, "..", path), "utf8");
const manifest = JSON.parse(read("package.json")) as {
  version: string;
  contributes: { configuration: { properties: Record<string, { scope?: string }> } };
};

await test("the program is never one of the open folder's", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "shaderlens-"));
  context.after(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "bin"));
  for (const path of ["shaderlens", "bin/shaderlens"]) {
    writeFileSync(join(folder, path), "", { mode: 0o755 });
  }
  process.chdir(folder);
  const installed = join(folder, "bin/shaderlens");
  assert.equal(findProgram("shaderlens", `:.:${folder}/bin`, "/"), installed);
  assert.equal(findProgram(" ~/bin/shaderlens ", "", folder), installed);
  assert.throws(() => findProgram("", ":.:bin", "/"), /not on PATH/);
  assert.throws(() => findProgram("./shaderlens", "", "/"), /absolute/);
  assert.throws(() => findProgram(join(folder, "bin"), "", "/"), /names no program/);
});

await test("a workspace cannot set what runs", () => {
  const { properties } = manifest.contributes.configuration;
  assert.equal(properties["shaderlens.path"]?.scope, "machine");
  assert.equal(properties["shaderlens.arguments"]?.scope, "machine");
});

await test("the extension has the program's version", () => {
  assert.ok(read("../CMakeLists.txt").includes(`project(shaderlens VERSION ${manifest.version} `));
});

await test("only files and new texts are shaders, with the user's patterns", () => {
  const filters = shaderSelector(["**/shared/*.h"]);
  assert.deepEqual(new Set(filters.map(({ scheme }) => scheme)), new Set(["file", "untitled"]));
  assert.deepEqual(filters.at(-1), { scheme: "file", pattern: "**/shared/*.h" });
});

await test("a dearer line has a longer bar, and its calls a pale one", () => {
  const shares = [0.01, 0.1, 0.1001, 1];
  const bars = barsOf([
    ...shares.map((share, line) => ({ line, share, inclusive: share })),
    { line: 9, share: 0.01, inclusive: 0.9 },
  ]);
  assert.deepEqual([...bars.values()], [[0], [1, 2], [3], [9]]);
  const widths = [...bars.keys()].map((picture) =>
    [...picture.matchAll(/width="(\d+)"/g)].map((match) => Number(match[1])),
  );
  assert.deepEqual(widths, [[1], [4], [14], [13, 1]]);
});

const deck = { name: "steamdeck", title: "Steam Deck" };
const costs: Costs = {
  version: 1,
  shader: "",
  shaders: [],
  cards: [deck],
  entries: [
    { name: "PS", line: 20, time: "2.00 ms" },
    { name: "VS", line: 5, time: "0.10 ms" },
  ],
  lines: [],
};

await test("the status bar has the time of the entry point at the cursor", () => {
  assert.equal(statusOf(costs, 0), "Steam Deck: VS 0.10 ms");
  assert.equal(statusOf(costs, 20), "Steam Deck: PS 2.00 ms");
  assert.equal(statusOf({ ...costs, entries: costs.entries.slice(1) }, 30), "Steam Deck: 0.10 ms");
  assert.equal(statusOf({ ...costs, entries: [] }, 0), "Steam Deck");
  const odd = { ...costs, cards: [{ name: "a.toml", title: "$(error)" }], entries: [] };
  assert.equal(statusOf(odd, 0), "\\$(error)");
});

await test("the shader's own cards come first, and each card once", () => {
  const all = [
    { name: "b580", title: "Arc B580", family: "Intel Xe2" },
    { ...deck, family: "AMD RDNA2" },
  ];
  const choices = cardChoices(all, [deck, { name: "/cards/mine.toml", title: "Mine" }]);
  assert.deepEqual(
    choices.map(({ name }) => name),
    ["steamdeck", "/cards/mine.toml", "", "b580"],
  );
  assert.equal(choices[0]?.description, "AMD RDNA2");
});

const code: MachineCode = {
  entry: "main",
  files: ["file:///light.hlsli", "file:///lit.hlsl"],
  rows: [
    { text: "; 1 ms", places: [] },
    {
      text: "v_mul",
      places: [
        { file: 0, line: 3 },
        { file: 1, line: 9 },
      ],
    },
    { text: "v_add", places: [{ file: 1, line: 9 }] },
    { text: "exp", places: [{ file: 1, line: 10 }] },
  ],
};

await test("lines and rows lead to each other, through calls", () => {
  assert.deepEqual(rowsOf(code, "file:///lit.hlsl", 9, 9), { own: [2], called: [1] });
  assert.deepEqual(rowsOf(code, "file:///lit.hlsl", 3, 10), { own: [2, 3], called: [1] });
  assert.deepEqual(rowsOf(code, "file:///other.hlsl", 0, 99), { own: [], called: [] });
  assert.deepEqual(placesOf(code, 1), [
    { uri: "file:///light.hlsli", line: 3 },
    { uri: "file:///lit.hlsl", line: 9 },
  ]);
  assert.deepEqual(placesOf(code, 99), []);
});

await test("older code says so, loses its time, and links to nothing", () => {
  const kept = outdated(outdated(code));
  assert.deepEqual(
    kept.rows.map(({ text }) => text),
    ["; This text does not compile, so the code below is older.", "v_mul", "v_add", "exp"],
  );
  assert.deepEqual(placesOf(kept, 1), []);
});

await test("a block ends before the next block, or before the next executable", () => {
  const texts = [
    "; 1 ms",
    "; a",
    "cycles",
    "BB0:",
    "  1",
    "BB1:",
    "  1",
    "; b",
    "cycles",
    "BB0:",
    "  1",
  ];
  const sections = sectionsOf({ ...code, rows: texts.map((text) => ({ text, places: [] })) });
  assert.equal(sections.join(" "), "2,6 8,10 3,4 5,6 9,10");
});
