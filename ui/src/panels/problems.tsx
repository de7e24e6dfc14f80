import type { Diagnostic } from "../model/types.ts";
import { placeName } from "../model/wording.ts";
import { atEditedLines, problemsAreOld } from "../state/problems.ts";
import { jumpToSource } from "../state/selection.ts";
import { diagnostics, fileNamed } from "../state/view.ts";
import { Severity } from "../widgets/severity.tsx";

const order = ["error", "warning", "note"];

export function ProblemList({ problems }: { problems: Diagnostic[] }) {
  const sorted = order.flatMap((severity) => problems.filter((each) => each.severity === severity));
  return (
    <ul class={problemsAreOld.value ? "problems old" : "problems"}>
      {sorted.map((problem) => {
        const content = (
          <>
            <Severity of={problem.severity} /> <span class="lines">{problem.message}</span>{" "}
            <span class="place">{placeName(problem)}</span>
          </>
        );
        const go = () => jumpToSource(atEditedLines([problem], problem.file)[0] ?? problem, false);
        const canOpen = problem.file !== "" && fileNamed(problem.file).text !== undefined;
        return <li>{canOpen ? <button onClick={go}>{content}</button> : <div>{content}</div>}</li>;
      })}
    </ul>
  );
}

export function OldProblemsNote() {
  if (!problemsAreOld.value) return null;
  return (
    <p class="padded caveat">
      The text has changed since these were found. Ctrl+Enter compiles it.
    </p>
  );
}

export function ProblemsPanel() {
  if (diagnostics.value.length === 0) {
    return (
      <p class="empty">
        {problemsAreOld.value ? "This text is not compiled yet." : "No errors or warnings."}
      </p>
    );
  }
  return (
    <div class="scrolls">
      <OldProblemsNote />
      <ProblemList problems={diagnostics.value} />
    </div>
  );
}
