// Which executable is in view, its main figures, and how they differ from the baseline's.
import { lanesInFlight } from "../model/lookup.ts";
import type { Shader } from "../model/types.ts";
import { figure, signed } from "../model/wording.ts";
import { baselineLabel, baselineShader } from "../state/baseline.ts";
import { shader, showShader, target } from "../state/view.ts";
import { ChoiceField } from "../widgets/fields.tsx";

interface Figure {
  name: string;
  read: (code: Shader) => number;
  of?: number;
  moreIsBetter?: boolean;
  /** What is compared in its place if the wave size has changed. */
  comparable?: { read: (code: Shader) => number; unit: string };
}

function figuresOf({ register_files: [file], occupancy }: Shader): Figure[] {
  return [
    {
      name: "cycles",
      read: (code) => code.cost.total,
      comparable: { read: (code) => code.cost.total_per_64_invocations, unit: "for 64 lanes" },
    },
    { name: "instructions", read: (code) => code.instructions.length },
    {
      name: file?.name ?? "registers",
      read: (code) => code.register_files[0]?.peak_live ?? 0,
      of: file?.allocated,
    },
    {
      name: occupancy.unit.replace(/ .*/, ""),
      read: (code) => code.occupancy.waves,
      of: occupancy.max_waves,
      moreIsBetter: true,
      comparable: { read: lanesInFlight, unit: "lanes" },
    },
  ];
}

export function Figures() {
  const [code, previous] = [shader.value, baselineShader.value];
  if (!code) return null;
  return (
    <span class="main-figures clipped">
      {figuresOf(code).map(({ name, read, of, moreIsBetter = false, comparable }) => {
        // Counts change the cycles, which is no doing of an edit.
        const isAlike = name !== "cycles" || (!previous?.live && !code.live);
        const measure = (previous?.wave_size !== code.wave_size && comparable) || {
          read,
          unit: "",
        };
        const change = previous && isAlike ? measure.read(code) - measure.read(previous) : 0;
        return (
          <span data-figure={name}>
            <b>{figure(read(code))}</b>
            {of !== undefined && `/${of}`}{" "}
            {read(code) === 1 && of === undefined ? name.replace(/s$/, "") : name}
            {Math.abs(change) >= 0.05 && (
              <span
                class={change > 0 === moreIsBetter ? "better" : "worse"}
                title={`Against ${baselineLabel.value}`}
              >
                {` ${signed(change)} ${measure.unit}`.trimEnd()}
              </span>
            )}
          </span>
        );
      })}
    </span>
  );
}

export function Summary() {
  const code = shader.value;
  if (!target.value || !code) return <div class="bar summary" />;
  const { shaders, route } = target.value;
  return (
    <div class="bar summary" role="group" aria-label="Summary">
      <ChoiceField
        name="Executable"
        value={shaders.indexOf(code)}
        choices={shaders.map((_, index) => index)}
        label={(index) => shaders[index]?.name ?? ""}
        change={(index) => showShader(shaders[index] ?? code)}
      />
      <Figures />
      <span class="route faint clipped" title={`The route to the machine code: ${route}`}>
        {route}
      </span>
    </div>
  );
}
