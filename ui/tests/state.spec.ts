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

const signature = "RootConstants(num32BitConstants=4, b0), DescriptorTable(SRV(t0, space=100))";
const signed = `
cbuffer Paint : register(b0) { float4 tint; };
Texture2D picture : register(t0, space100);
[RootSignature("${signature}")]
float4 main(float4 at : SV_Position) : SV_Target { return picture[uint2(at.xy)] * tint; }
`;

test("the shader's root signature shows, and can be changed", async ({ explorer, page }) => {
  explorer.write("signed.hlsl", signed);
  const own = shaderOf(await explorer.open("signed.hlsl"));
  await explorer.tab("Pipeline state").click();
  const kind = explorer.field("Resources are bound by");
  const text = explorer.field("Root signature");
  const mark = page.getByRole("group", { name: "Resources are bound by" }).getByText("inferred");
  await expect(kind).toHaveValue("Root signature");
  await expect(text).toHaveValue(signature.replace("), D", "),\nD"));
  await expect(mark).toBeVisible();

  const edited = await explorer.compiled(() => text.fill("CBV(b0), SRV(t0, space=100)"));
  expect(shaderOf(edited).code_hash).not.toBe(own.code_hash);
  await expect(mark).toBeHidden();

  await explorer.compiled(() => kind.selectOption("Descriptor layout"));
  await expect(text).toBeHidden();
  await expect(explorer.field("Set of descriptor 1")).toHaveValue("100");

  const reset = await explorer.compiled(() => explorer.button("Reset Root signature").click());
  expect(shaderOf(reset).code_hash).toBe(own.code_hash);
  await expect(text).toHaveValue(/^RootConstants/);
});

test("the route shows, and can be chosen", async ({ explorer, page }) => {
  await explorer.open("sky.hlsl");
  const summary = page.getByRole("group", { name: "Summary" });
  await expect(summary).toContainText("HLSL > SPIR-V > Vulkan driver");
  await explorer.tab("Options").click();
  await explorer.compiled(() => explorer.field("Route of HLSL").selectOption("dxil"));
  await expect(await explorer.panel("Errors")).toContainText("shaderlens install dxc");
});

test("a change to a dump's batch file is compiled", async ({ explorer }) => {
  const script = (value: number) => `%DXC% -T ps_6_6 -E Shade -D VALUE=${value} Flat.usf\r\n`;
  explorer.write("dump/Flat.usf", "float4 Shade() : SV_Target0 { return VALUE; }\n");
  explorer.write("dump/CompileDXC.bat", script(1));
  const before = shaderOf(await explorer.open("dump/Flat.usf"));
  const write = () => Promise.resolve(explorer.write("dump/CompileDXC.bat", script(2)));
  expect(shaderOf(await explorer.compiled(write)).code_hash).not.toBe(before.code_hash);
});
