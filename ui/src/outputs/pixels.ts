// The two sides of one picture and their error, as the server sends them, and how they are drawn.
import type { ShownOutput } from "../model/types.ts";

export type Layer = "old" | "new" | "error";

export interface Pixels extends ShownOutput {
  /** Planes: four of the old side, four of the new one, and FLIP. */
  values: Float32Array;
  /** Its values are light, and not what a display gets. */
  hasHighRange: boolean;
}

const firstPlanes: Record<Layer, number> = { old: 0, new: 4, error: 8 };
const gamma = 2.2;
const notFinite = [255, 0, 255];
/** From no error to the largest, evenly. */
const errorRamp = [
  [0, 0, 0],
  [40, 50, 150],
  [200, 60, 90],
  [250, 160, 40],
  [255, 255, 210],
];

export const errorGradient = `linear-gradient(to right, ${errorRamp.map((each) => `rgb(${each.join(" ")})`).join(", ")})`;

export function pixelsOf(shown: ShownOutput, bytes: ArrayBuffer): Pixels {
  const values = new Float32Array(bytes);
  const colours = values.subarray(0, 3 * shown.width * shown.height);
  const above = colours.reduce((count, value) => count + Number(value > 1), 0);
  return { ...shown, values, hasHighRange: above > colours.length / 100 };
}

export function valuesAt(pixels: Pixels, layer: Layer, x: number, y: number): number[] {
  const { width, height, channels, values } = pixels;
  return Array.from(
    { length: layer === "error" ? 1 : channels },
    (_, channel) => values[((firstPlanes[layer] + channel) * height + y) * width + x] ?? 0,
  );
}

function paint({ width, height }: Pixels, level: (at: number, channel: number) => number) {
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let at = 0; at < width * height; at++) {
    const levels = [level(at, 0), level(at, 1), level(at, 2)];
    image.data.set(levels.every(Number.isFinite) ? levels : notFinite, 4 * at);
  }
  return image;
}

/** A lone channel is grey, and a NaN or an infinity is magenta. */
export function paintSide(pixels: Pixels, layer: Layer, stops: number): ImageData {
  const { width, height, channels, values, hasHighRange } = pixels;
  const gain = 255 * 2 ** (stops / gamma);
  return paint(pixels, (at, channel) => {
    const plane = firstPlanes[layer] + (channels === 1 ? 0 : channel);
    const value = values[plane * width * height + at] ?? 0;
    return gain * (hasHighRange && value > 0 ? value ** (1 / gamma) : value);
  });
}

/** An error of `top` or more gets the last colour. */
export function paintError(pixels: Pixels, top: number): ImageData {
  const errors = pixels.values.subarray(firstPlanes.error * pixels.width * pixels.height);
  return paint(pixels, (at, channel) => {
    const place = Math.min((errors[at] ?? 0) / top, 1) * (errorRamp.length - 1);
    const low = errorRamp[Math.floor(place)]?.[channel] ?? 0;
    const high = errorRamp[Math.ceil(place)]?.[channel] ?? 0;
    return low + (place % 1) * (high - low);
  });
}
