// Two revisions, or two states of one, side by side: figures, sources and code.
import { signal, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { askForCommit } from "../explorer/change.tsx";
import type { Diff } from "../model/types.ts";
import { OutputsView } from "../outputs/view.tsx";
import { commitName } from "../state/baseline.ts";
import { attempt } from "../state/notices.ts";
import { inputsOf, type Outcome } from "../state/outcome.ts";
import { draft, drafts, readOnly } from "../state/project.ts";
import { server } from "../state/server.ts";
import { comparing, shader } from "../state/view.ts";
import { useAnswer } from "../widgets/answer.ts";
import { ChoiceField } from "../widgets/fields.tsx";
import { Severity } from "../widgets/severity.tsx";
import { Tabs } from "../widgets/tabs.tsx";
import { CodeDiff } from "./code-diff.tsx";
import { FigureChanges, Verdict } from "./figures.tsx";
import { commitSide, compileSide, labelOf, subjectOfSide, type Side } from "./sides.ts";
import { SourceDiff } from "./source-diff.tsx";

interface Comparison {
  before: Outcome;
  after: Outcome;
  diff: Diff;
}

async function compare(old: Side, now: Side): Promise<Comparison> {
  const [before, after] = await Promise.all([compileSide(old), compileSide(now)]);
  return { before, after, diff: await server.diff(before.result, after.result) };
}

/** The baseline if the user chose one or there is no other revision; else the revision before. */
function firstSides(): [Side, Side] {
  const [all, own, commit] = [drafts.peek(), draft.peek(), commitName.peek()];
  if (own.pin) return ["pinned", String(own.id)];
  if (commit !== undefined) return [commitSide(commit), String(own.id)];
  if (all.length < 2) return ["saved", String(own.id)];
  const position = Math.max(all.indexOf(own), 1);
  return [String(all[position - 1]?.id), String(all[position]?.id)];
}

function SidePicker({ name, side }: { name: string; side: { value: Side } }) {
  const sides = [
    ...drafts.value.map(({ id }) => String(id)),
    ...["saved", ...(draft.value.pin ? ["pinned"] : []), commitSide("HEAD"), "other"],
  ];
  const chooseCommit = async () => {
    const old = side.value;
    side.value = "other";
    const commit = await askForCommit().finally(() => (side.value = old));
    if (commit !== undefined) side.value = commitSide(commit);
  };
  const change = (chosen: Side) =>
    chosen === "other" ? attempt("list the commits", chooseCommit) : (side.value = chosen);
  return (
    <label>
      {name}
      <ChoiceField name={name} value={side.value} choices={sides} label={labelOf} change={change} />
    </label>
  );
}

const views = [
  { id: "code", label: "Code" },
  { id: "outputs", label: "Outputs" },
];
const view = signal("code");

const inputsOfSide = async (side: Side) => inputsOf((await subjectOfSide(side)).subject);

export function Compare() {
  const first = useMemo(firstSides, []);
  const [old, now] = [useSignal(first[0]), useSignal(first[1])];
  const comparison =
    useAnswer(
      () => compare(old.value, now.value),
      [old.value, now.value, draft.value.revision, draft.value.latest],
    ) ?? "Comparing…";
  const diff = typeof comparison === "string" ? comparison : comparison.diff;

  const chosen = useSignal(`${shader.peek()?.name} on ${shader.peek()?.estimate.gpu_title}`);
  const shaders = typeof diff === "string" ? [] : diff.shaders;
  const titles = shaders.map(
    (each) => `${each.name} on ${each.time?.gpu_title.new ?? each.target.new}`,
  );
  const index = Math.max(titles.indexOf(chosen.value), 0);
  const shown = shaders[index];
  return (
    <main class="pane" aria-label="Comparison">
      <div class="bar tools">
        <SidePicker name="Old" side={old} />
        <SidePicker name="New" side={now} />
        {!readOnly.value && (
          <Tabs
            name="Compared"
            tabs={views}
            selected={view.value}
            select={(id) => (view.value = id)}
          />
        )}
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
      {view.value === "outputs" && typeof comparison !== "string" ? (
        <OutputsView
          key={`${old.value}\n${now.value}`}
          sides={() => Promise.all([inputsOfSide(old.value), inputsOfSide(now.value)])}
        />
      ) : (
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
          {typeof comparison === "string" ? <div /> : <SourceDiff {...comparison} />}
          <section class="pane" aria-label="Code differences">
            {shown && <CodeDiff diff={shown} />}
          </section>
        </div>
      )}
    </main>
  );
}
