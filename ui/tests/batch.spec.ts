import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Result } from "../src/model/result.ts";
import { timeText } from "../src/model/time.ts";
import { expect, shaderOf, test } from "./explorer.ts";
import { pages, run } from "./program.ts";

const count = 20_000;
const message = "</script><b>first line</b>\nsecond line";

function item(index: number) {
  const counts = { wave_size: 64, code_bytes: 400, registers: 24, peak_live: 20, spills: 0 };
  const words = {
    name: "fragment",
    stage: "fragment",
    entry: "main",
    limiter: "none",
    bound: "valu",
  };
  const cost = { instructions: count - index, cost: index, cost_per_64_invocations: index };
  const shaders = [{ ...counts, ...words, ...cost, scratch: 0, waves: 16, max_waves: 16 }];
  const identity = { file: `shader${index}.hlsl`, name: "", permutation: `LIGHTS=${index % 4}` };
  return { ...identity, target: "gfx1100", status: "ok", message: "", shaders };
}

test("the report of a real batch has each shader's figures, and each failure", async ({
  explorer,
  page,
}) => {
  explorer.write("some/sky.hlsl", explorer.read("sky.hlsl"));
  explorer.write("some/march.frag", explorer.read("raymarch.frag"));
  explorer.write("some/<b>.frag", "#version 450\n#error </script> broken\nvoid main() {}");
  const words = ["batch", "some", "-t", "gfx1100,a740", "--no-cache", "--format", "html"];
  expect(() => run(explorer.folder, ...words, "-o", "batch.html")).toThrow(/Command failed/);
  const sky = shaderOf(
    JSON.parse(run(explorer.folder, "analyze", "sky.hlsl", "--format", "json")) as Result,
  );
  await page.goto(pathToFileURL(join(explorer.folder, "batch.html")).href);

  const rows = page.getByRole("rowgroup").getByRole("row");
  await expect(rows).toHaveCount(4);
  await expect(rows.first()).toContainText(/march.*Quest 3/);
  await explorer.field("Filter").fill("sky gfx1100");
  const titles = await page.getByRole("columnheader").allTextContents();
  await expect(rows).toHaveCount(1);
  const cell = rows.getByRole("cell").nth(titles.indexOf("Instructions"));
  await expect(cell).toHaveText(String(sky.instructions.length));
  await expect(rows).toContainText(timeText(sky.estimate.microseconds));

  await explorer.field("Filter").clear();
  await explorer.tab("Failed 2").click();
  await expect(rows.first()).toContainText("some/<b>.frag");
  await expect(rows.first()).toContainText(/script.*broken/);
});

test("the batch report sorts and filters 20,000 rows, and shows failures", async ({
  explorer,
  page,
}) => {
  const failure = { ...item(0), status: "failed", message, shaders: [] };
  const items = [...Array.from({ length: count }, (_, index) => item(index)), failure];
  const data = JSON.stringify({ schema: 1, items }).replaceAll("<", "\\u003c");
  const text = readFileSync(join(pages, "batch.html"), "utf8").replace(
    '"data">null',
    `"data">${data}`,
  );
  await page.goto(pathToFileURL(explorer.write("batch.html", text)).href);

  const rows = page.getByRole("rowgroup").getByRole("row");
  await explorer.button("Cycles").click();
  await expect(rows.first()).toContainText("shader19999.hlsl");
  expect(await rows.count()).toBeLessThan(60);
  await page.getByRole("table").press("End");
  await expect(rows.last()).toContainText("shader0.hlsl");
  await explorer.button("Instructions").click();
  await expect(rows.first()).toContainText("shader0.hlsl");
  await explorer.button("Shader").click();
  await expect(rows.nth(2)).toContainText("shader2.hlsl");

  await explorer.field("Filter").fill("lights=3 gfx1100");
  await expect(page.getByRole("status")).toHaveText("5,000 of 20,000 rows");
  await explorer.field("Filter").clear();
  await explorer.tab("Failed 1").click();
  await rows.first().click();
  await expect(page.getByLabel("Whole message")).toHaveText(message);
});

test("rows keep the order of the text report, and open their dearest lines", async ({
  explorer,
  page,
}) => {
  for (const name of ["raymarch.frag", "blur.hlsl", "spots.hlsl", "sky.hlsl"]) {
    explorer.write(`some/${name}`, explorer.read(name));
  }
  const rows = page.getByRole("rowgroup").getByRole("row");
  // It has few cycles, and takes long for want of bandwidth.
  explorer.write(
    "some/fetch.frag",
    `#version 450
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 colour;
void main() { colour = texture(picture, texture(picture, gl_FragCoord.xy).xy); }`,
  );
  const orders = new Set<string>();
  for (const rank of ["none", "cost", "time"]) {
    const words = ["batch", "some", "-t", "gfx1100,a740", "--rank", rank];
    const names = run(explorer.folder, ...words).match(/some\/\S+/g) ?? [];
    orders.add(names.join());
    run(explorer.folder, ...words, "--format", "html", "-o", `${rank}.html`);
    await page.goto(pathToFileURL(join(explorer.folder, `${rank}.html`)).href);
    await expect(rows).toContainText(names);
  }
  expect(orders.size).toBe(3);

  await rows.filter({ hasText: /raymarch.*7900/ }).click();
  const answer = run(explorer.folder, "analyze", "some/raymarch.frag");
  const dearest =
    /Dearest lines.*\n((?: {2}.*\n)+)/.exec(answer)?.[1]?.match(/raymarch.frag:\d+/g) ?? [];
  const lines = page.getByRole("region", { name: "Dearest lines" });
  expect(dearest.length).toBeGreaterThan(2);
  const shown = await lines.getByRole("rowheader").allTextContents();
  expect(shown.slice(0, dearest.length)).toEqual(dearest);
  const line = Number(shown[0]?.split(":")[1]);
  await expect(lines).toContainText(
    explorer.read("raymarch.frag").split("\n")[line - 1]?.trim().slice(0, 30) ?? "?",
  );
});
