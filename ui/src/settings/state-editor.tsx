// The pipeline state. A field shows what was inferred until the user sets it.
import type { Choices } from "../model/types.ts";
import { isAmong } from "../state/compile.ts";
import { editRevision, readOnly, revision, session } from "../state/project.ts";
import { result, shader } from "../state/view.ts";
import { ChoiceField, TextField } from "../widgets/fields.tsx";
import { editState, FieldOrigin, inferredSignature, Origin } from "./state-fields.tsx";
import { ScalarSetting, Setting, TableSetting } from "./state-fields.tsx";

interface Section {
  choices: Partial<Choices>;
}

const has = (...names: string[]) =>
  revision.value.stages.some((each) => names.includes(each.stage));

const layoutKinds = ["Descriptor layout", "Root signature"];

/** A comma outside all brackets ends a parameter. */
function oneParameterALine(signature: string): string {
  let depth = 0;
  return signature.replace(/[()]|,\s*/g, (mark) => {
    depth += Number(mark === "(") - Number(mark === ")");
    return depth === 0 && mark.startsWith(",") ? ",\n" : mark;
  });
}

/** Nothing if the resources are bound by a descriptor layout. */
function signatureInForce(): string | undefined {
  const { root_signature: given, descriptors } = revision.value.state;
  if (given !== undefined || descriptors) return given === "none" ? undefined : given;
  const inferred = inferredSignature();
  return inferred && oneParameterALine(inferred);
}

function Resources({ choices }: Section) {
  const signature = signatureInForce();
  const [descriptorLayout = "", rootSignature = ""] = layoutKinds;
  return (
    <>
      <Setting title="Resources are bound by">
        <ChoiceField
          name="Resources are bound by"
          choices={layoutKinds}
          value={signature === undefined ? descriptorLayout : rootSignature}
          change={(kind) =>
            editState({
              descriptors: undefined,
              root_signature: kind === rootSignature ? "" : "none",
            })
          }
        />
        <FieldOrigin title="Root signature" name="root_signature" />
      </Setting>
      {signature === undefined ? (
        <TableSetting
          name="descriptors"
          title="Descriptors"
          noun="descriptor"
          columns={{
            set: { title: "Set" },
            binding: { title: "Binding" },
            type: { title: "Type", choices: choices.descriptor_types ?? [] },
            count: { title: "Count" },
          }}
          next={(all) => ({
            set: all.at(-1)?.set ?? 0,
            binding: (all.at(-1)?.binding ?? -1) + 1,
            type: choices.descriptor_types?.[0] ?? "",
            count: 1,
          })}
        />
      ) : (
        <TextField
          name="Root signature"
          lines={Math.max(4, signature.split("\n").length + 1)}
          placeholder="CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 2)), StaticSampler(s0)"
          value={signature}
          change={(text) => editState({ root_signature: text })}
        />
      )}
      <ScalarSetting name="push_constant_bytes" title="Push constant bytes" usual={0} />
      <ScalarSetting name="robust_access" title="Robust buffer access" usual={false} />
    </>
  );
}

function VertexInput({ choices }: Section) {
  return (
    <>
      <TableSetting
        name="attributes"
        title="Input layout"
        noun="attribute"
        columns={{
          location: { title: "Location" },
          format: { title: "Format", choices: choices.vertex_formats ?? [] },
          buffer: { title: "Buffer" },
          offset: { title: "Offset" },
        }}
        next={(all) => ({
          location: (all.at(-1)?.location ?? -1) + 1,
          format: all.at(-1)?.format ?? choices.vertex_formats?.[0] ?? "",
          buffer: 0,
        })}
      />
      <TableSetting
        name="vertex_buffers"
        title="Vertex buffers"
        noun="buffer"
        columns={{
          stride: { title: "Stride" },
          per_instance: { title: "Per instance", usual: false },
        }}
        next={() => ({ stride: 16, per_instance: false })}
      />
      <ScalarSetting name="topology" title="Topology" choices={choices.topologies ?? []} usual="" />
      {has("hull") && <ScalarSetting name="patch_points" title="Patch control points" usual={0} />}
    </>
  );
}

function Output({ choices }: Section) {
  const { colour_formats: formats = [], depth_formats: depths = [], blends = [] } = choices;
  return (
    <>
      <TableSetting
        name="render_targets"
        title="Render targets"
        noun="render target"
        columns={{
          format: { title: "Format", choices: [...formats, ""] },
          blend: { title: "Blend", choices: blends, example: "src_alpha one add" },
          write_mask: { title: "Write mask" },
        }}
        next={(all) => ({
          format: all.at(-1)?.format ?? formats[0] ?? "",
          blend: blends[0] ?? "",
          write_mask: "rgba",
        })}
      />
      <ScalarSetting
        name="depth_format"
        title="Depth format"
        choices={["none", ...depths]}
        usual="none"
      />
      <ScalarSetting
        name="depth_test"
        title="Depth test"
        choices={choices.depth_tests ?? []}
        usual="less"
      />
      <ScalarSetting name="depth_write" title="Depth writes" usual={true} />
      <ScalarSetting name="samples" title="Samples" choices={choices.samples ?? []} usual={1} />
      <ScalarSetting name="alpha_to_coverage" title="Alpha to coverage" usual={false} />
      <ScalarSetting name="views" title="Multiview views" usual={0} />
      <ScalarSetting name="foveation" title="Foveation" usual={false} />
    </>
  );
}

function WaveSize() {
  const { targets, wave_size: size } = revision.value;
  const names = [...targets, ...(result.value?.results.map((each) => each.target) ?? [])];
  const chosen = session.value?.targets.filter((each) => isAmong(each, names)) ?? [];
  const set = (value?: number) => editRevision({ wave_size: value || undefined });
  const compiled = size || !shader.value ? "" : ` (${shader.value.wave_size})`;
  return (
    <Setting title="Wave size">
      <ChoiceField
        name="Wave size"
        value={size ?? 0}
        choices={[0, ...chosen.flatMap((each) => each.wave_sizes).sort((a, b) => a - b)]}
        label={(value) => (value === 0 ? `the driver's choice${compiled}` : String(value))}
        change={set}
      />
      <Origin title="Wave size" inferred={!size} reset={() => set()} />
    </Setting>
  );
}

export function StateEditor() {
  const choices = session.value?.choices ?? {};
  const sections = [
    { shown: !readOnly.value, content: <WaveSize /> },
    { shown: true, content: <Resources choices={choices} /> },
    {
      shown: has("vertex", "hull", "domain", "geometry"),
      content: <VertexInput choices={choices} />,
    },
    { shown: has("vertex", "mesh", "fragment"), content: <Output choices={choices} /> },
  ];
  return (
    <div class="scrolls padded settings">
      {sections.map(
        ({ shown, content }) => shown && <fieldset disabled={readOnly.value}>{content}</fieldset>,
      )}
    </div>
  );
}
