// Inputs that report each change at once.
import { useState } from "preact/hooks";

interface Field<Value> {
  name: string;
  value: Value;
  change: (value: Value) => void;
}

interface TextProperties extends Field<string> {
  placeholder?: string;

  lines?: number;
  numeric?: boolean;
}

/** While it has the focus it shows what was typed, and not the value made of that. */
export function TextField(field: TextProperties) {
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const shared = {
    "aria-label": field.name,
    value: typed ?? field.value,
    placeholder: field.placeholder,
    spellcheck: false,
    onInput(event: Event) {
      const { value } = event.currentTarget as HTMLInputElement;
      setTyped(value);
      field.change(value);
    },
    onBlur: () => setTyped(undefined),
  };
  if (field.lines) return <textarea {...shared} rows={field.lines} />;
  if (field.numeric) return <input {...shared} type="number" min={0} />;
  return <input {...shared} type="text" autocomplete="off" />;
}

export function NumberField({ name, value, change }: Field<number>) {
  const changeIfWhole = (text: string) => /^\d+$/.test(text) && change(Number(text));
  return <TextField name={name} value={String(value)} change={changeIfWhole} numeric />;
}

export function SwitchField({ name, value, change }: Field<boolean>) {
  return (
    <input type="checkbox" aria-label={name} checked={value} onChange={() => change(!value)} />
  );
}

interface ChoiceProperties<Value> extends Field<Value> {
  choices: readonly Value[];
  label?: (value: Value) => string;
}

/** A value that is not among the choices is offered too. */
export function ChoiceField<Value extends string | number>(field: ChoiceProperties<Value>) {
  const choices = [...new Set([...field.choices, field.value])];
  return (
    <select
      aria-label={field.name}
      value={String(field.value)}
      onChange={(event) => field.change(choices[event.currentTarget.selectedIndex] as Value)}
    >
      {choices.map((choice) => (
        <option key={choice} value={String(choice)}>
          {field.label?.(choice) ?? choice}
        </option>
      ))}
    </select>
  );
}

/** One of the choices, or the user's own text, which starts as the example. */
export function OpenChoiceField(field: ChoiceProperties<string> & { example: string }) {
  const { name, value, change, choices, example } = field;
  // Text that is being typed may pass through one of the choices.
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const isCustom = value === typed || !choices.includes(value);
  const type = (text: string) => {
    setTyped(text);
    change(text);
  };
  const choose = (choice: string) => {
    setTyped(undefined);
    change(choice === "custom" ? example : choice);
  };
  return (
    <>
      <ChoiceField
        name={name}
        value={isCustom ? "custom" : value}
        choices={[...choices, "custom"]}
        change={choose}
      />
      {isCustom && <TextField name={`${name}, as text`} value={value} change={type} />}
    </>
  );
}
