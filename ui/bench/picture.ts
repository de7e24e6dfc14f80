// Takes the pictures of docs/explorer.md and docs/outputs.md.
import { chromium } from "@playwright/test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { launchOptions } from "../tests/browser.ts";
import { examples, explore } from "../tests/program.ts";

const server = await explore(examples, ".", "-t", "rx7900xtx");
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 800 } });
  await page.goto(server.address);
  await page.getByText(/^\d+ shaders$/).waitFor();
  await page.getByRole("row", { name: "raymarch.frag" }).click();
  await page.getByText("No change").waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(examples, "..", "docs", "images", "explorer.png") });

  await page.getByRole("textbox", { name: "Source", exact: true }).click();
  await page.keyboard.press("Control+a");
  const text = readFileSync(join(examples, "raymarch.frag"), "utf8");
  await page.keyboard.insertText(text.replace("highp", "mediump"));
  await page.getByRole("button", { name: "Revision" }).click();
  await page.getByRole("menu").getByText("Compare", { exact: true }).click();
  await page.setViewportSize({ width: 1440, height: 520 });
  await page.getByRole("tab", { name: "Outputs" }).click();
  await page.getByRole("img", { name: "Error map" }).hover();
  await page.screenshot({ path: join(examples, "..", "docs", "images", "outputs.png") });
} finally {
  await browser.close();
  await server.stop();
}
