import { join } from "node:path";
import type { Capture } from "../src/model/types.ts";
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
