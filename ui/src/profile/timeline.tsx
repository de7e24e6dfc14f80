// The waves of each stage that were in flight over time, beside the static limit.
import { primaryShader } from "../model/lookup.ts";
import { capitalised, counted, figure, percent, shareOf } from "../model/wording.ts";
import { target } from "../state/view.ts";
import type { LiveDevice, Profile, TimelineLane } from "../model/types.ts";

function outline({ in_flight: slices }: TimelineLane, full: number): string {
  const steps = slices.map((waves, at) => `V${(1 - shareOf(waves, full)).toFixed(3)}H${at + 1}`);
  return `M0 1${steps.join("")}V1Z`;
}

function LaneChart({ lane, device }: { lane: TimelineLane; device: LiveDevice }) {
  const capacity = (device.cores ?? 0) * (device.waves_per_core ?? 0);
  const slices = lane.in_flight.length;
  const mean = shareOf(
    lane.in_flight.reduce((sum, waves) => sum + waves, 0),
    slices,
  );
  const limit = target.value && primaryShader(target.value, lane.stage)?.occupancy;
  const allowed = limit && shareOf(limit.waves, limit.max_waves);
  const peak = `at most ${counted(lane.peak, "wave")} in flight`;
  const cores = lane.cores === 1 ? "one core" : `one of ${lane.cores} cores`;
  const words = `${capitalised(lane.stage)}: ${peak}, ${figure(mean)} on average`;
  return (
    <figure class="occupancy-chart">
      <svg viewBox={`0 0 ${slices} 1`} preserveAspectRatio="none" role="img" aria-label={words}>
        <path d={outline(lane, capacity || lane.peak)} />
        {/* Without the device's capacity the two have no scale in common. */}
        {capacity > 0 && allowed && <line x2={slices} y1={1 - allowed} y2={1 - allowed} />}
      </svg>
      <figcaption>
        {words}
        {capacity > 0 &&
          `; the peak is ${percent(lane.peak / capacity)} of the device, and up to ` +
            `${lane.peak_per_core} of ${device.waves_per_core} on ${cores}`}
        {limit && allowed && (
          <span class="static-limit">
            {` Static limit on ${target.value?.target}: ${percent(allowed)}, `}
            {`${limit.waves} of ${limit.max_waves} ${limit.unit}`}
          </span>
        )}
      </figcaption>
    </figure>
  );
}

/** Of the given stages, or else of all. */
export function Timeline({ profile, stages }: { profile: Profile; stages?: string[] }) {
  const lanes = profile.timeline?.lanes.filter((lane) => stages?.includes(lane.stage) ?? true);
  if (!lanes?.length) return null;
  return (
    <div role="group" aria-label="Occupancy over time">
      <h3>Occupancy over time</h3>
      {lanes.map((lane) => (
        <LaneChart lane={lane} device={profile.device} />
      ))}
    </div>
  );
}
