import { expect, shaderOf, test, type Explorer } from "./explorer.ts";

test.use({ viewport: { width: 1280, height: 800 } });

/** Keeps more than 100 registers live around a loop. */
function openCrowded(explorer: Explorer, target: string) {
  const names = Array.from({ length: 28 }, (_, index) => `x${index}`);
  const lines = [
    "#version 450",
    "layout(location = 0) out vec4 colour;",
    "void main() {",
    ...names.map((name, index) => `vec4 ${name} = gl_FragCoord * ${index}.5;`),
    "for (int step = 0; step < int(gl_FragCoord.x); ++step) {",
    ...names.map((name, index) => `${name} += ${name} * ${names.at(index - 1)};`),
    `} colour = ${names.join(" + ")}; }`,
  ];
  explorer.write("crowded.frag", lines.join("\n"));
  return explorer.open("crowded.frag", "-t", target);
}

const cases = [
  { name: "last", target: "gfx1100", moves: 0, whole: false },
  { name: "before the code", target: "rtx4080", moves: 2, whole: false },
  { name: "after long instructions", target: "dg2", moves: 0, whole: true },
];

for (const { name, target, moves, whole } of cases) {
  test(`the grid scrolls alone when it is ${name}`, async ({ explorer, page }) => {
    const registers = shaderOf(await openCrowded(explorer, target)).register_files[0]?.lifetimes;
    const count = registers?.length ?? 0;
    expect(count).toBeGreaterThan(100);
    const heading = page.getByRole("columnheader", { name: "Lifetimes" });
    for (let move = 0; move < moves; move++) await heading.press("ArrowLeft");
    if (whole) await explorer.choose("View", "Never shorten instructions");
    await explorer.row(1).locator(".opcode").click();
    const opcode = explorer.selectedRow.locator(".opcode");
    const before = await opcode.boundingBox();
    const expectCodeInPlace = async () => {
      expect(await opcode.boundingBox()).toEqual(before);
      await expect(opcode).toBeInViewport({ ratio: 1 });
    };

    await explorer.press(...Array<string>(count).fill("ArrowRight"));
    await expect(explorer.tooltip).toContainText(`${registers?.at(-1)?.register}:`);
    await expectCodeInPlace();
    await expect(page.locator(".track.current")).toBeInViewport();

    const firstName = heading.locator(".track-name").first();
    await explorer.selectedRow.locator(".lifetimes").hover({ force: true });
    await page.mouse.wheel(-5000, 0);
    await expect(firstName).toBeInViewport();
    await page.mouse.wheel(300, 0);
    await expect(firstName).not.toBeInViewport();
    await expectCodeInPlace();

    const scrollbar = page.getByRole("group", { name: "Scroll Lifetimes" });
    await scrollbar.evaluate((bar) => (bar.scrollLeft = bar.scrollWidth));
    await expect(page.locator(".track.current")).toBeInViewport();
    await expectCodeInPlace();
  });
}
