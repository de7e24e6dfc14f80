import { expect, shaderOf, test } from "./explorer.ts";

const addedWork = "    colour += sin(colour.zxy * haze);";

test("typing compiles, and the summary says what the edit changed", async ({ explorer, page }) => {
  const before = shaderOf(await explorer.open("sky.hlsl"));
  await explorer.expectShown(before);
  const after = shaderOf(await explorer.compiled(() => explorer.insertLine(33, addedWork)));
  await explorer.expectShown(after);
  const growth = after.instructions.length - before.instructions.length;
  await expect(page.locator("[data-figure=instructions]")).toContainText(`+${growth}`);
  await explorer.field("Search instructions").fill("v_sin");
  await expect(explorer.selectedRow).toContainText("v_sin_f32");
});

test("results of an older text are stale until Ctrl+Enter, and follow its lines", async ({
  explorer,
  page,
}) => {
  const shader = shaderOf(await explorer.open("sky.hlsl"));
  await page.getByLabel("as you type").uncheck();
  await explorer.insertLine(1, "// one\n// two");
  await expect(explorer.staleMark).toBeVisible();
  await explorer.goToLine(22);
  await explorer.press("Alt+Enter");
  await explorer.expectSelected(shader.lines.find((each) => each.line === 20)?.instructions[0]);

  await explorer.source.focus();
  const text = await explorer.source.innerText();
  await explorer.compiled(() => explorer.press("Control+Enter"));
  await expect(explorer.staleMark).toBeHidden();
  expect(await explorer.source.innerText()).toBe(text);
});

test("a late answer never replaces a newer one", async ({ explorer, page }) => {
  await explorer.open("sky.hlsl");
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/analyze", (route) => released.then(() => route.continue()), {
    times: 1,
  });
  const held = page.waitForRequest("**/api/analyze");
  await explorer.insertLine(33, addedWork);
  await held;

  await page.getByLabel("as you type").uncheck();
  await explorer.insertLine(33, "    colour += cos(colour.yzx);");
  await explorer.press("Control+Enter");
  await expect(explorer.staleMark).toBeHidden();
  await explorer.compiled(() => Promise.resolve(release()));
  await expect(explorer.staleMark).toBeHidden();
  await explorer.field("Search instructions").fill("v_cos");
  await expect(explorer.selectedRow).toContainText("v_cos_f32");
});

test("an error's row jumps to its line, and the last good code stays", async ({
  explorer,
  page,
}) => {
  const good = shaderOf(await explorer.open("pbr/pbr.vert", "pbr/pbr.frag"));
  await explorer.tab("brdf.glsl").click();
  await explorer.compiled(() => explorer.insertLine(2, "float broken() { return missing; }"));
  await expect(explorer.staleMark).toBeVisible();
  await explorer.expectShown(good);

  await explorer.tab("Vertex").click();
  const errors = await explorer.panel("Errors");
  await errors.getByRole("button", { name: /missing.*brdf.glsl:2/ }).click();
  await explorer.expectCursorOn("float broken()");
  await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();

  await explorer.compiled(() => explorer.press("Control+z"));
  await expect(errors).toHaveText("No errors or warnings.");
  await expect(explorer.staleMark).toBeHidden();
});

test("the pickers choose the compiler, the cards and the executable", async ({ explorer }) => {
  await explorer.open("sky.hlsl");
  await explorer.compiled(() => explorer.field("Compiler").selectOption("glslang"));
  const info = await explorer.panel("Shader info");
  await expect(info).toContainText(/Front end\s*glslang/);

  const result = await explorer.compiled(() => explorer.choose("Cards", "Arc A770"));
  expect(result.results.map((each) => each.target)).toEqual(["gfx1100", "dg2"]);
  await expect(info).toContainText("ANV");
  await explorer.field("Executable").selectOption({ label: "SIMD8 fragment" });
  await expect(info).toContainText("wave 8");
  await explorer.field("Card in view").selectOption("rx7900xtx");
  await expect(info).toContainText("RADV");

  await explorer.compiled(() => explorer.choose("Cards", "RX 7900 XTX"));
  await expect(explorer.field("Card in view")).toHaveText("Arc A770");
});

test("the page says when a driver is being built, and when the server is gone", async ({
  explorer,
  page,
}) => {
  // Building a driver takes minutes, so the page is only told that one is missing.
  await page.route("**/api/session", async (route) => {
    const session = (await (await route.fetch()).json()) as { targets: { ready: boolean }[] };
    for (const target of session.targets) target.ready = false;
    await route.fulfill({ json: session });
  });
  const banner = page.getByRole("alert");
  await page.route("**/api/analyze", async (route) => {
    await expect(banner).toContainText("Building the driver for AMD");
    await route.continue();
  });
  await explorer.open("sky.hlsl");
  await expect(banner).toBeHidden();
  await explorer.stop();
  await expect(banner).toContainText("The server does not answer");
});

test("old errors are marked as old while nothing compiles", async ({ explorer, page }) => {
  await explorer.open("sky.hlsl");
  await explorer.compiled(() => explorer.insertLine(33, "    colour += missing;"));
  await page.getByLabel("as you type").uncheck();
  await explorer.source.focus();
  await explorer.press("Control+z");
  await expect(explorer.status).toHaveText("Not compiled");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await expect(explorer.tab("Errors")).toBeVisible();
  await expect(await explorer.panel("Errors")).toContainText("The text has changed since");
});

test("stale figures follow a line that is moved", async ({ explorer, page }) => {
  const { estimate } = shaderOf(await explorer.open("raymarch.frag"));
  const line = estimate.lines[0]?.line ?? 0;
  await page.getByLabel("as you type").uncheck();
  await explorer.goToLine(line);
  await explorer.press("Alt+ArrowUp", "Alt+ArrowUp");
  await expect(explorer.staleMark).toBeVisible();
  const top = async (selector: string) =>
    Math.round((await page.locator(selector).boundingBox())?.y ?? NaN);
  await expect
    .poll(
      async () => (await top(`.heat-gutter [data-line="${line}"]`)) - (await top(".cm-activeLine")),
    )
    .toBe(0);
});

test("a card that fails is named, with the cause", async ({ explorer, page }) => {
  explorer.write(
    "wide.hlsl",
    explorer.read("blur.hlsl").replace("[numthreads", "[WaveSize(32)] [numthreads"),
  );
  await explorer.open("wide.hlsl", "-t", "rx7900xtx,vega64");
  await expect(page.getByRole("alert")).toContainText(/No time on RX Vega 64: .*WaveSize/);
  await expect((await explorer.panel("Side by side")).getByRole("alert")).toContainText(
    "RX Vega 64",
  );
});

test("an error in a GLSL include is the only one", async ({ explorer }) => {
  await explorer.open("pbr/pbr.frag");
  await explorer.tab("brdf.glsl").click();
  await explorer.compiled(() => explorer.insertLine(2, "float broken() { return missing; }"));
  await expect((await explorer.panel("Errors")).getByRole("listitem")).toHaveText([/brdf.glsl:2/]);
});
