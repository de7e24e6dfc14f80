// Two tabs and an outside editor add lines and save, while the server is killed and tabs are closed.
// Each line has a word of its own, and all of them must be on disk in the end, once each.
import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test, type Explorer } from "./explorer.ts";
import { run } from "./program.ts";

const seeds = (process.env.SHADERLENS_SEEDS ?? "1 2").split(" ").map(Number);
const steps = 60;

function randomFrom(seed: number) {
  let state = seed * 7919;
  return (below: number) => (state = (state * 48271) % 2147483647) % below;
}

/** Keeps both sides of each conflict, which is the only choice that a user is left with. */
async function resolve(tab: Explorer): Promise<void> {
  await tab.page.evaluate(async () => {
    const pause = () => new Promise((resolve) => setTimeout(resolve, 30));
    const press = (text: string) => {
      for (const each of document.querySelectorAll<HTMLElement>("button, label")) {
        if (each.textContent === text) each.click();
      }
      return pause();
    };
    // In the page, since a conflict may change or go between two steps of a test.
    for (const text of ["Resolve…", "Keep both", "Merge", "Later"]) await press(text);
  });
}

/**
 * Gives whether the editor took the line. It is one event, since a conflict can take the editor's
 * place at any moment after a save, even between finding the editor and using it.
 */
function paste(tab: Explorer, pasted: readonly [number, string]): Promise<boolean> {
  return tab.source.evaluate(
    (editor, [line, text]) => {
      if (!editor.isConnected) return false;
      const start = editor.querySelectorAll(".cm-line")[line];
      getSelection()?.collapse(start ?? editor, 0);
      document.dispatchEvent(new Event("selectionchange"));
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", `${text}\n`);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      return true;
    },
    pasted,
    { timeout: 500 },
  );
}

async function settle(tab: Explorer): Promise<void> {
  await expect(async () => {
    await resolve(tab);
    await tab.press("Control+s");
    await expect(tab.saveState).toHaveText("Saved", { timeout: 2500 });
    await expect(tab.page.getByText("A closed page left other edits")).toBeHidden({ timeout: 100 });
  }).toPass({ timeout: 60_000 });
}

for (const seed of seeds) {
  test(`no typed or saved text is lost, seed ${seed}`, async ({ explorer }) => {
    test.setTimeout(300_000);
    const random = randomFrom(seed);
    const isProject = seed % 2 === 0;
    if (isProject) run(explorer.folder, "new", "compute-hlsl", "project");
    await explorer.open(isProject ? "project" : "sky.hlsl");
    const path = isProject ? (explorer.find("project", ".hlsl")[0] ?? "") : "sky.hlsl";
    const original = explorer.read(path);
    const tabs = [explorer, await explorer.newTab()];
    const words: string[] = [];
    const newLine = () => `// ${words[words.push(`word${words.length}x`) - 1]}`;
    let isRunning = true;
    const restart = async () => {
      if (!isRunning) await explorer.start();
      isRunning = true;
    };

    for (let step = 0; step < steps; step++) {
      const index = random(tabs.length);
      const tab = tabs[index] ?? explorer;
      const action = random(20);
      if (action < 8) {
        const pasted = [random(12), newLine()] as const;
        await expect(async () => {
          await resolve(tab);
          await tab.source.focus({ timeout: 500 });
          expect(await paste(tab, pasted)).toBe(true);
        }).toPass();
      } else if (action < 12) {
        await tab.press("Control+s");
      } else if (action < 15) {
        // An editor that replaces a file in the instant between its own read and write can undo any save.
        for (const each of tabs) await expect(each.saveState).not.toHaveText("Saving…");
        const lines = explorer.read(path).split("\n");
        renameSync(
          explorer.write("draft", lines.toSpliced(random(12), 0, newLine()).join("\n")),
          join(explorer.folder, path),
        );
      } else if (action < 17 && isRunning) {
        await tab.press("Control+s");
        await tab.page.waitForTimeout(random(4) * 10);
        await explorer.stop("SIGKILL");
        isRunning = false;
        // A project's save that was cut short is finished by the next command.
        if (isProject) run(explorer.folder, "costs", "project");
      } else if (action < 19) {
        await restart();
        await tab.page.waitForTimeout(random(1200));
      } else {
        await tab.page.close();
        await restart();
        tabs[index] = await explorer.newTab();
      }
    }

    await restart();
    for (const tab of tabs) await settle(tab);
    for (const tab of tabs) await tab.page.close();
    await settle(await explorer.newTab());
    const text = explorer.read(path);
    expect([...new Set(text.match(/word\d+x/g))].sort()).toEqual(words.toSorted());
    expect(text.replace(/\/\/ word\d+x\n/g, "")).toBe(original);
    expect(text.match(/word\d+x/g)).toHaveLength(words.length);
  });
}
