// The parts that the pipeline state editor is made of.
import type { ComponentChildren } from "preact";
import type { PipelineState } from "../model/types.ts";
import { editRevision, readOnly, revision } from "../state/project.ts";
import { latestResult, result } from "../state/view.ts";
import { ChoiceField, NumberField, OpenChoiceField } from "../widgets/fields.tsx";
import { SwitchField, TextField } from "../widgets/fields.tsx";

export type FieldName = keyof PipelineState;
type Scalar = string | number | boolean;

const lastCompiled = () => (latestResult.value?.state ? latestResult.value : result.value);
const compiledState = () => lastCompiled()?.state ?? {};

/** The user's value, or else the one that was compiled with. */
export function stateValue<Name extends FieldName>(name: Name): PipelineState[Name] {
  return revision.value.state[name] ?? compiledState()[name];
}

/** The root signature that the shaders brought, or that was made up for them. */
export function inferredSignature(): string | undefined {
  const compiled = lastCompiled();
  return compiled?.inferred?.includes("root_signature")
    ? compiled.state?.root_signature
    : undefined;
}

/** An undefined value makes its field inferred again. */
export function editState(fields: PipelineState): void {
  editRevision({ state: { ...revision.value.state, ...fields } });
}

interface OriginProperties {
  title: string;
  inferred: boolean;
  reset: () => void;
}

export function Origin({ title, inferred, reset }: OriginProperties) {
  if (inferred) return <span class="inferred">inferred</span>;
  if (readOnly.value) return <span />;
  return (
    <button class="link" aria-label={`Reset ${title}`} title="Infer it again" onClick={reset}>
      Reset
    </button>
  );
}

export function FieldOrigin({ title, name }: { title: string; name: FieldName }) {
  const inferred = revision.value.state[name] === undefined;
  return (
    <Origin title={title} inferred={inferred} reset={() => editState({ [name]: undefined })} />
  );
}

export interface Input {
  title: string;
  choices?: readonly (string | number)[];
  /** Other text than the choices is taken too, such as this. */
  example?: string;
  /** Shown while neither the user nor a result has given a value. */
  usual?: Scalar;
}

function input(name: string, kind: Input, value: Scalar, change: (value: Scalar) => void) {
  if (typeof value === "boolean") return <SwitchField {...{ name, value, change }} />;
  if (kind.example && typeof value === "string") {
    const choices = kind.choices?.map(String) ?? [];
    return <OpenChoiceField {...{ name, value, change, choices }} example={kind.example} />;
  }
  if (kind.choices) {
    const label = (choice: string | number) => String(choice) || "none";
    return <ChoiceField {...{ name, value, change, label }} choices={kind.choices} />;
  }
  if (typeof value === "number") return <NumberField {...{ name, value, change }} />;
  return <TextField {...{ name, value, change }} />;
}

export function Setting({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="setting" role="group" aria-label={title}>
      <span>{title}</span>
      {children}
    </div>
  );
}

export function ScalarSetting(field: Input & { name: FieldName; usual: Scalar }) {
  const value = (stateValue(field.name) as Scalar | undefined) ?? field.usual;
  return (
    <Setting title={field.title}>
      {input(field.title, field, value, (chosen) => editState({ [field.name]: chosen }))}
      <FieldOrigin title={field.title} name={field.name} />
    </Setting>
  );
}

type TableName = "descriptors" | "attributes" | "vertex_buffers" | "render_targets";
type Item<Name extends TableName> = NonNullable<PipelineState[Name]>[number];

interface TableProperties<Name extends TableName> {
  name: Name;
  title: string;
  /** What one row is called. */
  noun: string;
  columns: { [Key in keyof Item<Name>]?: Input };
  /** The row to add after these. */
  next: (items: Item<Name>[]) => Item<Name>;
}

export function TableSetting<Name extends TableName>(table: TableProperties<Name>) {
  const { name, title, noun } = table;
  const items: Item<Name>[] = stateValue(name) ?? [];
  const columns = Object.entries(table.columns) as [string, Input][];
  const set = (changed: Item<Name>[]) => editState({ [name]: changed });
  const cellOf = (rows: object[] | undefined, index: number, key: string) =>
    (rows?.[index] as Record<string, Scalar> | undefined)?.[key];
  const rows = items.map((item, index) => (
    <tr>
      <th scope="row" class="clipped" title={"name" in item ? item.name : undefined}>
        {("name" in item && item.name) || index}
      </th>
      {columns.map(([key, kind]) => (
        <td data-field={key}>
          {input(
            `${kind.title} of ${noun} ${index}`,
            kind,
            cellOf(items, index, key) ??
              kind.usual ??
              cellOf(compiledState()[name], index, key) ??
              0,
            (value) => set(items.with(index, { ...item, [key]: value })),
          )}
        </td>
      ))}
      <td>
        <button
          class="quiet editing"
          aria-label={`Remove ${noun} ${index}`}
          onClick={() => set(items.toSpliced(index, 1))}
        >
          ✕
        </button>
      </td>
    </tr>
  ));
  return (
    <div role="group" aria-label={title}>
      <div class="table-title">
        <h3>{title}</h3>
        <FieldOrigin title={title} name={name} />
        <span class="spacer" />
        <button class="link editing" onClick={() => set([...items, table.next(items)])}>
          Add {noun}
        </button>
      </div>
      {items.length > 0 && (
        <table>
          <tbody>
            <tr class="heading">
              <th />
              {columns.map(([, kind]) => (
                <th>{kind.title}</th>
              ))}
            </tr>
            {rows}
          </tbody>
        </table>
      )}
    </div>
  );
}
