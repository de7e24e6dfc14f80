// The messages of the last compile, and whether they still hold.
import { computed } from "@preact/signals";
import type { Diagnostic } from "../model/types.ts";
import { compilesByItself } from "./compile.ts";
import { draft, isCompiled, readOnly } from "./project.ts";
import { diagnostics, lineMapOf } from "./view.ts";

/** They are of an older text, and no compile is about to replace them. */
export const problemsAreOld = computed(
  () => !readOnly.value && !isCompiled(draft.value) && !compilesByItself.value,
);

export const currentProblems = computed(() => (problemsAreOld.value ? [] : diagnostics.value));

/** Each at the line where its own has moved. One whose line is gone is left out. */
export function atEditedLines(problems: Diagnostic[], name: string): Diagnostic[] {
  const own = problems.filter((each) => each.file === name && each.line > 0);
  const map = own.length > 0 ? lineMapOf(draft.peek().latest, name) : undefined;
  return own.flatMap((each) => {
    const line = map?.toEdited(each.line);
    return line === undefined ? [] : { ...each, line };
  });
}
