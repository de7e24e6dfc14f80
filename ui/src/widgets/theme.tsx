import { effect } from "@preact/signals";
import { preference } from "../state/preferences.ts";
import { ChoiceField } from "./fields.tsx";

const theme = preference("theme", "system");
const labels: Record<string, string> = { system: "Auto", light: "Light", dark: "Dark" };

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function ThemePicker() {
  return (
    <ChoiceField
      name="Theme"
      value={theme.value}
      choices={Object.keys(labels)}
      label={(name) => labels[name] ?? name}
      change={(name) => (theme.value = name)}
    />
  );
}
