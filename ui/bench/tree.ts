// From the launch on a tree of 1,000 shaders to its list, and to the last of its times.
import type { Browser } from "@playwright/test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { explore, run } from "../tests/program.ts";

const shaders = 1000;
const headers = 8;
const functionsInHeader = 60;
const launches = 5;

/** Each shader includes all the headers, which come to 2,400 lines. */
function writeTree(folder: string): void {
  const names = Array.from({ length: headers }, (_, index) => `part${index}`);
  mkdirSync(join(folder, "library"), { recursive: true });
  for (const name of names) {
    const functions = Array.from(
      { length: functionsInHeader },
      (_, index) =>
        `// One of many.\nfloat ${name}_${index}(float x) {\n  return sin(x * ${index}.5) + x;\n}\n`,
    );
    writeFileSync(join(folder, "library", `${name}.h`), functions.join("\n"));
  }
  for (let index = 0; index < shaders; index++) {
    const pass = join(folder, `pass${index % 20}`);
    const text = [
      "#version 450",
      ...names.map((name) => `#include "../library/${name}.h"`),
      "layout(location = 0) out float colour;",
      "void main() {",
      `  colour = gl_FragCoord.x + ${Math.random()};`,
      `  for (int step = 0; step < ${1 + (index % 50)}; ++step) colour = part3_${index % functionsInHeader}(colour);`,
      "}",
    ];
    mkdirSync(pass, { recursive: true });
    writeFileSync(join(pass, `shader${index}.frag`), text.join("\n"));
  }
}

async function timeLaunch(browser: Browser, folder: string) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  const start = performance.now();
  const server = await explore(folder, "tree");
  const until = async (selector: string, pattern: string) => {
    await page.waitForFunction(
      ([part, text]) => new RegExp(text).test(document.querySelector(part)?.textContent ?? ""),
      [selector, pattern] as const,
      { timeout: 0 },
    );
    return performance.now() - start;
  };
  try {
    await page.goto(server.address);
    const list = await until("[role=rowgroup]", "shader.*µs");
    return { list, all: await until(".tally", "^1,000 shaders$") };
  } finally {
    await page.close();
    await server.stop();
  }
}

/** The first launch fills the cache. */
export async function measureTree(browser: Browser, folder: string) {
  writeTree(join(folder, "tree"));
  const cold = await timeLaunch(browser, folder);
  const times = {
    cold: [cold.all],
    list: [] as number[],
    all: [] as number[],
    batch: [] as number[],
  };
  for (let launch = 0; launch < launches; launch++) {
    const { list, all } = await timeLaunch(browser, folder);
    const start = performance.now();
    run(folder, "batch", "tree");
    times.batch.push(performance.now() - start);
    times.list.push(list);
    times.all.push(all);
  }
  return times;
}
