import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, type Explorer } from "./explorer.ts";
import { run } from "./program.ts";

const markup = "</script><img src=x onerror=document.title='ran'><!--<script>";
const fileName = "<img src=y>&amp;.frag";
const shader = `#version 450
layout(location = 0) out float colour;
void main() {
  colour = sin(gl_FragCoord.x); // ${markup}
}`;

async function expectOnlyText(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  await expect(explorer.source).toContainText(markup);
  await expect(explorer.tab(fileName)).toBeVisible();
  await expect(explorer.listing.locator(".quote").first()).toContainText(markup);
  await explorer.button("[src]").first().hover();
  await expect(explorer.tooltip).toContainText(`${fileName}:4`);
  await expect(explorer.tooltip).toContainText(markup);
  await expect(page.locator("img[src]")).toHaveCount(0);
  for (const tab of await page
    .getByRole("tablist", { name: /Code|Findings|Details/ })
    .getByRole("tab")
    .all()) {
    await tab.click();
    await expect(page.locator("img[src]")).toHaveCount(0);
  }
  await expect(page.locator("script")).toHaveCount(2);
  await expect(page).toHaveTitle(`${fileName} – shaderlens`);
}

test("markup in shader text, file names and errors stays text", async ({ explorer }) => {
  explorer.write(fileName, shader);
  await explorer.open(fileName);
  await expectOnlyText(explorer);
  await explorer.compiled(() => explorer.insertLine(2, "#error <img>"));
  await expect(await explorer.panel("Errors")).toContainText(fileName);
  await expect(explorer.page.locator("img[src]")).toHaveCount(0);
});

test("the report is the same page, read-only and offline", async ({ explorer, page }) => {
  explorer.write(fileName, shader);
  run(
    explorer.folder,
    "analyze",
    fileName,
    "-t",
    "gfx1100,a740",
    "--format",
    "html",
    "-o",
    "report.html",
  );
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  const address = pathToFileURL(join(explorer.folder, "report.html")).href;
  await page.goto(address);
  await expect(page.getByRole("table", { name: "Dearest lines" })).toContainText(markup);
  await explorer.button("Machine code").click();
  await expectOnlyText(explorer);

  await expect(explorer.saveState).toHaveText("Read-only report");
  await expect(explorer.button("Compile")).toBeHidden();
  await explorer.insertLine(1, "typed");
  await expect(explorer.source).not.toContainText("typed");
  await explorer.field("Card in view").selectOption("quest3");
  await explorer.goToLine(4);
  await explorer.press("Alt+Enter");
  await expect(explorer.selectedRow).toHaveClass(/lit/);
  await expect(page.locator(".drawing .live")).toHaveAttribute("d", /^M/);
  await expect(await explorer.panel("SPIR-V")).toContainText("OpCapability");
  await explorer.tab("Pipeline state").click();
  await expect(explorer.field("Format of render target 0")).toBeDisabled();
  expect(requests).toEqual([address]);
});
