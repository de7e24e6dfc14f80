// The ranked table of a search, with the preview of one finding.
import { useSignal } from "@preact/signals";
import { TextDiff } from "../compare/source-diff.tsx";
import { changeText, timeText } from "../model/time.ts";
import type { CardTimes, TuneCandidate, Tuning } from "../model/types.ts";
import { percent } from "../model/wording.ts";
import { Inputs } from "../outputs/figures.tsx";
import { OutputsView } from "../outputs/view.tsx";
import { errorText } from "../outputs/wording.ts";
import { attempt, notice } from "../state/notices.ts";
import type { Inputs as Searched } from "../state/server.ts";
import { Tabs } from "../widgets/tabs.tsx";
import { applyCandidate, inputsWith, isApplied, isOutdated } from "./apply.ts";

const savedOn = (card: CardTimes) => 1 - card.new / card.old;
const isNoticeable = (card: CardTimes) => Math.abs(savedOn(card)) >= 0.005;

const gainsOf = ({ times }: TuneCandidate) =>
  Object.entries(times)
    .filter(([, card]) => savedOn(card) > 0 && isNoticeable(card))
    .map(([gpu, card]) => `${percent(savedOn(card))} on ${gpu}`)
    .join(", ");

const isGoodWaveSize = ({ kind, objection, times }: TuneCandidate) =>
  kind === "wave_size" && !objection && Object.values(times).some((card) => savedOn(card) >= 0.095);

function Answer({ tuning: { best, candidates, max_error: limit } }: { tuning: Tuning }) {
  const wave = candidates.find(isGoodWaveSize);
  if (!best && wave) {
    return <h2 class="better">{`No edit, but another wave size saves ${gainsOf(wave)}.`}</h2>;
  }
  if (!best) {
    const hasHope = candidates.some(
      ({ objection, times }) =>
        !objection && Object.values(times).some((card) => savedOn(card) > 0.01),
    );
    return (
      <h2>
        {hasHope
          ? "No edit below is sure to save a tenth of the time."
          : `Nothing found that is faster on a card, slower on none, and within an error of ${limit}.`}
      </h2>
    );
  }
  const price =
    best.error === 0 ? "with the same output" : `at an error of ${errorText(best.error)}`;
  return <h2 class="better">{`The time falls by ${gainsOf(best)}, ${price}.`}</h2>;
}

function ApplyButton({ candidate }: { candidate: TuneCandidate }) {
  const apply = () => {
    const wasOutdated = isOutdated(candidate);
    applyCandidate(candidate);
    const steps = [
      wasOutdated &&
        "It was merged with later edits, which the search did not check; Compare shows the outputs.",
      candidate.host.length > 0 && `The application must change too. ${candidate.host.join(" ")}`,
    ].filter(Boolean);
    if (steps.length > 0) notice.value = { severity: "warning", message: steps.join(" ") };
  };
  const isDone = isApplied(candidate);
  return (
    <button
      disabled={isDone}
      onClick={() => attempt("apply it", () => Promise.resolve().then(apply))}
    >
      {isDone ? "Applied" : "Apply"}
    </button>
  );
}

interface RowProperties {
  tuning: Tuning;
  candidate: TuneCandidate;
  preview: () => void;
}

function Row({ tuning, candidate, preview }: RowProperties) {
  const { kind, chosen, objection, measured, host, error } = candidate;
  const label = kind === "all" ? "The chosen changes together" : candidate.change;
  const words = label.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part));
  return (
    <tr aria-label={label}>
      <td>
        {chosen ? <b>{words}</b> : words}
        {objection && <p class="caveat">Not safe: {objection}.</p>}
        {measured && <p class="faint">Measured: {changeText(1, measured.ratio)}</p>}
        {kind !== "all" && host.map((step) => <p class="faint">{step}</p>)}
      </td>
      {Object.keys(tuning.times).map((gpu) => {
        const card = candidate.times[gpu];
        return (
          <td class="number">
            {card && timeText(card.new)}
            {card && isNoticeable(card) && (
              <p class={savedOn(card) > 0 ? "better" : "worse"}>{changeText(card.old, card.new)}</p>
            )}
          </td>
        );
      })}
      <td class={error > tuning.max_error ? "number worse" : "number"}>{errorText(error)}</td>
      <td class="number">
        {kind !== "wave_size" && [
          <button onClick={preview}>Preview</button>,
          " ",
          <ApplyButton candidate={candidate} />,
        ]}
      </td>
    </tr>
  );
}

export function FindingsTable({
  tuning,
  preview,
}: {
  tuning: Tuning;
  preview: (candidate: TuneCandidate) => void;
}) {
  const { best, candidates, times, device, timed_on: timer } = tuning;
  const rows = [...(best?.kind === "all" ? [best] : []), ...candidates];
  const clock = timer
    ? `They were also measured on ${timer}.`
    : "No GPU was at hand to confirm them.";
  return (
    <>
      <Answer tuning={tuning} />
      {!tuning.complete && <p class="caveat">The search was cut short, so there may be more.</p>}
      <table class="ruled" aria-label="Findings of the search">
        <tbody>
          <tr class="heading">
            <th>Change</th>
            {Object.keys(times).map((gpu) => (
              <th class="number">{gpu}</th>
            ))}
            <th class="number">Error</th>
            <td />
          </tr>
          <tr>
            <td>Unchanged</td>
            {Object.values(times).map((card) => (
              <td class="number">{timeText(card.old)}</td>
            ))}
            <td colSpan={2} />
          </tr>
          {rows.map((candidate) => (
            <Row {...{ tuning, candidate }} preview={() => preview(candidate)} />
          ))}
        </tbody>
      </table>
      {tuning.input_sets.length > 0 && (
        <p class="faint">
          {`The times are estimates. ${clock} Each error is the largest on ${device.name}, in ${tuning.workload}, with ${tuning.input_sets.join("; ")}.`}
        </p>
      )}
      <Inputs inputs={tuning.inputs} />
    </>
  );
}

export function Preview({
  searched,
  candidate,
  close,
}: {
  searched: Searched;
  candidate: TuneCandidate;
  close: () => void;
}) {
  const { files = [] } = candidate;
  const tabs = [
    ...files.map(({ name }, index) => ({ id: String(index), label: name })),
    { id: "outputs", label: "Outputs" },
  ];
  const chosen = useSignal(tabs[0]?.id);
  const file = files[Number(chosen.value)];
  const sides = () =>
    Promise.resolve<[Searched, Searched]>([searched, inputsWith(searched, candidate)]);
  return (
    <section class="pane" aria-label="Preview">
      <div class="bar tools">
        <button onClick={close}>Back to the findings</button>
        <span class="clipped" title={candidate.change}>
          {candidate.change}
        </span>
        <span class="spacer" />
        <ApplyButton candidate={candidate} />
      </div>
      <div class="bar files">
        <Tabs
          name="Previewed"
          tabs={tabs}
          selected={chosen.value}
          select={(id) => (chosen.value = id)}
        />
      </div>
      {file ? (
        <TextDiff name={file.name} old={file.before} now={file.after} wraps />
      ) : (
        <OutputsView sides={sides} />
      )}
    </section>
  );
}
