import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, shaderOf, test, type Explorer } from "./explorer.ts";
import { examples, run } from "./program.ts";

/** Opens one of the two kinds, and gives the path of the file in view. */
async function openKind(explorer: Explorer, kind: string): Promise<string> {
  await (kind === "a project" ? explorer.openTemplate("compute-hlsl") : explorer.open("sky.hlsl"));
  return kind === "a project" ? (explorer.find("project", ".hlsl")[0] ?? "") : "sky.hlsl";
}

for (const kind of ["a project", "loose files"]) {
  test(`edits to ${kind} from two tabs and the disk are merged`, async ({ explorer }) => {
    const path = await openKind(explorer, kind);
    const original = explorer.read(path).split("\n");
    const second = await explorer.newTab();
    // A tab in the background polls seldom.
    await second.page.route("**/api/watch", (route) => route.fulfill({ json: { files: [] } }));

    await explorer.insertLine(1, "// first");
    await second.insertLine(2, "// second");
    await second.field("Defines").fill(kind === "a project" ? "SECOND" : "");
    await explorer.save();
    explorer.write(path, `${explorer.read(path)}// outside\n`);
    await second.save();
    await expect(second.saveState).toHaveText("Saved");
    const merged = ["// first", original[0], "// second", ...original.slice(1)].join("\n");
    expect(explorer.read(path)).toBe(`${merged}// outside\n`);
    await expect(explorer.source).toContainText("// second");

    // Undo takes back only what was typed here.
    await explorer.source.focus();
    await explorer.press("Control+z", "Control+z");
    await expect(explorer.source).not.toContainText("// first");
    await expect(explorer.source).toContainText("// second");
  });

  test(`a true conflict in ${kind} is shown side by side`, async ({ explorer, page }) => {
    const path = await openKind(explorer, kind);
    const original = explorer.read(path);
    await explorer.insertLine(1, "// mine");
    await explorer.insertLine(4, "// only mine");
    explorer.write(path, `// theirs\n${original}// only theirs\n`);
    await expect(page.getByRole("alert")).toContainText("1 conflict with changes on disk");
    await explorer.press("Control+s");
    const [mine, theirs] = ["In this page", "On disk"].map((name) =>
      page.getByRole("group", { name }),
    );
    await expect(mine!).toContainText("// mine");
    await expect(theirs!).toContainText("// theirs");
    expect((await mine!.boundingBox())?.y).toBe((await theirs!.boundingBox())?.y);
    expect(explorer.read(path)).not.toContain("mine");

    await expect(explorer.button("Merge")).toBeDisabled();
    await page.getByLabel("Keep both").check();
    await explorer.button("Merge").click();
    await explorer.save();
    await expect(explorer.saveState).toHaveText("Saved");
    expect(explorer.read(path)).toMatch(/^\/\/ mine\n\/\/ theirs\n.*only mine.*only theirs\n$/s);
  });

  test(`the page on ${kind} reconnects, and drafts outlast it`, async ({ explorer, page }) => {
    const path = await openKind(explorer, kind);
    const address = page.url();
    await explorer.insertLine(1, "// before the kill");
    await explorer.stop("SIGKILL");
    await expect(page.getByRole("alert")).toContainText("The server does not answer");
    await explorer.insertLine(1, "// while it is away");
    explorer.write(path, `${explorer.read(path)}// outside\n`);
    expect(await explorer.start()).not.toBe(address);
    await expect(explorer.status).toHaveText("Up to date");
    await explorer.save();
    await expect(explorer.saveState).toHaveText("Saved");
    expect(explorer.read(path)).toMatch(/while it is away.*before the kill.*outside/s);

    await explorer.field("Defines").fill("KEPT=1");
    await explorer.stop("SIGKILL");
    await explorer.insertLine(1, "// never sent");
    await page.close();
    await explorer.start();
    const second = await explorer.newTab();
    await expect(second.source).toContainText("// never sent");
    await expect(second.field("Defines")).toHaveValue("KEPT=1");
    await expect(second.page.getByRole("alert")).toContainText("Unsaved edits from a closed page");

    // Another browser has none of this one's storage.
    await expect.poll(() => second.page.evaluate(() => localStorage.length)).toBe(0);
    await second.page.close();
    const other = await page.context().browser()!.newPage();
    await other.goto(await explorer.start());
    await expect(other.getByRole("textbox", { name: "Source" })).toContainText("// never sent");
    await other.getByRole("button", { name: "Discard…" }).click();
    await other.getByRole("button", { name: "Discard", exact: true }).click();
    await expect.poll(() => other.evaluate(() => localStorage.length)).toBe(0);
    await other.reload();
    await expect(other.getByRole("status", { name: "Saving" })).toHaveText("Saved");
    await other.close();
  });
}

test("an open tab keeps its own edits, and closing warns only until they are kept", async ({
  explorer,
  page,
}) => {
  await explorer.open("sky.hlsl");
  await explorer.insertLine(1, "// mine");
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);
  const second = await explorer.newTab();
  await expect(second.saveState).toHaveText("Saved");

  await explorer.stop();
  await explorer.insertLine(1, "// more");
  const warning = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await (await warning).dismiss();
  await explorer.start();
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
});

test("settings from two sides are merged by their fields", async ({ explorer, page }) => {
  await explorer.openTemplate("compute-hlsl");
  const manifest = "project/shaderlens.toml";
  const add = (text: string) =>
    explorer.write(manifest, explorer.read(manifest).replace("targets", `${text}\ntargets`));
  await explorer.field("Defines").fill("MINE");
  await explorer.field("Compiler").selectOption("glslang");
  add('wave_size = 32 # theirs\ncompiler = "slang"');
  await explorer.button("Resolve…").click();
  await expect(page.getByRole("region", { name: "base: compiler" })).toContainText(
    /glslang.*slang/s,
  );
  await page.getByLabel("Take the disk's").check();
  await explorer.button("Merge").click();
  await explorer.save();
  await expect(explorer.saveState).toHaveText("Saved");
  expect(explorer.read(manifest)).toMatch(/32 # theirs\ncompiler = "slang".*MINE/s);
});

test("loose files are saved in place, and their settings are not", async ({ explorer, page }) => {
  await explorer.open("sky.hlsl");
  await explorer.field("Defines").fill("MINE=1");
  await explorer.save();
  await expect(page.getByRole("alert")).toContainText("kept only in a project");
  explorer.write("sky.hlsl", `// theirs\n${explorer.read("sky.hlsl")}`);
  await expect(explorer.source).toContainText("// theirs");
  await expect(explorer.field("Defines")).toHaveValue("MINE=1");

  await explorer.button("Save as project…").click();
  await explorer.dialog.getByRole("textbox").fill("pbr");
  await explorer.press("Enter");
  await expect(explorer.dialog.getByRole("alert")).toContainText(/pbr: .* empty folder/);
  await explorer.name("kept");
  expect(explorer.read("kept/shaderlens.toml")).toContain("MINE=1");
});

test("a read-only or deleted file keeps its edits", async ({ explorer, page }) => {
  await explorer.open("sky.hlsl");
  const path = join(explorer.folder, "sky.hlsl");
  await explorer.insertLine(1, "// mine");
  chmodSync(path, 0o444);
  await explorer.save();
  await expect(page.getByRole("alert")).toContainText("sky.hlsl: this file is read-only");
  rmSync(path);
  await explorer.save();
  await expect(page.getByRole("alert")).toContainText("sky.hlsl was moved or deleted on disk");
  expect(existsSync(path)).toBe(false);
  await explorer.button("Save it there again").click();
  await expect(explorer.saveState).toHaveText("Saved");
  expect(explorer.read("sky.hlsl")).toMatch(/^\/\/ mine\n\/\/ A sky/);
});

test("a project that is broken on disk is flagged, and taken once it is mended", async ({
  explorer,
  page,
}) => {
  await explorer.openTemplate("compute-glsl");
  const manifest = explorer.read("project/shaderlens.toml");
  explorer.write("project/shaderlens.toml", `<<<<<<< HEAD\n${manifest}`);
  await expect(page.getByRole("alert")).toContainText("cannot be loaded: shaderlens.toml:1");
  explorer.write("project/shaderlens.toml", manifest.replace("gfx1100", "gfx900"));
  await expect(explorer.field("Card in view")).toHaveValue("vega64");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a new name or a copy keeps the folder, the encoding and the line ends", async ({
  explorer,
}) => {
  const bytes = Buffer.from(
    `// café\n${explorer.read("sky.hlsl")}`.replaceAll("\n", "\r\n"),
    "latin1",
  );
  const bytesOf = (path: string) => readFileSync(join(explorer.folder, path));
  explorer.write("old.hlsl", bytes);
  await explorer.open("old.hlsl");
  await explorer.choose("File", "Save as project…");
  await explorer.dialog.getByLabel("Copy the sources").check();
  await explorer.name("kept");
  await explorer.choose("Revision", "Rename…");
  await explorer.name("first");
  await explorer.save();
  await explorer.choose("Revision", "Copy…");
  await explorer.name("base");
  await explorer.choose("Add or change files", "Rename…");
  await explorer.name("new.hlsl");
  await explorer.save();
  await expect(explorer.saveState).toHaveText("Saved");
  const paths = explorer.find("kept", ".hlsl").sort();
  expect(paths).toEqual(["kept/base-2/new.hlsl", "kept/base/old.hlsl"]);
  expect(paths.map(bytesOf)).toEqual([bytes, bytes]);
});

test("options of the command line are used, and not written into the project", async ({
  explorer,
}) => {
  run(explorer.folder, "new", "compute-hlsl", "project");
  const before = explorer.read("project/shaderlens.toml");
  const options = ["-D", "ONCE=1", "-t", "vega64", "-I", "pbr", "--dispatch", "3,3"];
  const result = await explorer.open("project", ...options);
  expect(shaderOf(result, "compute").estimate.gpu).toBe("vega64");
  await expect(explorer.saveState).toHaveText("Saved");
  await explorer.insertLine(1, "// mine");
  await explorer.save();
  expect(explorer.read("project/shaderlens.toml")).toBe(before);
  expect(explorer.find("project", "result.json")).toEqual([]);

  await explorer.tab("Options").click();
  await explorer.field("Defines for all stages").fill("ONCE=1 KEPT=2");
  await explorer.save();
  await expect(explorer.saveState).toHaveText("Saved");
  expect(explorer.read("project/shaderlens.toml")).toContain('defines = ["KEPT=2"]');
  expect(explorer.read("project/shaderlens.toml")).not.toMatch(/ONCE|gfx900|vega|pbr|dispatch/);
});

test("Ctrl+S on a capture saves no template", async ({ explorer, page }) => {
  await explorer.openList(join(examples, "..", "tests", "captures", "version-1.slcap"));
  await explorer.press("Control+s");
  await expect(page.getByRole("alert").filter({ hasText: "To keep a pipeline" })).toBeVisible();
  await expect(explorer.dialog).toBeHidden();
  expect(existsSync(join(explorer.folder, "shaderlens.toml"))).toBe(false);
});

test("Undo after another editor changed the same line gives whole versions of it", async ({
  explorer,
}) => {
  await explorer.open("sky.hlsl");
  const original = explorer.read("sky.hlsl");
  await explorer.goToLine(32);
  await explorer.press(...Array.from("    colour += 0.2", () => "ArrowRight"), "Backspace", "7");
  await explorer.save();
  explorer.write("sky.hlsl", `// theirs\n${original.replace("0.2", "1.35")}`);
  await expect(explorer.source).toContainText("+= 1.35 *");
  for (const factor of ["0.7", "0.2"]) {
    await explorer.press("Control+z");
    await explorer.save();
    expect(explorer.read("sky.hlsl")).toBe(`// theirs\n${original.replace("0.2", factor)}`);
  }
});

test("discarding a draft that came back leaves newer work in other files", async ({
  explorer,
  page,
}) => {
  await explorer.open("pbr/pbr.frag");
  await explorer.tab("brdf.glsl").click();
  await explorer.insertLine(1, "// old");
  await explorer.compiled(() => page.reload());
  await explorer.insertLine(2, "// new");
  await explorer.button("Show brdf.glsl").click();
  await expect(explorer.source).toContainText("// old");
  await explorer.button("Discard…").click();
  await explorer.button("Discard").click();
  await explorer.save();
  expect(explorer.read("pbr/brdf.glsl")).not.toContain("// old");
  expect(explorer.read("pbr/pbr.frag")).toContain("// new");
});

test("a copy takes the unsaved edits with it, and the options of a restart", async ({
  explorer,
}) => {
  await explorer.open("sky.hlsl");
  await explorer.insertLine(1, "// an experiment");
  await explorer.choose("Revision", "Copy…");
  await explorer.name("trial");
  await explorer.start("sky.hlsl", "-t", "vega64");
  await expect(explorer.field("Card in view")).toHaveValue("vega64");
  await explorer.press("Control+s");
  await explorer.name("kept");
  expect(explorer.read("kept/trial/sky.hlsl")).toContain("// an experiment");
  expect(explorer.read("sky.hlsl")).not.toContain("// an experiment");
});

test("a project's file that was deleted is saved again, and a new encoding is told", async ({
  explorer,
  page,
}) => {
  const path = await openKind(explorer, "a project");
  await explorer.insertLine(1, "// mine");
  rmSync(join(explorer.folder, path));
  await explorer.save();
  expect(explorer.read(path)).toContain("// mine");

  explorer.write("old.hlsl", Buffer.from(`// café\n${explorer.read("sky.hlsl")}`, "latin1"));
  await explorer.open("old.hlsl");
  await explorer.insertLine(1, "// →");
  await explorer.save();
  await expect(page.getByRole("alert")).toContainText("old.hlsl is now in UTF-8");
  expect(explorer.read("old.hlsl")).toContain("// →\n// café");
});
