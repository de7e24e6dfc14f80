import { counted, countedIn } from "../src/model/wording.ts";
import { expect, test } from "./explorer.ts";

test("a loop of one trip is worded in the singular", async ({ explorer }) => {
  explorer.write(
    "loop.frag",
    `#version 450
layout(location = 0) out float sum;
void main() { sum = 1.0; while (sum < gl_FragCoord.x) sum += exp(sum); }`,
  );
  await explorer.open("loop.frag", "--trips", "1");
  await explorer.field("Search instructions").fill("v_exp");
  await expect(await explorer.panel("Block")).toContainText("1 trip, assumed");
});

test("a noun agrees with the figure as it is written", () => {
  expect([1, 1.02, 1.5, 0].map((count) => counted(count, "wave"))).toEqual([
    "1 wave",
    "1 wave",
    "1.5 waves",
    "0 waves",
  ]);
  expect(countedIn(1, "branch stack entries")).toBe("1 branch stack entry");
  expect(countedIn(1, "bytes of LDS for inputs")).toBe("1 byte of LDS for inputs");
  expect(countedIn(1, "issue cycles per wave")).toBe("1 issue cycle per wave");
  expect(countedIn(2, "VGPRs")).toBe("2 VGPRs");
});
