// The lines by their cost with measured counts, and the loops with their trips.
import { entryOf } from "../model/lookup.ts";
import type { Place } from "../model/result.ts";
import type { Counts, Shader } from "../model/types.ts";
import { figure, percent, shareOf } from "../model/wording.ts";
import type { PanelProperties } from "../panels/panel.ts";
import { PlaceLink } from "../source/place-link.tsx";
import { Meter } from "../widgets/meter.tsx";
import { measurement } from "./state.ts";

const divergentShare = 0.75;
const keyOf = ({ file, line }: Place) => `${line}:${file}`;

function Heading({ names }: { names: string[] }) {
  return (
    <tr class="heading">
      {names.map((name, index) => (
        <th class={index > 0 ? "number" : undefined}>{name}</th>
      ))}
    </tr>
  );
}

function Lanes({ share }: { share: number | null }) {
  if (share === null) return <td />;
  return <td class={share < divergentShare ? "number divergent" : "number"}>{percent(share)}</td>;
}

function caveats({ wave_size: own, cost }: Shader, counts: Counts): string[] {
  const unmatched = shareOf(counts.unmatched_cost ?? 0, cost.total);
  return [
    counts.invocations === 0 && "It never ran, so its cost keeps its assumptions.",
    counts.waves === null && "Waves were not counted, so this is the cost if all lanes agree.",
    counts.wave_size !== null &&
      counts.wave_size !== own &&
      `Counted with ${counts.wave_size} lanes; this target has ${own}.`,
    unmatched >= 0.005 && `${percent(unmatched)} of the cost matches no count, and is an estimate.`,
  ].filter((each) => each !== false);
}

export function HotSpotsPanel({ shader, result }: PanelProperties) {
  const { live, cost } = shader;
  if (!live) {
    const words = measurement.value
      ? "The measurement has no counts of this code. Profile it again."
      : "Profile the shader to see how often each line runs.";
    return <p class="empty">{words}</p>;
  }
  const costs = new Map(cost.lines.map((each) => [keyOf(each), each.self]));
  const lines = live.lines
    .map((each) => ({ ...each, cycles: costs.get(keyOf(each)) ?? 0 }))
    .sort((one, other) => other.cycles - one.cycles || other.invocations - one.invocations);
  const waves = live.waves === null ? "" : ` in ${figure(live.waves)} waves`;
  return (
    <div class="scrolls padded hot-spots">
      <p>
        <b>{`${figure(live.invocations)} invocations${waves}.`}</b>{" "}
        <span class="faint">{caveats(shader, live).join(" ")}</span>
      </p>
      <table aria-label="Lines">
        <tbody>
          <Heading names={["Line", "", "Cycles", "Share", "Invocations", "Waves", "Lanes"]} />
          {lines.map((each) => (
            <tr data-line={each.line}>
              <th scope="row">
                <PlaceLink places={[each]} />
              </th>
              <th class="shortened">
                <code>{entryOf(result.sources, each.file)?.[each.line - 1]?.trim()}</code>
              </th>
              <td class="number">{figure(each.cycles)}</td>
              <td class="number share">
                {percent(shareOf(each.cycles, cost.total))}{" "}
                <Meter share={shareOf(each.cycles, cost.total)} />
              </td>
              <td class="number">{figure(each.invocations)}</td>
              <td class="number">{each.waves !== null && figure(each.waves)}</td>
              <Lanes share={each.active_share} />
            </tr>
          ))}
        </tbody>
      </table>
      {live.loops.length > 0 && (
        <table aria-label="Loops">
          <tbody>
            <Heading names={["Loop", "Entries", "Trips of a lane", "Trips of a wave", "Lanes"]} />
            {live.loops.map((loop) => (
              <tr>
                <th scope="row">
                  <PlaceLink places={[loop]} />
                </th>
                <td class="number">{figure(loop.entries)}</td>
                <td class="number">{figure(shareOf(loop.trips, loop.entries))}</td>
                <td class="number">
                  {loop.wave_trips !== null &&
                    figure(shareOf(loop.wave_trips, loop.wave_entries ?? 0))}
                </td>
                <Lanes share={loop.active_share} />
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}
