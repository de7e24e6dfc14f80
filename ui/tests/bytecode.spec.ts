import { readFileSync } from "node:fs";
import { expect, shaderOf, test } from "./explorer.ts";

const compiled = (name: string) =>
  readFileSync(new URL(`../../tests/bytecode/compiled/${name}`, import.meta.url));

test("bytecode opens at its embedded source, with its root signature", async ({ explorer }) => {
  explorer.write("game.cso", compiled("lamps_debug.dxil"));
  const result = await explorer.open("game.cso", "-t", "steamdeck");
  await explorer.expectShown(shaderOf(result, "fragment"));
  await expect(explorer.tab("lamps.hlsl (read-only)")).toHaveAttribute("aria-selected", "true");
  await expect(explorer.source).toContainText("cbuffer Room");
  await expect(explorer.tab("game.cso")).toHaveCount(0);
  await explorer.tab("Pipeline state").click();
  await expect(explorer.field("Root signature")).toHaveValue(/RootConstants\(b1/);
});

test("bytecode without debug information opens at its disassembly", async ({ explorer }) => {
  explorer.write("game.cso", compiled("lamps.dxbc"));
  await explorer.open("game.cso");
  await expect(explorer.source).toContainText("dcl_sampler");
  await expect(explorer.saveState).toHaveText("Saved");
});
