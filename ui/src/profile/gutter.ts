// How often each line ran for one invocation. The bar is the share of the lanes that were active.
import { counted, percent } from "../model/wording.ts";
import type { SourceGutter } from "../source/gutters.ts";
import { multiple } from "./model.ts";

export const countsGutter: SourceGutter = {
  id: "counts",
  cells({ live }) {
    return (live?.lines ?? []).map(({ file, line, invocations, waves, active_share: share }) => ({
      file,
      line,
      text: multiple(invocations, live?.invocations ?? 0),
      solid: share ?? 0,
      pale: share === null ? 0 : 1,
      details: [
        counted(invocations, "invocation"),
        waves !== null && counted(waves, "wave"),
        share !== null && `${percent(share)} of ${waves === 1 ? "its" : "their"} lanes active`,
      ]
        .filter(Boolean)
        .join("\n"),
    }));
  },
};
