// The lines by their share of the time; after a profile, with their counts and the loops' trips.
import { sourceLine } from "../model/lookup.ts";
import type { Result } from "../model/result.ts";
import { placeKey, timesByLine, timeText } from "../model/time.ts";
import type { Counts, LoopCounts, Shader } from "../model/types.ts";
import { counted, figure, percent, shareOf } from "../model/wording.ts";
import type { PanelProperties } from "../panels/panel.ts";
import { PlaceLink } from "../source/place-link.tsx";
import { Meter } from "../widgets/meter.tsx";
import { measurement } from "./state.ts";

const divergentShare = 0.75;
const mostLines = 200;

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
      `Counted with ${counted(counts.wave_size, "lane")}; this target has ${own}.`,
    unmatched >= 0.005 && `${percent(unmatched)} of the cost matches no count, and is an estimate.`,
  ].filter((each) => each !== false);
}

function Lines({ shader, result }: { shader: Shader; result: Result }) {
  const { live, cost, estimate } = shader;
  const times = timesByLine(shader);
  const costs = new Map(cost.lines.map((each) => [placeKey(each), each.self]));
  const counts = new Map(live?.lines.map((each) => [placeKey(each), each]));
  const dear = estimate.lines.filter((each) => each.microseconds > 0);
  const lines = [...new Map([...dear, ...counts.values()].map((each) => [placeKey(each), each]))]
    .map(([key, place]) => ({
      place,
      time: times.get(key)?.microseconds ?? 0,
      cycles: costs.get(key) ?? 0,
      runs: counts.get(key),
    }))
    .sort((one, other) => other.time - one.time || other.cycles - one.cycles);
  if (lines.length === 0) return <p>None of the time can be traced to a line of the source.</p>;
  const measured = live ? ["Invocations", "Waves", "Lanes"] : [];
  return (
    <table aria-label="Lines">
      <tbody>
        <Heading names={["Line", "", "Time", "Share", "Cycles", ...measured]} />
        {(live ? lines : lines.slice(0, mostLines)).map(({ place, time, cycles, runs }) => (
          <tr data-line={place.line}>
            <th scope="row">
              <PlaceLink places={[place]} />
            </th>
            <th class="shortened">
              <code>{sourceLine(result, place).trim()}</code>
            </th>
            <td class="number">{time > 0 && timeText(time)}</td>
            <td class="number share">
              {percent(shareOf(time, estimate.microseconds))}{" "}
              <Meter share={shareOf(time, estimate.microseconds)} />
            </td>
            <td class="number">{figure(cycles)}</td>
            {runs && (
              <>
                <td class="number">{figure(runs.invocations)}</td>
                <td class="number">{runs.waves !== null && figure(runs.waves)}</td>
                <Lanes share={runs.active_share} />
              </>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Loops({ loops }: { loops: LoopCounts[] }) {
  if (loops.length === 0) return null;
  return (
    <table aria-label="Loops">
      <tbody>
        <Heading names={["Loop", "Entries", "Trips of a lane", "Trips of a wave", "Lanes"]} />
        {loops.map((loop) => (
          <tr>
            <th scope="row">
              <PlaceLink places={[loop]} />
            </th>
            <td class="number">{figure(loop.entries)}</td>
            <td class="number">{figure(shareOf(loop.trips, loop.entries))}</td>
            <td class="number">
              {loop.wave_trips !== null && figure(shareOf(loop.wave_trips, loop.wave_entries ?? 0))}
            </td>
            <Lanes share={loop.active_share} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Totals({ shader, live }: { shader: Shader; live: Counts }) {
  const waves = live.waves === null ? "" : ` in ${counted(live.waves, "wave")}`;
  return (
    <p>
      <b>{`${counted(live.invocations, "invocation")}${waves}.`}</b>{" "}
      <span class="faint">{caveats(shader, live).join(" ")}</span>
    </p>
  );
}

export function HotSpotsPanel({ shader, result }: PanelProperties) {
  const { live } = shader;
  const withoutCounts = measurement.value
    ? "The measurement has no counts of this code. Profile it again."
    : "Profile the shader to see how often each line runs.";
  return (
    <div class="scrolls padded hot-spots">
      {live && <Totals shader={shader} live={live} />}
      <Lines shader={shader} result={result} />
      {live ? <Loops loops={live.loops} /> : <p class="faint">{withoutCounts}</p>}
    </div>
  );
}
