import { join } from "node:path";
import { timeText } from "../src/model/time.ts";
import type { Capture, FrameEstimate } from "../src/model/types.ts";
import { expect, shaderOf, test, type Explorer } from "./explorer.ts";
import { examples, run } from "./program.ts";

const saved = join(examples, "..", "tests", "captures");
const recording = join(saved, "version-1.slcap");

async function openRecording(explorer: Explorer) {
  await explorer.openList(recording);
  const capture = JSON.parse(run(saved, "import", recording, "--format", "json")) as Capture;
  const tree = explorer.page.getByRole("treegrid", { name: "Events" });
  const named = (name: string) => capture.events.find((each) => each.name === name)?.index ?? -1;
  return { capture, tree, named, row: (index: number) => tree.locator(`#event-${index}`) };
}

test("the tree has chosen counters as sortable columns, with roll-ups", async ({ explorer }) => {
  const { capture, tree, named, row } = await openRecording(explorer);
  await expect(row(named("Simulate")).getByRole("gridcell", { name: "30%" })).toBeVisible();
  await explorer.choose("Columns", "Workgroups");
  await expect(row(named("Simulate")).getByRole("gridcell").last()).toHaveText("6");
  await explorer.button("Workgroups").hover();
  await expect(explorer.tooltip).toHaveText("Workgroups that were dispatched");

  await explorer.field("without regions").check();
  await explorer.button("Workgroups").click();
  await expect(tree.locator(".event-name").first()).toHaveText("vkCmdDispatch 4, 1, 1");
  await expect(tree.locator(".event-name").nth(1)).toHaveText("vkCmdDispatch 2, 1, 1");
  await explorer.button("Time").click();
  const work = capture.events.filter((each) => each.name.startsWith("vkCmd"));
  const order = work.toSorted((one, other) => (other.time ?? 0) - (one.time ?? 0));
  await expect(tree.locator(".event-number")).toHaveText(order.map((each) => String(each.index)));
});

test("the keys walk and fold the tree, and names stay text", async ({ explorer }) => {
  const { tree, named, row } = await openRecording(explorer);
  await expect(tree.getByText('Shading <b>&"').first()).toBeVisible();
  await row(named("Opaque")).click();
  await explorer.press("ArrowLeft");
  await expect(row(named("Triangle"))).toBeHidden();
  await explorer.press("ArrowRight", "ArrowDown", "ArrowDown");
  await expect(row(named("Triangle"))).toHaveAttribute("aria-selected", "true");
});

test("the card ranks the units of the selected event", async ({ explorer }) => {
  const { tree, named, row } = await openRecording(explorer);
  const units = explorer.page.getByRole("list", { name: "Units" }).getByRole("listitem");
  await expect(explorer.page.getByText("No counter tells how busy")).toBeVisible();
  await row(named("Triangle")).click();
  await expect(units).toHaveText([/Raster Busy.*35%/, /ALU Busy.*0%/]);
  await tree.press("End");
  await expect(units).toHaveText([/ALU Busy.*20%/, /Raster Busy.*5%/]);
});

test("the timeline zooms, has graphs and waves, and shows the selection", async ({ explorer }) => {
  const { named, row } = await openRecording(explorer);
  const timeline = explorer.page.getByRole("region", { name: "Timeline" });
  for (const name of ["ALU Busy", "Occupancy: compute", "Occupancy: fragment"]) {
    await expect(timeline.getByRole("group", { name }).locator("path")).toHaveAttribute("d", /^M/);
  }
  const slice = timeline.locator(`[data-event="${named("Opaque")}"]`);
  const width = async () => (await slice.boundingBox())?.width ?? 0;
  await slice.click();
  await expect(row(named("Opaque"))).toHaveAttribute("aria-selected", "true");
  await expect(slice).toHaveClass(/selected/);
  const before = await width();
  expect((await timeline.locator(".spotlight div").boundingBox())?.width).toBeCloseTo(before, 0);
  await explorer.page.mouse.wheel(0, -100);
  await expect.poll(width).toBeGreaterThan(1.1 * before);
  await explorer.button("Selection").click();
  const lane = await timeline.locator(".time-lane-body").first().boundingBox();
  await expect.poll(width).toBeCloseTo(0.8 * (lane?.width ?? 0), -1);
  await explorer.button("All").click();
  await expect.poll(width).toBeCloseTo(before, 0);
});

test("a draw opens in the explorer, with its state and counts", async ({ explorer }) => {
  const { named, row } = await openRecording(explorer);
  await row(named("vkCmdDraw")).click();
  const result = await explorer.compiled(() => explorer.button("Open in explorer").click());
  expect(result.inferred).toEqual([]);
  expect(shaderOf(result)).toHaveProperty("live.invocations", 4 * 64 * 64);
  await explorer.compiled(() =>
    explorer.field("Current revision").selectOption({ label: "source" }),
  );
  await expect(explorer.source).toContainText("// every");
  await explorer.press("Control+s");
  await explorer.name("shading");
  expect(explorer.read("shading/source/shade.frag")).toContain("// the left quarter");
  await explorer.button("Back to the capture").click();
  await expect(row(named("vkCmdDraw"))).toHaveAttribute("aria-selected", "true");
});

test("an archive has pipelines but no events", async ({ explorer }) => {
  await explorer.openList(join(saved, "classic.foz"));
  await expect(explorer.tab("Events")).toBeHidden();
  const row = explorer.page.getByRole("row").filter({ hasText: "compute" });
  await explorer.compiled(() => row.getByRole("button").click());
  await expect(explorer.source).toContainText("value = scramble(value);");
});

const withInputs = join(saved, "inputs.slcap");

/** The share of a canvas's pixels that are opaque. */
function opaqueShare(canvas: HTMLCanvasElement): number {
  const { data } = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
  return (
    (data?.filter((each, at) => at % 4 === 3 && each === 255).length ?? 0) /
    (canvas.width * canvas.height)
  );
}

test("a draw shows its pixels and its textures, and each pass its picture", async ({
  explorer,
}) => {
  await explorer.openList(withInputs);
  const card = explorer.page.getByRole("region", { name: "Selected event" });
  const large = card.getByRole("figure").locator("canvas");
  await explorer.page.locator("#event-11").click();
  await expect(card.getByText("Pixels of this draw: 3,072")).toBeVisible();
  expect(await large.evaluate(opaqueShare)).toBe(0.75);
  await explorer.field("dim other pixels").uncheck();
  await expect.poll(() => large.evaluate(opaqueShare)).toBe(1);
  await explorer.field("dim other pixels").check();
  await card.getByRole("button", { name: "skins[5]" }).click();
  await expect(card.getByRole("figure")).toContainText("256×256 R8G8B8A8_UNORM, 4 levels");
  await expect(large).toHaveAttribute("width", "256");
  await explorer.page.locator("#event-8").click();
  await expect(card.getByText("Pixels of this draw: 1,024")).toBeVisible();

  await explorer.tab("Passes").click();
  const passes = explorer.page.getByRole("group", { name: "Passes" });
  await expect(passes.getByRole("button")).toHaveText([
    /no picture.*Plan/,
    /no picture.*Drift/,
    /Prepass/,
    /Surfaces/,
  ]);
  await expect(passes.locator("canvas")).toHaveCount(2);
  await passes.getByRole("button", { name: "Surfaces" }).click();
  await expect(card.getByRole("heading", { name: "Event 10" })).toBeVisible();
});

test("events are searched, and have the estimate of the command line", async ({ explorer }) => {
  await explorer.openList(withInputs, "-t", "steamdeck");
  const numbers = explorer.page.locator(".event-number");
  await explorer.field("Search events").fill("surfaces indirect");
  await expect(numbers).toHaveText(["0", "9", "10", "11"]);
  await explorer.field("Search events").fill("DRIFT.comp");
  await expect(numbers).toHaveText(["0", "4", "5"]);
  for (const card of ["steamdeck", "quest3"]) {
    const frame = JSON.parse(
      run(saved, "import", withInputs, "-t", card, "--format", "json"),
    ) as FrameEstimate;
    const time = frame.events.find((each) => each.event === 5)?.times[0]?.microseconds ?? 0;
    await expect(explorer.page.locator("#event-5 .event-estimate")).toHaveText(timeText(time));
    await explorer.field("Estimate on").selectOption("quest3");
  }
  await explorer.tab("Lines").click();
  const lines = explorer.page.getByRole("list", { name: "Dearest lines" });
  await expect(lines.getByRole("listitem").first()).toContainText("panel.vert:12");
});

test("an event opens on its own inputs, and is saved with them", async ({ explorer }) => {
  await explorer.openList(withInputs);
  await explorer.page.locator("#event-11").click();
  await explorer.compiled(() => explorer.button("Open in explorer").click());
  await expect(explorer.page.getByText("3072 fragments at 64x64").first()).toBeVisible();
  await explorer.button("Profile").first().click();
  await expect(explorer.page.getByText("event 11 of inputs.slcap").first()).toBeVisible({
    timeout: 60_000,
  });
  await explorer.press("Control+s");
  await explorer.name("surfaces");
  expect(explorer.read("surfaces/shaderlens.toml")).toContain('replay = "event.slreplay"');
  expect(run(explorer.folder, "analyze", "surfaces")).toContain("3072 fragments at 64x64");
});
