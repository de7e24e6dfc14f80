import { allDependents, allDependsOn } from "../src/model/dependencies.ts";
import type { Shader } from "../src/model/types.ts";
import { expect, shaderOf, test } from "./explorer.ts";

test("columns can be dragged, moved by key and hidden, and stay so", async ({ explorer, page }) => {
  await explorer.open("sky.hlsl");
  const heading = (name: string) => page.getByRole("columnheader", { name });
  const order = () =>
    page.getByRole("columnheader").evaluateAll((all) => all.map((each) => each.ariaLabel));
  await heading("Register pressure").dragTo(heading("Unit and cycles"));
  await heading("Lifetimes").press("ArrowLeft");
  await explorer.choose("View", "Dependencies");
  const arranged = ["Register pressure", "Unit and cycles", "Lifetimes", "Instruction"];
  await expect.poll(order).toEqual(arranged);
  await expect(explorer.row(0).getByRole("gridcell").last()).toContainText("s_wqm");
  await explorer.open("sky.hlsl");
  await expect.poll(order).toEqual(arranged);
});

test("an instruction shows its unit, cycles and dependencies both ways", async ({ explorer }) => {
  const { instructions } = shaderOf(await explorer.open("sky.hlsl"));
  const root = instructions.find((each) => each.opcode === "v_rsq_f32");
  if (!root) throw new Error("the sky has no reciprocal root");
  await explorer.field("Search instructions").fill("v_rsq");
  await expect(explorer.selectedRow.locator(".cell.cycles")).toHaveText(root.unit + root.cycles);
  await expect(explorer.listing.locator(".arc.needs")).toHaveCount(root.depends_on.length);
  await expect(explorer.listing.locator(".arc.feeds")).toHaveCount(root.dependents.length);

  await explorer.listing.press("]");
  await explorer.expectSelected(root.dependents.find((each) => each.kind === "data")?.instruction);
  await explorer.press("[");
  await explorer.expectSelected(instructions.indexOf(root));
  const producer = root.depends_on[0]?.instruction ?? -1;
  const details = await explorer.panel("Instruction");
  await details.getByRole("button", { name: instructions[producer]?.text }).first().click();
  await explorer.expectSelected(producer);
});

test("pressure is drawn against the allocation, for each register type", async ({ explorer }) => {
  const { register_files: files, blocks } = shaderOf(await explorer.open("raymarch.frag"));
  expect(files.length).toBeGreaterThan(1);
  for (const { name, allocated, peak_at, peak_live } of files) {
    await explorer.field("Register type").selectOption(name);
    await explorer.listing.press("Home");
    await expect(explorer.selectedRow).toContainText(
      `peak ${blocks[0]?.peak_live[name]}/${allocated}`,
    );
    await explorer.button("Go to max pressure").click();
    await explorer.expectSelected(peak_at);
    await expect(explorer.selectedRow.locator(".pressure")).toHaveText(`${peak_live} max`);
  }
});

test("the lifetime grid explains a cell, and pins registers", async ({ explorer, page }) => {
  const { instructions, register_files } = shaderOf(await explorer.open("sky.hlsl"));
  const index = instructions.findIndex((each) => each.opcode === "lds_param_load");
  const [written = ""] = instructions[index]?.writes ?? [];
  const track = register_files[0]?.lifetimes?.findIndex((each) => each.register === written) ?? 0;
  const cell = await explorer.row(index).locator(".lifetimes").boundingBox();
  const [x, y] = [(cell?.x ?? 0) + 8 + 8 * track, (cell?.y ?? 0) + 9];
  await page.mouse.move(x, y);
  await expect(explorer.tooltip).toContainText(`${written}: written`);
  await page.mouse.move(x, y + 18);
  await expect(explorer.tooltip).toContainText(`${written}: live`);
  for (const mark of ["live", "read", "written"]) {
    await expect(page.locator(`.drawing .${mark}`)).toHaveAttribute("d", /^M/);
  }

  const pins = page.locator(".track-name.pinned");
  await page.mouse.dblclick(x, y);
  await expect(pins).toHaveText([written]);
  await expect(explorer.row(index)).toHaveClass(/touches-pin/);
  await explorer.listing.press("ArrowRight");
  await expect(explorer.tooltip).toContainText("v0: live");
  await explorer.press("p");
  await expect(pins).toHaveText([written, "v0"]);
  await explorer.button("Unpin all").click();
  await expect(pins).toHaveCount(0);
});

test("the dependencies that a result keeps in sets count as an instruction's own", () => {
  const lists = { depends_on: [], dependents: [] };
  const shader = {
    instructions: [lists, lists, { ...lists, depends_on_sets: [1] }],
    dependency_sets: [
      { kind: "data", instructions: [0], sets: [] },
      { kind: "data", instructions: [1], sets: [0] },
    ],
  } as unknown as Shader;
  expect(allDependsOn(shader, 2).map((each) => each.instruction)).toEqual([1, 0]);
  expect(allDependents(shader, 0)).toEqual([{ instruction: 2, kind: "data" }]);
});
