// What the revision is run on, and what it is timed against.
import type { ComponentChildren } from "preact";
import { wordList } from "../settings/list-notations.ts";
import { NotationField } from "../settings/notation-field.tsx";
import { countFrom, dispatch, resolution } from "../settings/size-notations.ts";
import { fileTable, numberTable } from "../settings/table-notations.ts";
import { editRevision, revision } from "../state/project.ts";
import { ChoiceField } from "../widgets/fields.tsx";
import type { Workload } from "../model/types.ts";
import { baseline, baselineId, counterNames, otherDrafts } from "./state.ts";

const tables = [
  ["values", "Values", "time=2.5 direction=0,1,0", numberTable],
  ["files", "Files", "albedo=brick.png", fileTable],
] as const;

const edit = (fields: Workload) =>
  editRevision({ workload: { ...revision.value.workload, ...fields } });

const setting = (name: string, field: ComponentChildren) => (
  <div class="setting">
    <span>{name}</span>
    {field}
  </div>
);

function size(field: "dispatch" | "resolution", name: string, placeholder: string) {
  const notation = { dispatch, resolution }[field];
  const value = revision.value.workload[field];
  const change = (sizes?: string) => edit({ [field]: sizes });
  return setting(name, <NotationField {...{ name, notation, value, change, placeholder }} />);
}

function count(field: "vertices" | "elements" | "seed", name: string) {
  const notation = countFrom(field === "seed" ? 0 : 1);
  const value = revision.value.workload[field];
  const change = (number?: number) => edit({ [field]: number });
  return setting(
    name,
    <NotationField {...{ name, notation, value, change }} placeholder="default" />,
  );
}

export function WorkloadSizes() {
  const has = (...names: string[]) =>
    revision.value.stages.some((each) => names.includes(each.stage));
  if (revision.value.workload.replay) {
    const drop = (
      <button onClick={() => edit({ replay: undefined })}>Use made-up inputs instead</button>
    );
    return setting("Inputs", <span>The captured event's own. {drop}</span>);
  }
  return (
    <>
      {size("resolution", "Resolution", "WIDTHxHEIGHT")}
      {has("compute", "task", "mesh") && size("dispatch", "Dispatch", "X,Y,Z workgroups")}
      {has("vertex") && count("vertices", "Vertices")}
      {count("elements", "Array elements")}
    </>
  );
}

export function WorkloadEditor() {
  const { workload } = revision.value;
  const names = [revision.value, ...otherDrafts.value.map((each) => each.revision)].map(
    (each) => each.name,
  );
  const lacksInputs = !workload.replay && names.includes("captured");
  const nameOf = (id: number) => otherDrafts.value.find((each) => each.id === id)?.revision.name;
  return (
    <div class="settings options workload" role="group" aria-label="Workload">
      {lacksInputs &&
        setting(
          "Inputs",
          <span class="caveat">
            Made up, since the capture's were not kept. Record with --inputs.
          </span>,
        )}
      <WorkloadSizes />
      {count("seed", "Seed")}
      {tables.map(([field, name, example, notation]) =>
        setting(
          name,
          <NotationField
            notation={notation}
            name={name}
            placeholder={example}
            value={workload[field] ?? {}}
            change={(table) => edit({ [field]: table })}
          />,
        ),
      )}
      {setting(
        "Counters",
        <NotationField
          notation={wordList}
          name="Counters"
          placeholder="all"
          value={counterNames.value}
          change={(names) => (counterNames.value = names)}
        />,
      )}
      {otherDrafts.value.length > 0 &&
        setting(
          "Time against",
          <ChoiceField
            name="Time against"
            value={baseline.value?.id ?? 0}
            choices={[0, ...otherDrafts.value.map((each) => each.id)]}
            label={(id) => nameOf(id) ?? "nothing"}
            change={(id) => (baselineId.value = id)}
          />,
        )}
    </div>
  );
}
