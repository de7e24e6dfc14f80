export type { Diff } from "./types.ts";
