// Compares each panel with its picture in pictures/. `npm test -- looks -u` takes them anew.
import type { Locator } from "@playwright/test";
import { join } from "node:path";
import { writeEngine } from "./engine.ts";
import { expect, test } from "./explorer.ts";

// These pass over the edges of letters and a changed digit, but not a fill or a shifted column.
const tolerance = {
  threshold: 0.3,
  maxDiffPixelRatio: 0.006,
  stylePath: join(import.meta.dirname, "looks.css"),
};
const compare = (part: Locator, name: string) =>
  expect.soft(part).toHaveScreenshot(`${name.toLowerCase().replaceAll(" ", "-")}.png`, tolerance);

test.use({ viewport: { width: 1280, height: 800 } });

test("each panel looks as it did", async ({ explorer, page }) => {
  await explorer.open("raymarch.frag", "-t", "rx7900xtx,quest3");
  await page.locator(".heat-gutter [data-line='17']").click();
  await compare(page.getByRole("region", { name: "Source pane" }), "source");
  for (const dock of ["Code", "Findings", "Details"]) {
    const region = page.getByRole("region", { name: dock, exact: true });
    for (const tab of await region.getByRole("tablist", { name: dock }).getByRole("tab").all()) {
      await tab.click();
      const panel = region.getByRole("tabpanel");
      await compare(panel, (await panel.getAttribute("aria-label")) ?? "");
    }
  }
  for (const name of ["Pipeline state", "Options"]) {
    await explorer.tab(name).click();
    await compare(page.getByRole("region", { name: "Source pane" }), name);
  }
});

test.describe("the first screen", () => {
  test.use({ showsCode: false });

  test("is calm, with the machine code one step away, and a choice is kept", async ({
    explorer,
    page,
  }) => {
    await explorer.open("raymarch.frag");
    await expect(explorer.change).toContainText("No change");
    await expect(explorer.listing).toBeHidden();
    for (const part of [
      explorer.source,
      page.getByText("bound by"),
      page.getByRole("heading", { name: "Advice" }),
    ]) {
      await expect(part.first()).toBeInViewport();
    }
    await expect(page.getByRole("table", { name: "Dearest lines" })).toBeInViewport({ ratio: 1 });
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      await compare(page.locator(".page"), `first screen ${colorScheme}`);
    }

    await page.locator(".heat-gutter [data-line='17']").click();
    await expect(explorer.selectedRow).toBeInViewport();
    await explorer.open("raymarch.frag");
    await expect(explorer.listing).toBeHidden();
    await explorer.button("Machine code").click();
    await explorer.panel("Occupancy");
    await explorer.open("sky.hlsl");
    await expect(explorer.listing).toBeVisible();
    await expect(page.getByRole("tabpanel", { name: "Occupancy" })).toBeVisible();
  });

  test("of a tree, a comparison and a conflict look as they did", async ({ explorer, page }) => {
    writeEngine(explorer);
    await explorer.openList("engine", "-I", "engine/library");
    await expect(page.getByRole("status", { name: "Progress of the tree" })).toHaveText(
      "3 shaders",
    );
    await explorer.tree.first().click();
    await explorer.tab("config.h").click();
    await compare(page.getByRole("region", { name: "Tree" }), "tree");
    await explorer.replaceSource("#define STEPS 8\n");
    await explorer.choose("Revision", "Compare");
    await expect(page.getByRole("status", { name: "Verdict" })).toContainText("faster");
    await compare(page.getByRole("main"), "comparison");
    explorer.write("engine/config.h", "#define STEPS 9\n");
    await explorer.button("Resolve…").click();
    await compare(page.getByRole("main"), "conflict");
  });
});
