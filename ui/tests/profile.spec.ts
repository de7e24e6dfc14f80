import { pathToFileURL } from "node:url";
import { expect, shaderOf, test, type Explorer } from "./explorer.ts";
import { run } from "./program.ts";

Object.assign(process.env, {
  SHADERLENS_DEVICE: "lavapipe",
  SHADERLENS_VALIDATE: "1",
  LP_NATIVE_VECTOR_WIDTH: "256",
});

const shader = `#version 450
layout(binding = 0) uniform Settings { int steps; float gain; };
layout(location = 0) out vec4 colour;
void main() {
  float sum = 0.0;
  for (int step = 0; step < steps; ++step) {
    sum += sin(gl_FragCoord.x + float(step));
  }
  if (int(gl_FragCoord.x) % 4 == 0) {
    sum = sqrt(sum * gain);
  }
  colour = vec4(0.0, 1.0, 0.0, sum);
}
`;

async function prepare(explorer: Explorer) {
  explorer.write("loop.frag", shader);
  await explorer.open("loop.frag");
  const panel = await explorer.panel("Profile");
  await explorer.compiled(() => explorer.field("Resolution").fill("32x16"));
  await explorer.compiled(() => explorer.field("Values").fill("steps=20"));
  return panel;
}

const profile = (explorer: Explorer) => explorer.compiled(() => explorer.button("Profile").click());

test("the button gives counts, hot spots, a picture and a timeline", async ({ explorer, page }) => {
  const panel = await prepare(explorer);
  const code = shaderOf(await profile(explorer));
  expect(code.loops[0]).toMatchObject({ trips: 20, trips_basis: "measured" });

  const rows = page.getByRole("table", { name: "Lines" }).locator("[data-line]");
  const sine = rows.and(page.locator('[data-line="7"]'));
  await expect(sine).toContainText("10,240");
  await expect(rows.and(page.locator('[data-line="10"]'))).toContainText(/128\s*64\s*25%/);
  await expect(page.locator('.counts-gutter [data-line="7"]')).toHaveText("20×");
  await expect(page.locator("[data-figure=cycles]")).not.toContainText("+");
  await sine.getByRole("button").click();
  await explorer.expectCursorOn("sin(");

  await expect(panel.getByRole("group", { name: "Given inputs" })).toContainText("steps");
  await expect(panel.getByRole("group", { name: /Made-up/ })).toContainText("gain");
  await expect(panel).toContainText("these times are a CPU's");
  const picture = panel.getByAltText("What the shader drew");
  await expect(picture).toHaveJSProperty("naturalWidth", 32);
  const lane = (await explorer.panel("Occupancy")).getByRole("figure");
  await expect(lane.getByRole("img")).toHaveAccessibleName(/Fragment: at most \d+ wave/);
  await expect(lane).toContainText("Static limit on gfx1100: 100%");
});

test("a measurement is saved, and applies until the code changes", async ({ explorer, page }) => {
  await prepare(explorer);
  await profile(explorer);
  await explorer.choose("File", "Save as project…");
  await explorer.name("kept");
  expect(explorer.read("kept/shaderlens.toml")).toContain("32x16");
  expect(run(explorer.folder, "analyze", "kept", "--show", "hot")).toContain("10,240");

  expect(shaderOf(await explorer.open("kept")).live?.invocations).toBe(512);
  const panel = await explorer.panel("Profile");
  await expect(panel.getByAltText("What the shader drew")).toBeVisible();
  await explorer.compiled(() => explorer.insertLine(2, "// A comment moves the lines."));
  await expect(page.locator('.counts-gutter [data-line="8"]')).toHaveText("20×");
  const edited = await explorer.compiled(() => explorer.insertLine(13, "sum = cos(sum);"));
  expect(shaderOf(edited).loops[0]?.trips_basis).toBe("assumed");
  await expect(panel).toContainText("measured on other code");
  await expect(page.locator(".counts-gutter .gutter-bar")).toHaveCount(0);

  await explorer.compiled(() => explorer.button("Discard the measurement").click());
  await explorer.save();
  expect(explorer.find("kept", "profile.json")).toEqual([]);
});

test("a revision is timed against another", async ({ explorer }) => {
  const panel = await prepare(explorer);
  await explorer.choose("Revision", "Copy…");
  await explorer.compiled(() => explorer.name("copy"));
  await explorer.field("Time against").selectOption({ label: "base" });
  await profile(explorer);
  await expect(panel).toContainText("Time of base");
  await expect(panel).toContainText(/the noise: [+-][\d.,]+% \(99% sure/);
});

test("a run that fails says why, and reads no file from outside", async ({ explorer }) => {
  const panel = await prepare(explorer);
  await explorer.compiled(() => explorer.field("Values").fill("stops=20"));
  await explorer.button("Profile").click();
  await expect(panel.getByRole("alert")).toContainText("reads no value `stops`");

  explorer.write("inner/loop.frag", shader);
  explorer.write("settings.bin", Buffer.alloc(16, 0));
  await explorer.open("inner/loop.frag");
  await explorer.panel("Profile");
  await explorer.compiled(() => explorer.field("Files").fill("Settings=../settings.bin"));
  await explorer.button("Profile").click();
  await expect(panel.getByRole("alert")).toContainText("outside the project");
});

test("a report holds its profile", async ({ explorer, page }) => {
  explorer.write("loop.frag", shader);
  const words = ["loop.frag", "--resolution", "32x16", "--set", "steps=20", "--format", "html"];
  const report = explorer.write("report.html", run(explorer.folder, "profile", ...words));
  await page.goto(pathToFileURL(report).href);
  await expect(await explorer.panel("Hot spots")).toContainText("10,240");
  const panel = await explorer.panel("Profile");
  await expect(panel.getByAltText("What the shader drew")).toHaveJSProperty("naturalHeight", 16);
  await expect(explorer.button("Profile")).toBeHidden();
});

test("counts of other code or values are called stale", async ({ explorer }) => {
  await prepare(explorer);
  await profile(explorer);
  await expect(explorer.status).toHaveText("Up to date");
  const other = await explorer.compiled(() => explorer.field("Values").fill("steps=5"));
  expect(shaderOf(other).live).toBeUndefined();
  await expect(explorer.status).toHaveText("Counts are stale");
  await explorer.field("Values").fill("steps=20");
  await expect(explorer.status).toHaveText("Up to date");
  await explorer.field("Resolution").fill("64x64");
  await expect(explorer.status).toHaveText("Counts are stale");
  await explorer.field("Resolution").fill("32x16");
  await explorer.compiled(() => explorer.insertLine(9, "  sum = cos(sum);"));
  await expect(explorer.status).toHaveText("Counts are stale");
});

test("a profile can be cancelled, which ends its run", async ({ explorer }) => {
  const panel = await prepare(explorer);
  await explorer.field("Resolution").fill("1024x1024");
  await explorer.compiled(() => explorer.field("Values").fill("steps=60000"));
  await explorer.button("Profile").click();
  await expect.poll(() => explorer.childrenOfServer()).toContain("shaderlens-runner");
  await explorer.button("Cancel profile").click();
  await expect
    .poll(() => explorer.childrenOfServer(), { timeout: 5000 })
    .not.toContain("shaderlens-runner");
  await expect(panel).toContainText("Nothing is measured yet");
  await explorer.field("Resolution").fill("32x16");
  await explorer.compiled(() => explorer.field("Values").fill("steps=20"));
  expect(shaderOf(await profile(explorer)).live?.invocations).toBe(512);
});

test("a report shows its defines and its picture", async ({ explorer, page }) => {
  await prepare(explorer);
  await explorer.compiled(() => explorer.field("Defines").fill("QUALITY=3"));
  await profile(explorer);
  await explorer.choose("File", "Save as project…");
  await explorer.name("kept");
  const reports = [
    ["analyze", "kept"],
    ["profile", "loop.frag", "-D", "QUALITY=3", "--resolution", "32x16"],
  ];
  for (const [index, words] of reports.entries()) {
    run(explorer.folder, ...words, "--format", "html", "-o", `${index}.html`);
    await page.goto(pathToFileURL(`${explorer.folder}/${index}.html`).href);
    const overview = page.getByRole("tabpanel", { name: "Overview" });
    await expect(overview).toContainText(/Defines\s*QUALITY=3/);
    await expect(overview.getByAltText("What the shader drew")).toHaveJSProperty(
      "naturalWidth",
      32,
    );
  }
});
