// What the views of a capture share. Its times are in nanoseconds.
import type { CapturedEvent } from "../model/types.ts";

export function isRegion({ kind }: CapturedEvent): boolean {
  return kind === "frame" || kind === "queue" || kind === "marker" || kind === "pass";
}
