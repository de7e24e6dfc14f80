// Two revisions side by side: figures, sources and code.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Diff } from "../model/types.ts";
import { compile } from "../state/compile.ts";
import { draft, drafts, isCompiled, type Draft } from "../state/project.ts";
import { messageOf, server } from "../state/server.ts";
import { comparing, shader } from "../state/view.ts";
import { ChoiceField } from "../widgets/fields.tsx";
import { Severity } from "../widgets/severity.tsx";
import { CodeDiff } from "./code-diff.tsx";
import { FigureChanges, Verdict } from "./figures.tsx";
import { SourceDiff } from "./source-diff.tsx";

/** The diff of two drafts once both are compiled, or words that say why there is none. */
function useDiff(before: Draft, after: Draft): Diff | string {
  const answer = useSignal<Diff | string>("Compiling…");
  useEffect(() => {
    const sides = [before, after];
    const waiting = sides.filter((side) => !isCompiled(side));
    const failed = sides.find((side) => side.latest?.result.results.length === 0);
    answer.value = "Compiling…";
    for (const side of waiting) void compile(side);
    if (waiting.length > 0 || !before.latest || !after.latest) return undefined;
    if (failed) {
      answer.value = `“${failed.revision.name}” does not compile.`;
      return undefined;
    }
    answer.value = "Comparing…";
    let wanted = true;
    void server
      .diff(before.latest.result, after.latest.result)
      .catch(messageOf)
      .then((diff) => wanted && (answer.value = diff));
    return () => void (wanted = false);
  }, [before, after]);
  return answer.value;
}

export function Compare() {
  const all = drafts.value;
  const position = all.indexOf(draft.value);
  const beforeId = useSignal(all[Math.max(position - 1, 0)]?.id ?? 0);
  const afterId = useSignal(all[Math.max(position, 1)]?.id ?? 0);
  const withId = (id: number) => all.find((each) => each.id === id) ?? draft.value;
  const [before, after] = [withId(beforeId.value), withId(afterId.value)];
  const diff = useDiff(before, after);

  const chosen = useSignal(`${shader.peek()?.name} on ${shader.peek()?.estimate.gpu_title}`);
  const shaders = typeof diff === "string" ? [] : diff.shaders;
  const titles = shaders.map(
    (each) => `${each.name} on ${each.time?.gpu_title.new ?? each.target.new}`,
  );
  const index = Math.max(titles.indexOf(chosen.value), 0);
  const shown = shaders[index];
  const picker = (name: string, side: Draft, id: typeof beforeId) => (
    <label>
      {name}
      <ChoiceField
        name={name}
        value={side.id}
        choices={all.map((each) => each.id)}
        label={(each) => withId(each).revision.name}
        change={(each) => (id.value = each)}
      />
    </label>
  );
  return (
    <main class="pane" aria-label="Comparison">
      <div class="bar tools">
        {picker("Old", before, beforeId)}
        {picker("New", after, afterId)}
        {shown && (
          <ChoiceField
            name="Compared executable"
            value={titles[index] ?? ""}
            choices={titles}
            change={(title) => (chosen.value = title)}
          />
        )}
        <span class="spacer" />
        <button onClick={() => (comparing.value = false)}>Back to the editor</button>
      </div>
      {shown && <Verdict diff={shown} />}
      <div class="comparison">
        <section class="scrolls padded figures" aria-label="Figures">
          {typeof diff === "string" ? (
            <p class="empty">{diff}</p>
          ) : (
            diff.diagnostics.map(({ severity, message }) => (
              <p>
                <Severity of={severity} /> {message}
              </p>
            ))
          )}
          {shown && <FigureChanges diff={shown} />}
        </section>
        <SourceDiff before={before} after={after} />
        <section class="pane" aria-label="Code differences">
          {shown && <CodeDiff diff={shown} />}
        </section>
      </div>
    </main>
  );
}
