// Searching for a register, and following one.
import type { Instruction } from "../src/model/types.ts";
import { expect, shaderOf, test } from "./explorer.ts";

const shader = `#version 450
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) buffer Data { vec4 data[]; };
layout(location = 0) in vec2 place;
layout(location = 0) out mediump vec4 colour;
void main() {
  mediump vec4 texel = texture(picture, place * place);
  texel = texel * texel + texel.yzwx;
  if (texel.x > 0.3) { texel += data[int(place.x)]; data[3] = texel; }
  colour = texel.y > 0.1 ? texel : texel.wzyx;
}`;

const searches = [
  { target: "gfx1100", register: "s1", within: "s_mov_b64 s[0:1], exec", operand: "s[0:1]" },
  { target: "a740", register: "r1.w", within: "sam.base0", operand: "hr3.x" },
  { target: "a740", register: "r4", within: "ldib", operand: "r3.w" },
  { target: "dg2", register: "g66", within: "mad(16) g65", operand: "g65" },
  { target: "rtx4080", register: "r5", within: "tex.2d", operand: "r4..6" },
];

for (const { target, register, within, operand } of searches) {
  test(`${register} is found within ${operand} on ${target}`, async ({ explorer, page }) => {
    explorer.write("ranges.frag", shader);
    const { instructions } = shaderOf(await explorer.open("ranges.frag", "-t", target));
    const uses = instructions.filter(({ reads, writes }) =>
      [...reads, ...writes].some((name) => name === register || name.startsWith(`${register}.`)),
    );
    await explorer.field("Search instructions").fill(register);
    await expect(page.getByLabel("Matches")).toHaveText(`1/${uses.length}`);
    const position = uses.findIndex(({ text }) => text.includes(within) && text.includes(operand));
    await explorer.press(...Array<string>(position).fill("Enter"));
    await expect(explorer.selectedRow.locator("mark")).toHaveText([operand]);
  });
}

for (const [target, file] of [
  ["gfx1100", "raymarch.frag"],
  ["a740", "raymarch.frag"],
  ["dg2", "raymarch.frag"],
  ["rtx4080", "ranges.frag"],
] as const) {
  test(`[ follows a value before a mask or a later trip on ${target}`, async ({ explorer }) => {
    explorer.write("ranges.frag", shader);
    const { instructions, register_files } = shaderOf(await explorer.open(file, "-t", target));
    const values = register_files[0]?.lifetimes?.map((each) => each.register) ?? [];
    const dataOf = ({ depends_on }: Instruction) =>
      depends_on.filter((each) => each.kind === "data").map((each) => each.instruction);
    const producerOf = (consumer: Instruction, index: number) =>
      dataOf(consumer).findLast(
        (from) =>
          from < index &&
          instructions[from]?.writes.some(
            (name) => values.includes(name) && consumer.reads.includes(name),
          ),
      );
    const index = instructions.findIndex((each, at) => {
      const producer = producerOf(each, at);
      return producer !== undefined && producer !== dataOf(each).at(-1);
    });
    const consumer = instructions[index];
    if (!consumer) throw new Error("no instruction has a mask after its value");
    await explorer.field("Search instructions").fill(consumer.text);
    await explorer.expectSelected(index);
    await explorer.listing.press("[");
    await explorer.expectSelected(producerOf(consumer, index));
  });
}

test("] follows a value to its next use, before a mask or a later trip", async ({ explorer }) => {
  const { instructions } = shaderOf(await explorer.open("raymarch.frag"));
  const dataOf = ({ dependents }: Instruction) =>
    dependents.filter((each) => each.kind === "data").map((each) => each.instruction);
  const nextUse = (producer: Instruction, index: number) =>
    dataOf(producer).find(
      (to) =>
        to > index &&
        instructions[to]?.reads.some((name) => /\d/.test(name) && producer.writes.includes(name)),
    );
  const index = instructions.findIndex(
    (each, at) => ![undefined, dataOf(each)[0]].includes(nextUse(each, at)),
  );
  const producer = instructions[index];
  if (!producer) throw new Error("every instruction feeds its next use first");
  await explorer.field("Search instructions").fill(producer.text);
  await explorer.expectSelected(index);
  await explorer.listing.press("]");
  await explorer.expectSelected(nextUse(producer, index));
});
