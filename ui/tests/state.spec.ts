import { expect, shaderOf, test } from "./explorer.ts";

test("state is inferred until it is set, and changes the code", async ({ explorer, page }) => {
  const inferred = shaderOf(await explorer.open("sky.hlsl"));
  await explorer.tab("Pipeline state").click();
  const mark = page.getByRole("group", { name: "Render targets" }).getByText("inferred");
  await expect(mark).toBeVisible();

  const format = explorer.field("Format of render target 0");
  const set = await explorer.compiled(() => format.selectOption("R32G32B32A32_SFLOAT"));
  expect(shaderOf(set).code_hash).not.toBe(inferred.code_hash);
  await expect(mark).toBeHidden();
  await explorer.compiled(() => explorer.field("Blend of render target 0").selectOption("custom"));
  const blend = explorer.field("Blend of render target 0, as text");
  const blended = await explorer.compiled(() => blend.fill("dst_alpha one add"));
  expect(blended.state?.render_targets?.[0]?.blend).toContain("dst_alpha");

  const reset = await explorer.compiled(() => explorer.button("Reset Render targets").click());
  expect(shaderOf(reset).code_hash).toBe(inferred.code_hash);
  await expect(mark).toBeVisible();

  const narrow = await explorer.compiled(() => explorer.field("Wave size").selectOption("32"));
  expect(shaderOf(narrow).wave_size).toBe(32);
  await explorer.compiled(() => explorer.field("Samples").selectOption("4"));
  const depth = explorer.field("Depth format");
  const { state } = await explorer.compiled(() => depth.selectOption({ index: 1 }));
  expect(state).toMatchObject({ samples: 4, depth_format: await depth.inputValue() });
});

test("a layout or root signature that does not fit names the binding", async ({ explorer }) => {
  await explorer.open("sky.hlsl");
  await explorer.tab("Pipeline state").click();
  const errors = await explorer.panel("Errors");
  await explorer.compiled(() => explorer.field("Binding of descriptor 0").fill("7"));
  await expect(errors).toContainText(/error.*Sky/);

  await explorer.field("Resources are bound by").selectOption("Root signature");
  const sign = (text: string) =>
    explorer.compiled(() => explorer.field("Root signature").fill(text));
  shaderOf(await sign("CBV(b0)"));
  await expect(errors).not.toContainText("error");
  await sign("CBV(b3)");
  await expect(errors).toContainText(/error.*b0/);
});

test("the input layout and topology can be edited", async ({ explorer }) => {
  const inferred = shaderOf(await explorer.open("pbr/pbr.vert", "pbr/pbr.frag"), "vertex");
  await explorer.tab("Pipeline state").click();
  const instanced = await explorer.compiled(() =>
    explorer.field("Per instance of buffer 0").check(),
  );
  expect(shaderOf(instanced, "vertex").code_hash).not.toBe(inferred.code_hash);
  const topology = explorer.field("Topology");
  const lines = (await topology.locator("option").allInnerTexts()).find((name) =>
    /line/.test(name),
  );
  const { state } = await explorer.compiled(() => topology.selectOption(lines ?? "missing"));
  expect(state?.topology).toBe(lines);

  await explorer.compiled(() => explorer.button("Remove attribute 0").click());
  await expect(await explorer.panel("Errors")).toContainText(/error.*location 0/);
});

test("a change of wave size is judged by the lanes in flight", async ({ explorer, page }) => {
  const wide = shaderOf(await explorer.open("sky.hlsl"));
  await explorer.tab("Pipeline state").click();
  const result = await explorer.compiled(() => explorer.field("Wave size").selectOption("32"));
  const lanes = shaderOf(result).occupancy.waves * 32;
  const lost = wide.occupancy.waves * 64 - lanes;
  await expect(page.locator('[data-figure="waves"] .worse')).toHaveText(` −${lost} lanes`);
  await explorer.panel("Side by side");
  await expect(page.getByRole("row", { name: /^Lanes in flight/ })).toContainText(`${lanes}`);
});
