// The options that hold for every stage of a revision.
import type { ComponentChildren } from "preact";
import { editRevision, revision } from "../state/project.ts";
import { ChoiceField, SwitchField } from "../widgets/fields.tsx";
import { defineList, tripsList, wordList } from "./list-notations.ts";
import { NotationField } from "./notation-field.tsx";
import { channelTable, numberTable } from "./table-notations.ts";

const lists = [
  ["defines", "Defines for all stages", "NAME NAME=VALUE", defineList],
  ["flags", "Flags for all stages", "-enable-16bit-types", wordList],
  ["include_folders", "Include folders", '../shared "../other shaders"', wordList],
  ["trips", "Loop trips", "16 file.hlsl:24=100", tripsList],
] as const;

const tables = [
  ["constants", "Specialisation constants", "RADIUS=8 0=128", numberTable],
  ["pins", "Pinned uniforms", "sharpness=2 direction=0,1,0", numberTable],
  ["channels", "Shadertoy channels", "0=cube 1=3d", channelTable],
] as const;

const routes: Record<string, string> = {
  "": "SPIR-V, unless a pasted line says otherwise",
  spirv: "SPIR-V, as a Vulkan game",
  dxil: "DXIL, as a Direct3D game under Proton",
};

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
      <p class="faint">
        Separate items with spaces. Quotes keep a flag, folder or define together.
      </p>
      {lists.map(([field, name, example, notation]) =>
        setting(
          name,
          <NotationField
            notation={notation}
            name={name}
            placeholder={example}
            value={options[field]}
            change={(words) => editRevision({ [field]: words })}
          />,
        ),
      )}
      {tables.map(([field, name, example, notation]) =>
        setting(
          name,
          <NotationField
            notation={notation}
            name={name}
            placeholder={example}
            value={options[field]}
            change={(table) => editRevision({ [field]: table })}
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
