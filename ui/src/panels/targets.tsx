// The stage in view on every card.
import type { ComponentChildren } from "preact";
import { FailedCards } from "../explorer/failed-cards.tsx";
import { lanesInFlight, primaryShader, sourceLine } from "../model/lookup.ts";
import type { Place } from "../model/result.ts";
import { cardTitle, isBlank, placeKey, rangeText, timeText } from "../model/time.ts";
import type { Shader } from "../model/types.ts";
import { figure, percent, shareOf, spaced } from "../model/wording.ts";
import { PlaceLink } from "../source/place-link.tsx";
import { chosenCard, stage } from "../state/view.ts";
import { Meter } from "../widgets/meter.tsx";
import type { PanelProperties } from "./panel.ts";
import { Limiter } from "./term.tsx";

const mostLines = 40;

type Rows = Record<string, (shader: Shader) => ComponentChildren>;

const times: Rows = {
  Time: ({ estimate }) => <b>{timeText(estimate.microseconds)}</b>,
  Range: ({ estimate }) => rangeText(estimate),
  "Bound by": ({ estimate }) => <Limiter name={estimate.limiter} />,
  Workload: ({ estimate }) => estimate.workload,
};

const figures: Rows = {
  Executable: (shader) => shader.name,
  "Wave size": (shader) => shader.wave_size,
  Instructions: (shader) => figure(shader.instructions.length),
  "Cycles for a wave": ({ cost }) => figure(cost.total),
  "Cycles for 64 invocations": ({ cost }) => figure(cost.total_per_64_invocations),
  "Busiest unit": ({ cost }) => cost.bound,
  "Registers live at the peak": ({ register_files: [file] }) =>
    file && `${file.peak_live} of ${file.allocated} ${file.name}`,
  Occupancy: ({ occupancy }) => `${occupancy.waves} of ${occupancy.max_waves}`,
  "Lanes in flight": (shader) => figure(lanesInFlight(shader)),
  "Occupancy limited by": ({ occupancy }) => spaced(occupancy.limiter),
};

/** The lines with the largest share of the time on any card, and their share on each. */
function dearestLines(shaders: (Shader | undefined)[]) {
  const lines = new Map<string, Place & { shares: number[] }>();
  shaders.forEach((shader, side) => {
    for (const line of shader?.estimate.lines ?? []) {
      const row = lines.get(placeKey(line)) ?? { ...line, shares: shaders.map(() => 0) };
      row.shares[side] = shareOf(line.microseconds, shader?.estimate.microseconds ?? 0);
      lines.set(placeKey(line), row);
    }
  });
  return [...lines.values()]
    .map((line) => ({ ...line, most: Math.max(...line.shares) }))
    .filter((line) => line.most > 0)
    .sort((one, other) => other.most - one.most)
    .slice(0, mostLines);
}

export function TargetsPanel({ result, shader }: PanelProperties) {
  const name = stage.value?.stage ?? shader.stages[0] ?? "";
  const sides = result.results.map((each) => ({ ...each, shader: primaryShader(each, name) }));
  const lines = dearestLines(sides.map((side) => side.shader));
  const rows = isBlank(shader.estimate) ? figures : { ...times, ...figures };
  const heading = (title: string) => (
    <tr class="heading">
      <th>{title}</th>
      {sides.map((side) => (
        <th class="number">
          <button class="link" onClick={() => (chosenCard.value = side.gpu)}>
            {cardTitle(side)}
          </button>
        </th>
      ))}
    </tr>
  );
  return (
    <div class="scrolls padded">
      <FailedCards />
      <table class="ruled">
        <tbody>
          {heading(`The ${name} stage`)}
          {Object.entries(rows).map(([title, read]) => (
            <tr>
              <th scope="row">{title}</th>
              {sides.map((side) => (
                <td class="number">{side.shader ? read(side.shader) : "–"}</td>
              ))}
            </tr>
          ))}
        </tbody>
        <tbody>
          {lines.length > 0 && heading("Each line's own share of the time")}
          {lines.map((line) => (
            <tr>
              <th scope="row" class="shortened">
                <PlaceLink places={[line]} /> <code>{sourceLine(result, line).trim()}</code>
              </th>
              {line.shares.map((share, side) => {
                return (
                  <td class="number share">
                    {sides[side]?.shader ? [percent(share), " ", <Meter share={share} />] : "–"}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="faint">
        {sides.length > 1
          ? "Cycles of different GPUs do not compare; times and shares do."
          : "With several cards, each has a column here."}
      </p>
    </div>
  );
}
