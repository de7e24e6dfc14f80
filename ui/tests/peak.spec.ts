import { expect, shaderOf, test } from "./explorer.ts";
import { run } from "./program.ts";

test.use({ viewport: { width: 1280, height: 800 } });

const squeezed = (text: string) => text.trim().replace(/\s+/g, " ");

for (const target of ["gfx1100", "a740", "dg2", "rtx4080"]) {
  test(`the Peak panel says what --show peak does, on ${target}`, async ({ explorer, page }) => {
    const words = ["raymarch.frag", "-t", target];
    const { wave_size: lanes } = shaderOf(await explorer.open(...words));
    const printed = run(explorer.folder, "analyze", ...words, "--show", "peak");
    const view = printed
      .split("Values live at the peak")
      .find((each) => new RegExp(`^.*(wave|SIMD)${lanes}`).test(each));
    const tables =
      view
        ?.trim()
        .split(/\n(?=\d)/)
        .slice(1) ?? [];
    expect(tables).not.toEqual([]);
    for (const table of tables.filter((each) => !each.startsWith("0 "))) {
      await explorer.field("Register type").selectOption(table.split(" ")[1] ?? "");
      await explorer.button("Go to max pressure").click();
      const rows = page.getByRole("tabpanel", { name: "Peak" }).getByRole("row");
      await expect
        .poll(async () => (await rows.allInnerTexts()).map(squeezed))
        .toEqual(table.split("\n").map(squeezed));
    }
    await expect(explorer.tab("Instruction")).toBeInViewport({ ratio: 1 });
  });
}

test("the peak's lines are lit, and a row narrows them", async ({ explorer, page }) => {
  const { locations, register_files } = shaderOf(await explorer.open("raymarch.frag"));
  const source = explorer.read("raymarch.frag").split("\n");
  const value = register_files[0]?.peak_values.find((each) => each.register === "v4");
  const textOf = (indices: number[] = []) =>
    source[(locations[indices[0] ?? -1]?.line ?? 0) - 1]?.trim() ?? "no such line";
  const [making, lastUsing] = [page.locator(".making-line"), page.locator(".last-using-line")];
  await explorer.listing.press("m");
  await expect.poll(() => making.count()).toBeGreaterThan(1);

  await explorer.button(/^v4\b/).click();
  await expect(making).toHaveText([textOf(value?.made_at)]);
  await expect(making).toBeInViewport();
  await page.locator(".peak-values .chosen td").last().getByRole("button").press("Enter");
  await expect(lastUsing).toHaveText([textOf(value?.last_used_at)]);
  await expect(lastUsing).toBeInViewport();
  await expect(explorer.source).not.toBeFocused();

  await explorer.panel("Time");
  await expect(making.or(lastUsing)).toHaveCount(0);
});
