import { draft } from "../state/project.ts";
import { editStage } from "../state/stages.ts";
import { stage } from "../state/view.ts";
import { TextField } from "../widgets/fields.tsx";
import { defineList, wordList } from "./list-notations.ts";
import { NotationField } from "./notation-field.tsx";

export function StageSettingsBar() {
  const settings = stage.value;
  if (!settings) return null;
  const text = (field: "entry" | "profile", name: string) => (
    <label>
      {name}
      <TextField
        name={name}
        value={settings[field]}
        placeholder="inferred"
        change={(value) => editStage({ [field]: value.trim() })}
      />
    </label>
  );
  const words = (field: "defines" | "flags", name: string) => (
    <label class="list">
      {name}
      <NotationField
        name={name}
        owner={settings.stage}
        notation={field === "defines" ? defineList : wordList}
        value={settings[field]}
        change={(all) => editStage({ [field]: all })}
      />
    </label>
  );
  return (
    <div class="bar tools stage-settings" key={`${draft.value.id} ${settings.stage}`}>
      {text("entry", "Entry")}
      {text("profile", "Profile")}
      {words("defines", "Defines")}
      {words("flags", "Flags")}
    </div>
  );
}
