// A field whose text has to be understood before it changes a setting.
import { signal } from "@preact/signals";
import { useId } from "preact/hooks";
import { draft } from "../state/project.ts";
import { Misreading, type Notation } from "./notation.ts";

interface Typed {
  text: string;
  /** The setting as it was left. If something else changes it, the text no longer applies. */
  setting: string;
  fault?: string;
}

/** Kept outside the fields, so that it is still there after another tab was in front. */
const typedTexts = signal(new Map<string, Typed>());

interface Properties<Value> {
  name: string;
  /** Tells apart the settings of a revision that have the same name. */
  owner?: string;
  placeholder?: string;
  notation: Notation<Value>;
  value: Value;
  change: (value: Value) => void;
}

/** A table may come back from the disk in another order. */
function fingerprint(value: unknown): string {
  return JSON.stringify(typeof value === "object" ? Object.entries(value ?? {}).sort() : [value]);
}

export function NotationField<Value>(field: Properties<Value>) {
  const { name, notation, value } = field;
  const faultId = useId();
  const key = `${draft.value.id} ${field.owner} ${name}`;
  const kept = typedTexts.value.get(key);
  const typed = kept?.setting === fingerprint(value) ? kept : undefined;
  const keep = (entry: Typed) => (typedTexts.value = new Map(typedTexts.value).set(key, entry));
  const type = (text: string) => {
    try {
      const read = notation.read(text);
      keep({ text, setting: fingerprint(read) });
      if (fingerprint(read) !== fingerprint(value)) field.change(read);
    } catch (error) {
      if (!(error instanceof Misreading)) throw error;
      keep({ text, setting: fingerprint(value), fault: error.message });
    }
  };
  return (
    <span class="notation-field">
      <input
        type="text"
        autocomplete="off"
        spellcheck={false}
        aria-label={name}
        aria-invalid={typed?.fault !== undefined}
        aria-describedby={typed?.fault && faultId}
        placeholder={field.placeholder}
        value={typed?.text ?? notation.write(value)}
        onInput={(event) => type(event.currentTarget.value)}
      />
      {typed?.fault && (
        <span class="fault" id={faultId}>
          {`Not applied: ${typed.fault}`}
        </span>
      )}
    </span>
  );
}
