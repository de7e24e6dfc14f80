import { pathToFileURL } from "node:url";
import { expect, test, type Explorer } from "./explorer.ts";
import { run } from "./program.ts";

Object.assign(process.env, { SHADERLENS_DEVICE: "lavapipe" });
test.use({ showsCode: false });
test.describe.configure({ timeout: 240_000 });

const blur = `#version 450
#ifndef TAPS
#define TAPS 64
#endif
layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 colour;
void main() {
  vec4 sum = vec4(0);
  for (int tap = 0; tap < TAPS; ++tap) {
    sum += texture(source, gl_FragCoord.xy / 64.0 + vec2((float(tap) + 0.5) / float(TAPS) * 0.05, 0));
  }
  colour = sum / float(TAPS);
}
`;

async function open(explorer: Explorer, ...words: string[]) {
  explorer.write("blur.frag", blur);
  await explorer.open("blur.frag", "-t", "steamdeck", "--resolution", "256x144", ...words);
}

async function search(explorer: Explorer, knobs: string) {
  const panel = await explorer.panel("Tune");
  await explorer.field("Vary").fill(knobs);
  await explorer.button("Search").click();
  await expect(explorer.button("Search")).toBeVisible({ timeout: 200_000 });
  return panel;
}

test("findings are ranked, previewed, applied and undone", async ({ explorer, page }) => {
  await open(explorer);
  const panel = await search(explorer, "TAPS=1, 32");
  await expect(panel.getByRole("heading")).toHaveText(
    /^The time falls by \d+% on steamdeck, at an error of 0.00/,
  );
  await expect(panel.getByRole("row", { name: "TAPS = 1" })).toContainText("Not safe: the error");
  await expect(panel).toContainText("made-up inputs");

  await panel
    .getByRole("row", { name: "TAPS = 32" })
    .getByRole("button", { name: "Preview" })
    .click();
  await expect(page.getByRole("textbox", { name: "New source" })).toContainText("#define TAPS 32");
  await explorer.tab("Outputs").click();
  await expect(panel).toContainText("The difference cannot be seen");
  await expect(page.getByRole("img", { name: "Error map" })).toBeVisible();
  await expect(explorer.source).toContainText("#define TAPS 64");

  await explorer.compiled(() => explorer.button("Apply").click());
  await expect(explorer.button("Applied")).toBeDisabled();
  await expect(explorer.change).toContainText("faster");
  expect(explorer.read("blur.frag")).toBe(blur);
  await explorer.source.focus();
  await explorer.press("Control+z");
  await expect(explorer.source).toContainText("#define TAPS 64");
});

test("later edits are kept, and one in the way refuses the finding", async ({ explorer, page }) => {
  await open(explorer);
  await explorer.choose("File", "Save as project…");
  await explorer.name("kept");
  const panel = await search(explorer, "TAPS=16,32");
  const apply = (name: string) =>
    panel.getByRole("row", { name }).getByRole("button", { name: "Apply" }).click();
  await explorer.insertLine(12, "// Mine.");
  await apply("TAPS = 32");
  await expect(page.getByText("It was merged with later edits")).toBeVisible();
  await apply("TAPS = 16");
  await expect(page.getByText("has changed in the same lines")).toBeVisible();
  await explorer.save();
  expect(explorer.read("blur.frag")).toBe(
    blur.replace("TAPS 64", "TAPS 32").replace("  colour = sum", "// Mine.\n$&"),
  );
});

test("a knob that is an option is applied to the options", async ({ explorer }) => {
  await open(explorer, "-D", "TAPS=128");
  const panel = await search(explorer, "TAPS=32");
  const row = panel.getByRole("row", { name: "TAPS = 32" });
  await expect(row).toContainText("Compile it with -D TAPS=32.");
  await explorer.compiled(() => row.getByRole("button", { name: "Apply" }).click());
  await expect(explorer.change).toContainText("faster");
  await expect(explorer.source).toContainText("#define TAPS 64");
});

test("Stop ends a search with what it has", async ({ explorer, page }) => {
  await open(explorer);
  const panel = await explorer.panel("Tune");
  await explorer
    .field("Vary")
    .fill(`TAPS=${Array.from({ length: 60 }, (_, index) => 200 + index).join()}`);
  await explorer.button("Search").click();
  await expect(page.getByRole("progressbar", { name: "Search" })).toBeVisible();
  await explorer.button("Stop").click();
  await expect(panel).toContainText("The search was cut short", { timeout: 60_000 });
});

test("mistakes are named, and a report has no such panel", async ({ explorer, page }) => {
  await open(explorer);
  await expect((await search(explorer, "TAP=1")).getByRole("alert")).toContainText("`TAP`");
  await explorer.field("Largest error").fill("a little");
  await expect((await search(explorer, "")).getByRole("alert")).toContainText("from 0 to 1");

  const report = explorer.write(
    "report.html",
    run(explorer.folder, "analyze", "blur.frag", "--format", "html"),
  );
  await page.goto(pathToFileURL(report).href);
  await expect(explorer.tab(/^Time/)).toBeVisible();
  await expect(explorer.tab(/^Tune/)).toBeHidden();
});
