import { expect, shaderOf, test } from "./explorer.ts";

test("each line and each function has its cycles", async ({ explorer, page }) => {
  const { cost } = shaderOf(await explorer.open("sky.hlsl"));
  const cycles = cost.lines.find((each) => each.line === 20)?.inclusive ?? 0;
  const bar = page.locator(".gutter-bar[data-line='20']");
  await bar.hover();
  await expect(explorer.tooltip).toContainText(`${cycles} issue cycles per wave`);

  const glow = cost.functions.find((each) => each.name === "glow");
  const functions = await explorer.panel("Functions");
  await expect(functions.getByRole("row", { name: /^glow \d/ })).toContainText(`${glow?.self}`);
  await functions.getByRole("button", { name: "sky.hlsl:32" }).click();
  await explorer.expectCursorOn("0.2 * glow");
});

test("a line lights its instructions, and an instruction its line", async ({ explorer, page }) => {
  const { lines } = shaderOf(await explorer.open("sky.hlsl"));
  const [first, second] = lines.find((each) => each.line === 30)?.instructions ?? [];
  await explorer.goToLine(30);
  await explorer.button(/^First of \d+ instructions/).click();
  await explorer.expectSelected(first);
  await explorer.press("l");
  await explorer.expectSelected(second);
  const lit = await explorer.listing
    .locator(".lit")
    .evaluateAll((rows) => rows.map((row) => Number(row.dataset.instruction)));
  expect(lines.find((each) => each.line === 30)?.instructions).toEqual(expect.arrayContaining(lit));
  expect(lit).toContain(first);

  await explorer.press("Home");
  await explorer.listing
    .getByRole("row", { name: /v_interp_p10/ })
    .first()
    .click();
  await expect(page.locator(".cm-line.lit-line")).toContainText("normalize(direction)");

  await page.locator(".gutter-bar[data-line='15']").click();
  await explorer.expectSelected(lines.find((each) => each.line === 15)?.instructions[0]);
});

test("[src] and [inl] preview on hover and jump on a click", async ({ explorer, page }) => {
  await explorer.open("sky.hlsl");
  await explorer.field("Search instructions").fill("v_log");
  await expect(page.locator(".calling-line")).toContainText("glow(view, sunSharpness)");
  const links = { "[src]": "return pow(", "[inl]": "glow(view, sunSharpness)" };
  for (const [name, text] of Object.entries(links)) {
    const link = explorer.selectedRow.getByRole("button", { name });
    await link.hover();
    await expect(explorer.tooltip.locator(".lit-line")).toContainText(text);
    await link.click();
    await explorer.expectCursorOn(text);
  }
});

const nested = `#version 450
layout(location = 0) out float colour;
float inner(float x) {
  return sin(x);
}
float outer(float x) {
  return inner(x);
}
void main() {
  float unused = cos(gl_FragCoord.y);
  colour = outer(gl_FragCoord.x);
}`;

test("I goes out call by call, and no repeated key edits the source", async ({
  explorer,
  page,
}) => {
  explorer.write("nested.frag", nested);
  await explorer.open("nested.frag");
  await explorer.field("Search instructions").fill("v_sin");
  await explorer.listing.focus();
  const steps = [
    ["i", "return inner(x)"],
    ["i", "colour = outer("],
    ["i", "colour = outer("],
    ["Enter", "return sin(x)"],
    ["Enter", "return sin(x)"],
    ["i", "return inner(x)"],
  ] as const;
  for (const [key, line] of steps) {
    await explorer.press(key);
    await expect(explorer.listing).toBeFocused();
    await expect(page.locator(".cm-line.lit-line")).toContainText(line);
  }
  await explorer.press("Alt+Enter");
  await explorer.expectCursorOn("return inner(x)");
  await explorer.press("Alt+Enter");
  await expect(explorer.listing).toBeFocused();
  await expect(page.locator(".cm-line")).toHaveCount(nested.split("\n").length);
  await expect(explorer.staleMark).toBeHidden();
});

test("the count above the editor is that of the lit line", async ({ explorer }) => {
  explorer.write("nested.frag", nested);
  const { lines } = shaderOf(await explorer.open("nested.frag"));
  const codeOf = (line: number) => {
    const { instructions = [], inlined = [] } = lines.find((each) => each.line === line) ?? {};
    return [...new Set([...instructions, ...inlined])];
  };
  const countOf = (line: number) =>
    explorer.button(new RegExp(`^First of ${codeOf(line).length} `));
  await explorer.field("Search instructions").fill("v_sin");
  await countOf(4).click();
  await explorer.expectSelected(codeOf(4)[0]);
  await explorer.press("i", "i");
  await expect(countOf(11)).toBeEnabled();
  await explorer.goToLine(7);
  await expect(countOf(7)).toBeEnabled();
  await explorer.goToLine(10);
  await expect(explorer.button(/^Removed or merged/)).toBeDisabled();
  await explorer.goToLine(2);
  await expect(explorer.button(/^No instructions/)).toBeDisabled();
});

test("an instruction from an include in another folder opens that file", async ({ explorer }) => {
  explorer.write("library/wobble.glsl", "float wobble(float x) {\n  return sin(x);\n}\n");
  explorer.write(
    "effect/effect.frag",
    `#version 450
#extension GL_GOOGLE_include_directive : require
#include "wobble.glsl"
layout(location = 0) out float colour;
void main() { colour = wobble(gl_FragCoord.x); }`,
  );
  await explorer.open("effect/effect.frag", "-I", "library");
  await explorer.field("Search instructions").fill("v_sin");
  await expect(explorer.tab("wobble.glsl")).toHaveAttribute("aria-selected", "true");
  await expect(explorer.source).toContainText("return sin(x);");
});
