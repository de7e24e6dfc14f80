// Measures the explorer in Chromium against the real server. docs/explorer.md gives the method.
import { chromium, type Page } from "@playwright/test";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { launchOptions } from "../tests/browser.ts";
import { examples, explore } from "../tests/program.ts";
import { longShader, measureScrolling } from "./scrolling.ts";
import { measureTree } from "./tree.ts";
import { measureColdRuns, measureTyping } from "./typing.ts";

const folder = mkdtempSync(join(tmpdir(), "shaderlens-bench-"));
const browser = await chromium.launch(launchOptions);

function quantile(values: number[], share: number): number {
  return (
    values.toSorted((left, right) => left - right)[Math.floor(share * (values.length - 1))] ?? NaN
  );
}

function report(name: string, values: number[]): void {
  const [median, high, most] = [0.5, 0.95, 1].map((share) => quantile(values, share).toFixed(1));
  console.log(`${name}: median ${median} ms, 95th percentile ${high}, most ${most}`);
}

function compare(name: string, values: number[], baseline: number[]): void {
  console.log(`${name}: ${(quantile(values, 0.5) / quantile(baseline, 0.5)).toFixed(2)}\n`);
}

async function exploring<Value>(words: string[], measure: (page: Page) => Promise<Value>) {
  const server = await explore(folder, ...words);
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  try {
    await page.goto(server.address);
    await page.getByRole("button", { name: "Machine code" }).click();
    await page.getByText("Up to date").waitFor({ timeout: 600_000 });
    return await measure(page);
  } finally {
    await page.close();
    await server.stop();
  }
}

async function scrolling(statements: number) {
  writeFileSync(join(folder, "long.frag"), longShader(statements));
  const { instructions, frames, work } = await exploring(["long.frag"], measureScrolling);
  report(`${instructions} instructions, time between frames`, frames);
  report(`${instructions} instructions, main thread's work in a frame`, work);
  return work;
}

async function typing(options: string[]) {
  const { total, request } = await exploring(["sky.hlsl", ...options], measureTyping);
  const cold = measureColdRuns(folder, "sky.hlsl", options);
  report(["last key to new ISA", ...options].join(" "), total);
  report("of which the request", request);
  report("a cold analyze", cold);
  compare("ratio of key to cold", total, cold);
}

async function tree() {
  const { cold, list, all, batch } = await measureTree(browser, folder);
  report("a tree of 1,000 shaders, from a cold cache to all times", cold);
  report("from a warm cache to the list with its first times", list);
  report("from a warm cache to all times", all);
  report("a cached batch of the tree", batch);
  compare("ratio of the list to the batch", list, batch);
  compare("ratio of all times to the batch", all, batch);
}

/** The parts that the arguments name, or else all. */
const wants = (part: string) => process.argv.length < 3 || process.argv.includes(part);

try {
  const load = loadavg()[0]?.toFixed(1);
  console.log(
    `${cpus().length} of ${cpus()[0]?.model}, load ${load}, Chromium ${browser.version()}\n`,
  );
  cpSync(join(examples, "sky.hlsl"), join(folder, "sky.hlsl"));
  for (const compiler of ["slang", "glslang", ...(process.env.SHADERLENS_DXC ? ["dxc"] : [])]) {
    if (wants("typing")) await typing(["--compiler", compiler]);
  }

  if (wants("scrolling")) {
    const short = await scrolling(77);
    compare("ratio of long to short, by work", await scrolling(8_330), short);
  }
  if (wants("tree")) await tree();
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
