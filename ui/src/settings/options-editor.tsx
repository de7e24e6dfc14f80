// The options that hold for every stage of a revision.
import type { ComponentChildren } from "preact";
import { editRevision, revision } from "../state/project.ts";
import { ChoiceField, SwitchField, WordsField } from "../widgets/fields.tsx";

const lists = [
  ["defines", "Defines for all stages", "NAME NAME=VALUE"],
  ["flags", "Flags for all stages", "-enable-16bit-types"],
  ["include_folders", "Include folders", '../shared "../other shaders"'],
  ["trips", "Loop trips", "16 file.hlsl:24=100"],
] as const;

const tables = [
  ["constants", "Specialisation constants", "RADIUS=8 0=128"],
  ["pins", "Pinned uniforms", "sharpness=2 direction=0,1,0"],
  ["channels", "Shadertoy channels", "0=cube 1=3d"],
] as const;

const routes: Record<string, string> = {
  "": "SPIR-V, unless a pasted line says otherwise",
  spirv: "SPIR-V, as a Vulkan game",
  dxil: "DXIL, as a Direct3D game under Proton",
};

/** A word is left out until it has a value, so that typing one makes no errors on the way. */
export function tableOf(words: string[]): Record<string, string> {
  const pairs = words.flatMap((word) => {
    const [, name, value] = /^([^=]+)=(.+)$/.exec(word) ?? [];
    return name && value ? [[name, value] as const] : [];
  });
  return Object.fromEntries(pairs);
}

const setting = (name: string, field: ComponentChildren) => (
  <div class="setting">
    <span>{name}</span>
    {field}
  </div>
);

export function OptionsEditor() {
  const options = revision.value;
  const relaxed = "Relaxed as 16-bit";
  return (
    <div class="scrolls padded settings options">
      <p class="faint">Separate items with spaces, and put one that has spaces in double quotes.</p>
      {lists.map(([field, name, example]) =>
        setting(
          name,
          <WordsField
            name={name}
            placeholder={example}
            value={options[field]}
            change={(words) => editRevision({ [field]: words })}
          />,
        ),
      )}
      {tables.map(([field, name, example]) =>
        setting(
          name,
          <WordsField
            name={name}
            placeholder={example}
            value={Object.entries(options[field]).map((pair) => pair.join("="))}
            change={(words) => editRevision({ [field]: tableOf(words) })}
          />,
        ),
      )}
      {setting(
        "Route of HLSL",
        <ChoiceField
          name="Route of HLSL"
          value={options.route ?? ""}
          choices={Object.keys(routes)}
          label={(name) => routes[name] ?? name}
          change={(name) => editRevision({ route: name || undefined })}
        />,
      )}
      {setting(
        relaxed,
        <SwitchField
          name={relaxed}
          value={options.relaxed_as_half}
          change={(on) => editRevision({ relaxed_as_half: on })}
        />,
      )}
    </div>
  );
}
