import type { Diff } from "../src/model/types.ts";
import { timeText } from "../src/model/time.ts";
import { commitEngine, writeEngine } from "./engine.ts";
import { expect, test, type Explorer } from "./explorer.ts";
import { run } from "./program.ts";

function diffOf(explorer: Explorer, ...words: string[]) {
  const [shader] = (JSON.parse(run(explorer.folder, "diff", ...words, "--format", "json")) as Diff)
    .shaders;
  return shader!;
}

test("the change is against the saved text or a pin, and never the last key", async ({
  explorer,
  page,
}) => {
  await explorer.open("sky.hlsl");
  const original = explorer.read("sky.hlsl");
  const cycles = page.locator("[data-figure=cycles]");
  await explorer.goToLine(32);
  await explorer.press("End", "ArrowLeft");
  await page.keyboard.type(" * sin(view.x)", { delay: 150 });
  explorer.write(
    "edited.hlsl",
    original.replace("* horizonColour;", "* horizonColour * sin(view.x);"),
  );
  const total = diffOf(explorer, "sky.hlsl", "edited.hlsl").figures.total!;
  await expect(cycles.locator(".worse")).toHaveText(`+${total.new - total.old}`);
  await expect(explorer.change).toContainText("against the saved text");

  await explorer.choose("Baseline", "Pin the text as it is now");
  await expect(explorer.change).toHaveText("No change against the pinned text");
  await explorer.save();
  await explorer.compiled(() => page.reload());
  await explorer.replaceSource(original);
  await expect(cycles.locator(".better")).toHaveText(`−${total.new - total.old}`);
  await explorer.choose("Baseline", "The saved text");
  await explorer.save();
  await expect(explorer.change).toHaveText("No change against the saved text");
});

test("the change can be against git's HEAD or any commit, with the headers of then", async ({
  explorer,
  page,
}) => {
  writeEngine(explorer);
  commitEngine(explorer, "First");
  explorer.write("engine/config.h", "#define STEPS 80\n");
  commitEngine(explorer, "Second");
  const words = ["engine/passes/water.frag", "-I", "engine", "-I", "engine/library"];
  await explorer.open(...words);
  await explorer.choose("Baseline", "Git's HEAD");
  await expect(explorer.change).toHaveText(/^No change against HEAD \(\w{7}\)$/);
  explorer.write("engine/config.h", "#define STEPS 20\n");
  await expect(explorer.change).toContainText("faster");
  await expect(explorer.change).toContainText(
    `from ${timeText(diffOf(explorer, "--git", "HEAD", ...words).time!.old)}`,
  );
  commitEngine(explorer, "Third");
  await expect(explorer.change).toContainText("No change");

  await explorer.choose("Baseline", "Another commit…");
  await explorer.dialog.getByRole("combobox").fill("nowhere");
  await explorer.press("Enter");
  await expect(explorer.dialog).toContainText("there is no commit `nowhere`");
  await explorer.dialog.getByRole("combobox").fill("HEAD~2");
  await explorer.press("Enter");
  await explorer.choose("Baseline", "Compare side by side");
  const { summary } = diffOf(explorer, "--git", "HEAD~2", ...words);
  await expect(page.getByRole("status", { name: "Verdict" })).toContainText(
    summary.replaceAll(" us", " µs"),
  );
  await expect(page.getByRole("textbox", { name: "Old source" })).toContainText("STEPS 40");
  await expect(page.getByRole("textbox", { name: "New source" })).toContainText("STEPS 20");
});

test("outside a repository the change says why there is none", async ({ explorer }) => {
  await explorer.open("sky.hlsl");
  await explorer.choose("Baseline", "Git's HEAD");
  await expect(explorer.change).toContainText("is not in a git repository");
});

test("a result that is left stale is compared with nothing", async ({ explorer, page }) => {
  await explorer.open("raymarch.frag");
  await page.getByLabel("as you type").uncheck();
  await explorer.insertLine(17, "    p = sin(p);");
  await explorer.save();
  await expect(explorer.change).toContainText("No comparison");
  await expect(page.locator("[data-figure] :is(.better, .worse)")).toHaveCount(0);
});
