// Takes the picture of docs/explorer.md.
import { chromium } from "@playwright/test";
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
} finally {
  await browser.close();
  await server.stop();
}
