// The stage in view on every target.
import type { ComponentChildren } from "preact";
import { lanesInFlight, primaryShader, sourceLine } from "../model/lookup.ts";
import type { Shader } from "../model/types.ts";
import { figure, percent, spaced } from "../model/wording.ts";
import { PlaceLink } from "../source/place-link.tsx";
import { chosenTarget, stage } from "../state/view.ts";
import { Meter } from "../widgets/meter.tsx";
import type { PanelProperties } from "./panel.ts";

const mostLines = 40;

const figures: Record<string, (shader: Shader) => ComponentChildren> = {
  Executable: (shader) => shader.name,
  "Wave size": (shader) => shader.wave_size,
  Instructions: (shader) => figure(shader.instructions.length),
  "Cycles for a wave": ({ cost }) => figure(cost.total),
  "Cycles for 64 invocations": ({ cost }) => figure(cost.total_per_64_invocations),
  "Bound by": ({ cost }) => cost.bound,
  "Registers live at the peak": ({ register_files: [file] }) =>
    file && `${file.peak_live} of ${file.allocated} ${file.name}`,
  Occupancy: ({ occupancy }) => `${occupancy.waves} of ${occupancy.max_waves}`,
  "Lanes in flight": (shader) => figure(lanesInFlight(shader)),
  Limiter: ({ occupancy }) => spaced(occupancy.limiter),
};

export function TargetsPanel({ result, shader }: PanelProperties) {
  const name = stage.value?.stage ?? shader.stages[0] ?? "";
  const sides = result.results.map((each) => ({ ...each, shader: primaryShader(each, name) }));
  const shares = result.mean_shares
    .filter((each) => each.stage === name && each.self > 0)
    .sort((left, right) => right.self - left.self)
    .slice(0, mostLines);
  const heading = (title: string) => (
    <tr class="heading">
      <th>{title}</th>
      {sides.map(({ target }) => (
        <th class="number">
          <button class="link" onClick={() => (chosenTarget.value = target)}>
            {target}
          </button>
        </th>
      ))}
    </tr>
  );
  return (
    <div class="scrolls padded">
      <table class="ruled">
        <tbody>
          {heading(`The ${name} stage`)}
          {Object.entries(figures).map(([title, read]) => (
            <tr>
              <th scope="row">{title}</th>
              {sides.map((side) => (
                <td class="number">{side.shader ? read(side.shader) : "–"}</td>
              ))}
            </tr>
          ))}
        </tbody>
        <tbody>
          {shares.length > 0 && heading("Each line's own share of the cost")}
          {shares.map((line) => (
            <tr>
              <th scope="row" class="shortened">
                <PlaceLink places={[line]} /> <code>{sourceLine(result, line).trim()}</code>
              </th>
              {sides.map(({ target }) => {
                const share = line.by_target[target];
                return (
                  <td class="number share">
                    {share === undefined ? "–" : [percent(share), " ", <Meter share={share} />]}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="faint">
        {sides.length > 1
          ? "Cycles of different GPUs do not compare; shares do."
          : "With several targets, each has a column here."}
      </p>
    </div>
  );
}
