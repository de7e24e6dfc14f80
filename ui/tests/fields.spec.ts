import { defineList, tripsList, wordList } from "../src/settings/list-notations.ts";
import type { Notation } from "../src/settings/notation.ts";
import { countFrom, dispatch, resolution } from "../src/settings/size-notations.ts";
import { channelTable, fileTable, numberTable } from "../src/settings/table-notations.ts";
import { expect, shaderOf, test } from "./explorer.ts";

test("pins and defines are taken as they are typed", async ({ explorer }) => {
  await explorer.open("sky.hlsl");
  await explorer.tab("Options").click();
  const pins = explorer.field("Pinned uniforms");
  const tidy = await explorer.compiled(() => pins.fill("sunDirection=0,1,0 sunSharpness=2"));
  await explorer.compiled(() => pins.fill(""));
  const typed = "sunDirection = float3(0, 1, 0), sunSharpness = 2";
  const loose = await explorer.compiled(() => pins.fill(typed));
  expect(shaderOf(loose).cost.unpinned).not.toBeNull();
  expect(shaderOf(loose).code_hash).toBe(shaderOf(tidy).code_hash);
  await pins.blur();
  await expect(pins).toHaveValue(typed);

  await explorer.tab("Fragment").click();
  await explorer.compiled(() => explorer.insertLine(1, "#if A + B != 3\n#error unset\n#endif"));
  const defined = await explorer.compiled(() => explorer.field("Defines").fill("-D A = 1; -DB=2"));
  expect(defined.diagnostics.filter((each) => each.severity === "error")).toEqual([]);
});

test("text that is not understood stays, and says why", async ({ explorer, page }) => {
  await explorer.open("sky.hlsl");
  await explorer.panel("Profile");
  const values = explorer.field("Values");
  const valued = await explorer.compiled(() => values.fill("haze = 2.5"));
  expect(valued.workload?.values).toEqual({ haze: "2.5" });
  const faults = [
    ["Values", "haze = thick", "“thick” in the value of “haze” is not a number"],
    ["Files", "brick.png", "“brick.png” has no value"],
    ["Resolution", "1920 x", "A number is missing"],
    ["Array elements", "-4", "not a whole number from 1 on"],
  ] as const;
  for (const [name, text] of faults) await explorer.field(name).fill(text);
  await explorer.panel("Disassembly");
  await explorer.panel("Profile");
  for (const [name, text, cause] of faults) {
    await expect(explorer.field(name)).toHaveValue(text);
    await expect(explorer.field(name)).toHaveAttribute("aria-invalid", "true");
    await expect(explorer.field(name)).toHaveAccessibleDescription(new RegExp(cause));
  }
  const sized = await explorer.compiled(() => explorer.field("Resolution").fill("640 × 480"));
  expect(sized.workload?.resolution).toBe("640x480");
  await expect(page.getByText("A number is missing")).toBeHidden();
});

const readings: [Notation<unknown>, string, unknown][] = [
  [numberTable, "a = 0, 1, 0 b = 2", { a: "0,1,0", b: "2" }],
  [numberTable, "a=1,b=2; c=(0, -1.5f) d='3',", { a: "1", b: "2", c: "0,-1.5f", d: "3" }],
  [numberTable, 'all[0].tint = vec3(1 0 0) "b=1, 2"', { "all[0].tint": "1,0,0", b: "1,2" }],
  [fileTable, "a = my brick (1).png, b=Bob's.png", { a: "my brick (1).png", b: "Bob's.png" }],
  [fileTable, 'a="x y=1.png"; b = C:\\b.png', { a: "x y=1.png", b: "C:\\b.png" }],
  [channelTable, "iChannel0 = Cube, 1=3d", { 0: "cube", 1: "3d" }],
  [defineList, "-DA -D B = 2, C;D=1,E=2 DEBUG", ["A", "B=2", "C", "D=1", "E=2", "DEBUG"]],
  [defineList, "T = float3(1, 0, 0) N = 1 + 2 M", ["T=float3(1, 0, 0)", "N=1 + 2", "M"]],
  [defineList, '"T=unsigned int" F(x)=x*2 E= G=1', ["T=unsigned int", "F(x)=x*2", "E=", "G=1"]],
  [defineList, `L=1, 2 S='"a"' V="a=b"`, ["L=1, 2", 'S="a"', "V=a=b"]],
  [tripsList, "16, my sky.hlsl:24 = 100; b.h:3=2", ["16", "my sky.hlsl:24=100", "b.h:3=2"]],
  [wordList, '../a "../b c"', ["../a", "../b c"]],
  [resolution, "1920, 1080", "1920x1080"],
  [resolution, "4K", "4k"],
  [dispatch, "(120, 68, 1)", "120,68,1"],
  [countFrom(1), "1,000,000", 1e6],
];

test("each notation reads what people type, and what it writes", () => {
  for (const [notation, text, value] of readings) {
    expect.soft(notation.read(text), text).toEqual(value);
    expect.soft(notation.read(notation.write(value)), notation.write(value)).toEqual(value);
  }
});

const misreadings: [Notation<unknown>, string, string][] = [
  [numberTable, "a=", "no value"],
  [numberTable, "= 1", "name is missing"],
  [numberTable, "a=1 a=2", "twice"],
  [numberTable, "a=(1, 2", "no partner"],
  [numberTable, "a=1,,2", "missing"],
  [fileTable, 'a="b', "not closed"],
  [channelTable, "0=4d", "not 2d, cube or 3d"],
  [defineList, "A 2B", "“2B” is not NAME"],
  [tripsList, "sky.hlsl=4", "FILE:LINE=N"],
  [resolution, "8k", "WIDTHxHEIGHT"],
  [dispatch, "1,2,3,4", "X,Y,Z"],
  [countFrom(1), "1.5", "whole number"],
];

test("each notation names what it cannot read", () => {
  for (const [notation, text, cause] of misreadings) {
    expect.soft(() => notation.read(text), text).toThrow(cause);
  }
});
