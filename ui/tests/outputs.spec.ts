import { expect, test, type Explorer } from "./explorer.ts";

Object.assign(process.env, { SHADERLENS_DEVICE: "lavapipe", SHADERLENS_VALIDATE: "1" });

const shader = (red: string) => `#version 450
layout(location = 0) out vec4 colour;
void main() {
  float red = ${red};
  colour = vec4(red, 0.25, 0.0, 1.0);
}
`;

async function compareWith(explorer: Explorer, old: string, now: string) {
  explorer.write("a.frag", shader(old));
  await explorer.open("a.frag", "--resolution", "64x32");
  await explorer.compiled(() => explorer.replaceSource(shader(now)));
  await explorer.choose("Revision", "Compare");
  await explorer.tab("Outputs").click();
  return explorer.page.getByRole("region", { name: "Output figures" });
}

function colourOf(explorer: Explorer, name: string, x: number) {
  return explorer.page
    .getByRole("img", { name })
    .evaluate(
      (canvas: HTMLCanvasElement, column) => [
        ...(canvas.getContext("2d")?.getImageData(column, 0, 1, 1).data ?? []),
      ],
      x,
    );
}

test("both pictures show under a wipe, with their error and values", async ({ explorer, page }) => {
  const figures = await compareWith(explorer, "0.5", "gl_FragCoord.x < 48.0 ? 0.5 : 1.0");
  await expect(figures).toContainText(/Largest error\s*0.5/);
  expect(await colourOf(explorer, "Old picture", 60)).toEqual([128, 64, 0, 255]);
  expect(await colourOf(explorer, "New picture", 60)).toEqual([255, 64, 0, 255]);
  expect(await colourOf(explorer, "Error map", 0)).toEqual([0, 0, 0, 255]);
  expect((await colourOf(explorer, "Error map", 60))[0]).toBe(255);

  const picture = page.getByRole("img", { name: "Old picture" });
  const { x, y, width, height } = (await picture.boundingBox()) ?? {
    x: 0,
    y: 0,
    width: 0,
    height: 0,
  };
  await page.mouse.click(x + (width * 57.6) / 64, y + (height * 8.5) / 32);
  await expect(explorer.field("Wipe")).toHaveValue("90");
  await expect(page.getByRole("img", { name: "New picture" })).toHaveCSS("clip-path", /90%/);
  const values = page.getByRole("status", { name: "Values under the pointer" });
  await expect(values).toHaveText(/^57, 8Old 0.5 0.25 0 1New 1 0.25 0 1FLIP 0\.\d+$/);

  await figures.getByText("Values on each line").first().click();
  await expect(figures.getByRole("row", { name: /float red/ })).toContainText("63.5");
});

test("exposure brings out what is brighter than white", async ({ explorer }) => {
  await compareWith(explorer, "8.0", "16.0");
  expect((await colourOf(explorer, "Old picture", 0))[0]).toBe(255);
  await explorer.field("Exposure").fill("-4");
  await expect.poll(async () => (await colourOf(explorer, "Old picture", 0))[0]).toBe(186);
  expect((await colourOf(explorer, "New picture", 0))[0]).toBe(255);
});

test("a new NaN is magenta, and its line is named", async ({ explorer }) => {
  const figures = await compareWith(explorer, "0.5", "sqrt(gl_FragCoord.x - 2.0)");
  await expect(figures).toContainText("64 new NaNs or infinities");
  await expect(figures).toContainText(/First made at\s*a.frag:4/);
  expect(await colourOf(explorer, "New picture", 0)).toEqual([255, 0, 255, 255]);
});
