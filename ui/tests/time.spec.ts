import { expect, shaderOf, test, type Explorer } from "./explorer.ts";
import type { Result } from "../src/model/result.ts";
import { timeText } from "../src/model/time.ts";
import { run } from "./program.ts";

/** The page draws what it is told, so it is told figures that no change of the model moves. */
async function openWithKnownTimes(explorer: Explorer): Promise<void> {
  await explorer.page.route("**/api/analyze", async (route) => {
    const result = (await (await route.fetch()).json()) as Result;
    const shader = shaderOf(result);
    const line = (number: number, microseconds: number, inclusive = microseconds) => ({
      file: shader.file,
      line: number,
      microseconds,
      inclusive,
    });
    Object.assign(shader.estimate, {
      microseconds: 1310,
      low: 940,
      high: 1830,
      limiter: "texture",
      by_limiter: { memory: 655, texture: 1310, valu: 13 },
      workload: "1920x1080 pixels",
      assumptions: ["The <b>cache</b> is cold."],
      alternatives: [{ name: "longer_loops", microseconds: 2500, settled_by: "run profile" }],
      lines: [line(15, 786), line(20, 262), line(26, 0, 786)],
      functions: [{ name: "glow", microseconds: 786, inclusive: 786 }],
    });
    const words = { id: "rule", message: "a finding", evidence: "seen", remedy: "mend it" };
    shader.advice = [{ ...words, location: null, gain: 0.2, microseconds: 262, instructions: [] }];
    await route.fulfill({ json: result });
  });
  await explorer.open("sky.hlsl");
}

test("the page leads with the time, and shares it out", async ({ explorer, page }) => {
  await openWithKnownTimes(explorer);
  const headline = page.getByRole("group", { name: "Time", exact: true });
  await expect(headline).toContainText(
    /^1.31 mson.*7900 XTXfor 1920x1080 pixels, bound by texture raterange 0.94 ms to 1.83 ms/,
  );
  await expect(page.getByRole("table", { name: "Limiters" }).getByRole("row")).toHaveText([
    "texture rate1.31 msbinds",
    "memory bandwidth0.66 ms50%",
    "arithmetic13.0 µs1%",
  ]);
  const panel = page.getByRole("tabpanel", { name: "Time" });
  await expect(panel.getByRole("listitem")).toHaveText("The <b>cache</b> is cold.");
  await expect(panel).toContainText("Longer loops: 2.50 ms. To find out, run profile.");

  const bar = (line: number) => page.locator(`.heat-gutter [data-line="${line}"]`);
  await expect(bar(20)).toHaveText("20%");
  await expect(bar(26)).toHaveText("60%");
  await expect(bar(25)).toHaveText("0%");
  await expect(page.locator(".function-total").first()).toHaveText("0.79 ms · 60%");
  const lines = (await explorer.panel("Hot spots")).locator("[data-line]");
  await expect(lines).toHaveText([/sky.hlsl:15.*0.79 ms60%/, /sky.hlsl:20.*0.26 ms20%/]);
  await expect(await explorer.panel("Advice")).toContainText("Saves 0.26 ms (20%)");
  await expect(await explorer.panel("Functions")).toContainText("glow0.79 ms60%");
});

test("the workload and the cards can be chosen", async ({ explorer, page }) => {
  const usual = shaderOf(await explorer.open("raymarch.frag")).estimate;
  const time = page.locator(".headline .time");
  await explorer.button(usual.workload).click();
  const large = await explorer.compiled(() => explorer.field("Resolution").fill("7680x4320"));
  const { microseconds } = shaderOf(large).estimate;
  expect(microseconds).toBeGreaterThan(2 * usual.microseconds);
  await expect(time).toHaveText(timeText(microseconds));
  await expect(page.locator(".headline")).toContainText("No change");

  await explorer.button("Cards").click();
  await page.keyboard.insertText("rx7800");
  await expect(page.getByRole("menuitemcheckbox")).toHaveText([/RX 7800 XT/]);
  const both = await explorer.compiled(() => explorer.press("ArrowDown", "Enter", "Escape"));
  expect(both.results.map((each) => each.target)).toEqual(["gfx1100", "gfx1100"]);
  const times = [0, 1].map((card) => shaderOf(both, "fragment", card).estimate.microseconds);
  await expect(time).toHaveText(timeText(times[1] ?? 0));
  const sides = await explorer.panel("Side by side");
  const cells = sides.getByRole("row", { name: /^Time/ }).getByRole("cell");
  await expect(cells).toHaveText(times.map(timeText));
});

test("a result that was stored without a time is still drawn", async ({ explorer, page }) => {
  run(explorer.folder, "new", "graphics-glsl", "project");
  const stored = JSON.parse(
    run(explorer.folder, "analyze", "project", "--format", "json"),
    (key, value: unknown) =>
      ["estimate", "gpu", "microseconds"].includes(key) ? undefined : value,
  ) as Result;
  await page.route("**/api/session", async (route) => {
    const session = (await (await route.fetch()).json()) as { project: { revisions: object[] } };
    for (const revision of session.project.revisions) Object.assign(revision, { result: stored });
    await route.fulfill({ json: session });
  });
  await page.route("**/api/analyze", async (route) => {
    await expect(page.locator(".headline")).toContainText("stored without a time");
    await explorer.expectShown(shaderOf(stored));
    await route.continue();
  });
  const { estimate } = shaderOf(await explorer.open("project"));
  await expect(page.locator(".headline .time")).toHaveText(timeText(estimate.microseconds));
});
