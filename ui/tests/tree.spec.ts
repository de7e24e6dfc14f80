import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "../src/model/result.ts";
import { timeText } from "../src/model/time.ts";
import { config, writeEngine } from "./engine.ts";
import { expect, shaderOf, test, type Explorer } from "./explorer.ts";
import { run } from "./program.ts";

test.use({ showsCode: false });

const library = ["-I", "engine/library"];

function timeOf(explorer: Explorer, ...words: string[]): string {
  const result = JSON.parse(
    run(explorer.folder, "analyze", ...words, "--format", "json"),
  ) as Result;
  return timeText(shaderOf(result).estimate.microseconds);
}

async function openTree(explorer: Explorer, ...words: string[]) {
  writeEngine(explorer);
  await explorer.openList(...(words.length > 0 ? words : ["engine", ...library]));
  const progress = explorer.page.getByRole("status", { name: "Progress of the tree" });
  await expect(progress).toHaveText(/^\d+ shaders$/);
  return { progress, row: (name: string) => explorer.tree.filter({ hasText: name }) };
}

async function find(explorer: Explorer, key: string, text: string): Promise<void> {
  await explorer.press(key);
  await explorer.name(text);
}

test("a folder lists its shaders with their times, to sort and search", async ({ explorer }) => {
  const { progress, row } = await openTree(explorer);
  await expect(explorer.tree).toHaveText([/foam.frag/, /water.frag/, /flat.frag/]);
  const time = timeOf(explorer, "engine/passes/water.frag", ...library);
  await expect(row("water")).toContainText(time);
  await explorer.button("Shader").click();
  await expect(explorer.tree).toHaveText([/flat/, /foam/, /water/]);
  await explorer.field("Search shaders").fill("passes WAT");
  await explorer.tree.click();
  await expect(explorer.page.locator(".headline .time")).toHaveText(time);
  await expect(explorer.tree).toHaveAttribute("aria-selected", "true");

  await explorer.field("Search shaders").clear();
  explorer.write("engine/more/<b>.frag", "#version 450\nvoid main() { missing; }");
  rmSync(join(explorer.folder, "engine/passes/flat.frag"));
  await expect(progress).toHaveText("3 shaders, 1 failed");
  await row("<b>.frag").click();
  await expect(explorer.page.getByRole("tabpanel", { name: "Overview" })).toContainText("missing");
  await explorer.page.reload();
  await expect(
    explorer.page.getByRole("tablist", { name: "Open shaders" }).getByRole("tab"),
  ).toHaveText(["water.frag", "<b>.frag"]);
});

test("rows are shown before their results", async ({ explorer, page }) => {
  writeEngine(explorer);
  await page.route("**/api/rows", () => undefined);
  await explorer.openList("engine", ...library, "--exclude", "library");
  await expect(explorer.tree).toHaveText([/flat.frag.*…/, /foam/, /water/]);
  await explorer.tree.last().click();
  await expect(explorer.status).toHaveText("Up to date");
});

test("a manifest's permutations and pipelines open as it describes them", async ({ explorer }) => {
  explorer.write(
    "shaders.toml",
    `targets = ["vega64"]
[[shaders]]
file = "blur.hlsl"
matrix = { RADIUS = [2, 9] }
[[shaders]]
name = "lit"
stages = [{ file = "pbr/pbr.vert" }, { file = "pbr/pbr.frag", defines = ["OWN"] }]
`,
  );
  const { row } = await openTree(explorer, "shaders.toml");
  await expect(explorer.tree).toHaveCount(4);
  for (const name of ["[RADIUS=9]", "[RADIUS=2]", "lit vertex", "lit fragment"]) {
    await row(name).click();
    const time = await row(name).getByRole("cell").nth(1).innerText();
    await expect(explorer.page.locator(".headline .time")).toHaveText(time);
  }
  await expect(explorer.page.getByRole("tabpanel", { name: "Overview" })).toContainText(
    /Defines\s*OWN/,
  );
});

test("a file's own variants have a line each, and open as listed", async ({ explorer }) => {
  explorer.write(
    "Assets/Smooth.compute",
    `#pragma kernel Smooth
#pragma multi_compile NARROW WIDE
RWTexture2D<float4> target;
[numthreads(8, 8, 1)]
void Smooth(uint2 id : SV_DispatchThreadID) {
  float4 sum = id.x;
  for (int i = 0; i < (WIDE ? 400 : 1); i++) sum = sin(sum + i);
  target[id] = sum;
}`,
  );
  const { row } = await openTree(explorer, "Assets");
  await expect(explorer.tree).toHaveText([/\[WIDE\]/, /\[NARROW\]/]);
  for (const name of ["[WIDE]", "[NARROW]"]) {
    await row(name).click();
    const time = await row(name).getByRole("cell").nth(1).innerText();
    await expect(explorer.page.locator(".headline .time")).toHaveText(time);
    await expect(explorer.tree.and(explorer.page.locator("[aria-selected=true]"))).toHaveCount(1);
  }
});

test("a header opens from an include or a call, and its edits move the tree", async ({
  explorer,
  page,
}) => {
  const { row } = await openTree(explorer);
  const changes = page.getByRole("status", { name: "Changes in the tree" });
  await row("water").click();
  await expect(explorer.status).toHaveText("Up to date");
  const call = explorer.source.getByText("colour = vec4(waves(");
  const character = await call.evaluate(
    (line) => line.querySelector("span")!.offsetWidth / "vec4".length,
  );
  await call.click({ modifiers: ["Control"], position: { x: 6 + 18 * character, y: 8 } });
  await explorer.expectCursorOn("float waves(float x)");
  await explorer.tab("water.frag").last().click();
  await page.locator(".include-link").first().click();
  await explorer.expectCursorOn("#define STEPS");

  await explorer.replaceSource("#define STEPS 120\n");
  await expect(changes).toContainText("2 slower");
  await expect(explorer.change).toContainText(/\+\d+% from .*, slower against the saved text/);
  await expect(row("foam").locator(".worse")).toHaveText(/^\+\d+%$/);
  await page.getByLabel("only these").check();
  await expect(explorer.tree).toHaveText([/foam/, /water/]);

  await row("foam").click();
  await expect(explorer.tab("config.h")).toHaveClass("edited");
  await explorer.save();
  await expect.poll(() => explorer.read("engine/config.h")).toBe("#define STEPS 120\n");
  const time = timeOf(explorer, "engine/passes/foam.frag", ...library);
  await expect(row("foam")).toContainText(time);
  await expect(page.locator(".headline .time")).toHaveText(time);

  await explorer.button("Reset").click();
  explorer.write("engine/config.h", "#define STEPS 10\r\n");
  await expect(changes).toContainText("2 faster");
  await expect(page.locator(".headline .time")).toHaveText(
    timeOf(explorer, "engine/passes/foam.frag", ...library),
  );
});

test("Open and go-to-file find shaders, headers and projects, and no tab hides", async ({
  explorer,
  page,
}) => {
  const names = Array.from({ length: 14 }, (_, index) => `a_rather_long_header_${index}.hlsli`);
  for (const name of names) explorer.write(`headers/${name}`, `// ${name}\n`);
  const includes = names.map((name) => `#include "headers/${name}"\n`).join("");
  explorer.write("many.hlsl", includes + explorer.read("sky.hlsl"));
  run(explorer.folder, "new", "compute-glsl", "project");
  await explorer.open("many.hlsl");
  await expect(explorer.button("All files")).toHaveText("15 files");
  for (const name of names.slice(0, 6)) await find(explorer, "Control+p", name);
  const tabs = await page.getByRole("tablist", { name: "Files" }).getByRole("tab").all();
  expect(tabs).toHaveLength(7);
  for (const tab of tabs) await expect(tab).toBeInViewport({ ratio: 1 });
  await tabs[1]?.getByTitle("Close").click();
  await expect(explorer.tab(names[0] ?? "")).toBeHidden();

  await explorer.insertLine(1, "// kept meanwhile");
  await find(explorer, "Control+p", "raymarch:17");
  await explorer.expectCursorOn(explorer.read("raymarch.frag").split("\n")[16]?.trim() ?? "?");
  await explorer.choose("File", "Open…");
  await explorer.name("project toml");
  await expect(explorer.tab("Compute")).toBeVisible();
  await explorer.tab("many.hlsl").click();
  await explorer.tab(names[5] ?? "").click();
  await expect(explorer.source).toContainText("// kept meanwhile");
});

test("a header outside the launch's folders needs -I, which a restart brings", async ({
  explorer,
}) => {
  writeEngine(explorer);
  await explorer.open("engine/passes/water.frag");
  await expect(explorer.page.getByRole("tabpanel")).toContainText(
    "start the explorer with -I engine",
  );
  await explorer.insertLine(2, "// mine");
  await explorer.start("engine/passes/water.frag", "-I", "engine", ...library);
  await expect(explorer.status).toHaveText("Up to date");
  await expect(explorer.source).toContainText("// mine");
});

for (const copies of [false, true]) {
  test(`a project ${copies ? "with copies" : "in place"} keeps its includes and inputs`, async ({
    explorer,
    page,
  }) => {
    writeEngine(explorer);
    explorer.write("engine/inputs/values.bin", Buffer.alloc(64));
    const water = "engine/passes/water.frag";
    const buffer =
      "layout(binding = 0) buffer B { float v[]; } values;\nvoid main() {\n  if (values.v[0] > 1.0) discard;";
    explorer.write(water, explorer.read(water).replace("void main() {", buffer));
    await explorer.openList("engine", ...library, "--resolution", "16x16");
    await explorer.field("Search shaders").fill("water");
    await explorer.tree.click();
    await explorer.panel("Profile");
    await explorer.field("Files").fill("values=../inputs/values.bin");
    await explorer.tab("config.h").click();
    await explorer.replaceSource("#define STEPS 4000\n");
    await explorer.choose("File", "Save as project…");
    await explorer.dialog.getByLabel("Copy the sources").setChecked(copies);
    await explorer.name("tuned");
    if (copies) {
      expect(explorer.read("engine/config.h")).toBe(config);
      await expect(explorer.tab("config.h (shared)")).toHaveClass("edited");
      await explorer.save();
    }
    await expect(explorer.saveState).toHaveText("Saved");
    await expect(explorer.status).toHaveText("Up to date");
    expect(explorer.find("engine/tuned", ".frag")).toHaveLength(copies ? 1 : 0);
    const time = timeOf(explorer, water, ...library, "--resolution", "16x16");
    expect(timeOf(explorer, "engine/tuned")).toBe(time);

    await explorer.open("engine/tuned", "--device", "lavapipe");
    await expect(page.locator(".headline .time")).toHaveText(time);
    await explorer.insertLine(2, "// from the project");
    await explorer.save();
    expect(explorer.read(water).includes("// from the project")).toBe(!copies);
    await explorer.button("Profile").click();
    await expect(page.getByRole("group", { name: "Given inputs" })).toContainText("values.bin");

    await explorer.choose("Revision", "Copy…");
    await explorer.name("other");
    await explorer.save();
    await expect(explorer.saveState).toHaveText("Saved");
    expect(timeOf(explorer, "engine/tuned", "--revision", "other", "--profile", "none")).toBe(time);
  });
}
