import { entryOf } from "../model/lookup.ts";
import type { Diagnostic } from "../model/types.ts";
import { placeName } from "../model/wording.ts";
import { revision } from "../state/project.ts";
import { jumpToSource } from "../state/selection.ts";
import { diagnostics, latestResult } from "../state/view.ts";
import { Severity } from "../widgets/severity.tsx";

const order = ["error", "warning", "note"];

function canOpen({ file }: Diagnostic): boolean {
  const own = revision.value.files.some((each) => each.name === file);
  return own || entryOf(latestResult.value?.sources, file) !== undefined;
}

export function ProblemsPanel() {
  if (diagnostics.value.length === 0) return <p class="empty">No errors or warnings.</p>;
  const sorted = order.flatMap((severity) =>
    diagnostics.value.filter((each) => each.severity === severity),
  );
  return (
    <ul class="scrolls problems">
      {sorted.map((problem) => {
        const content = (
          <>
            <Severity of={problem.severity} /> <span class="lines">{problem.message}</span>{" "}
            <span class="place">{placeName(problem)}</span>
          </>
        );
        return (
          <li>
            {canOpen(problem) ? (
              <button onClick={() => jumpToSource(problem, false)}>{content}</button>
            ) : (
              <div>{content}</div>
            )}
          </li>
        );
      })}
    </ul>
  );
}
