// The workload, and all that was measured on it but the counts.
import { counted, countedIn, placeName } from "../model/wording.ts";
import { OutputFigures, Ranges } from "../outputs/figures.tsx";
import { readOnly } from "../state/project.ts";
import { Facts, type Fact } from "../widgets/facts.tsx";
import { duration } from "./model.ts";
import type { Counter, Measurement, Profile, TimeComparison, Timing } from "../model/types.ts";
import { cancelProfile, discardMeasurement, measurement, profiling } from "./state.ts";
import { runDiagnostics, runProfile, whyCountsAreStale } from "./state.ts";
import { Timeline } from "./timeline.tsx";
import { WorkloadEditor } from "./workload.tsx";

const verdicts = {
  within_noise: ["Within the noise", undefined],
  faster: ["Faster, beyond the noise", "better"],
  slower: ["Slower, beyond the noise", "worse"],
} as const;

const outputs = {
  same: "",
  unsteady: "It differs from run to run, and so may the counts.",
  changed: "The run that counted wrote other bytes than the plain runs.",
};

const change = new Intl.NumberFormat("en", {
  style: "percent",
  signDisplay: "always",
  minimumFractionDigits: 1,
});
const exactly = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });

function timeOf({ median, samples, lower_quartile: low, upper_quartile: high }: Timing) {
  const spread = `half of ${counted(samples.length, "run")} took ${duration(low)} to ${duration(high)}`;
  return [<b>{duration(median)}</b>, `; ${spread}`];
}

function differenceOf({ verdict, ratio, lowest, highest }: TimeComparison) {
  const [words, style] = verdicts[verdict];
  const [middle, low, high] = [ratio, lowest, highest].map((each) => change.format(each - 1));
  return [<b class={style}>{words}</b>, `: ${middle} (99% sure of ${low} to ${high})`];
}

function overheadsOf({ timing, counting_time: counting, timeline }: Profile): string {
  const times = { counting, "clocking waves": timeline?.time };
  return Object.entries(times)
    .flatMap(([name, time]) =>
      time && timing?.median
        ? [`${name} took ${(time / timing.median).toFixed(2)} times as long`]
        : [],
    )
    .join("; ");
}

function counterFact({ name, value, unit, description }: Counter): Fact {
  const text =
    value === null
      ? "not on this device"
      : value === 1
        ? countedIn(value, unit)
        : `${exactly.format(value)} ${unit}`;
  return [name, <span title={description}>{text}</span>];
}

function Section({ title, facts }: { title: string; facts: Fact[] }) {
  if (facts.length === 0) return null;
  return (
    <div role="group" aria-label={title}>
      <h3>{title}</h3>
      <Facts facts={facts} />
    </div>
  );
}

function Figures({ profile, baseline }: Measurement) {
  const { device, timing, comparison } = profile;
  const inputs = (synthetic: boolean) =>
    profile.inputs
      .filter((each) => each.is_synthetic === synthetic)
      .map(({ name, value }): Fact => [name, value]);
  const facts: Fact[] = [
    ["Device", device.driver ? `${device.name}, driver ${device.driver}` : device.name],
    ["Workload", profile.workload],
    ["Time", timing && timeOf(timing)],
    [baseline ? `Time of ${baseline}` : "Baseline", comparison && timeOf(comparison.baseline)],
    ["Difference", comparison && differenceOf(comparison)],
    ["Overhead", overheadsOf(profile)],
    ["Output", outputs[profile.output]],
    ["Not measured", profile.unavailable.join(" ")],
  ];
  return (
    <>
      <Section title="Measured" facts={facts} />
      {device.is_cpu && timing && (
        <p class="caveat">The counts hold, but these times are a CPU's and say nothing of a GPU.</p>
      )}
      {comparison?.outputs?.map((output) => (
        <OutputFigures output={output} />
      ))}
      <Ranges ranges={comparison?.ranges ?? []} />
      <Timeline profile={profile} />
      <Section title="Given inputs" facts={inputs(false)} />
      <Section title="Made-up inputs, on which trips and branches depend" facts={inputs(true)} />
      <Section title="Pipeline statistics" facts={profile.statistics.map(counterFact)} />
      <Section title="Hardware counters" facts={profile.counters.map(counterFact)} />
    </>
  );
}

export function ProfileButton() {
  return profiling.value ? (
    <button title="Stop the run" onClick={cancelProfile}>
      Cancel profile
    </button>
  ) : (
    <button title="Run it on the device, and measure" onClick={() => void runProfile()}>
      Profile
    </button>
  );
}

export function ProfilePanel() {
  const shown = measurement.value;
  const problems = runDiagnostics.value.filter((each) => each.severity !== "note");
  return (
    <div class="scrolls padded profile">
      {problems.map((each) => (
        <p role="alert" class={each.severity === "error" ? "lines error" : "lines caveat"}>
          {each.file && `${placeName(each)}: `}
          {each.message}
        </p>
      ))}
      {profiling.value && <p role="status">Profiling…</p>}
      {whyCountsAreStale.value && <p class="caveat">{whyCountsAreStale}</p>}
      <div class="halves">
        <div>
          {shown?.picture && (
            <img src={`data:image/png;base64,${shown.picture}`} alt="What the shader drew" />
          )}
          {!readOnly.value && <WorkloadEditor />}
          {shown && !readOnly.value && (
            <button onClick={discardMeasurement}>Discard the measurement</button>
          )}
        </div>
        <div>{shown ? <Figures {...shown} /> : <p class="empty">Nothing is measured yet.</p>}</div>
      </div>
    </div>
  );
}
