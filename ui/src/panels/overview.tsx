// The first screen's answer: what is wrong, which lines are dearest, and what would help.
import { Figures } from "../explorer/summary.tsx";
import { sourceLine } from "../model/lookup.ts";
import { isBlank, limiterText, timeText } from "../model/time.ts";
import type { Shader } from "../model/types.ts";
import { counted, percent, placeName, shareOf } from "../model/wording.ts";
import { measurement } from "../profile/state.ts";
import { followPlace } from "../source/place-link.tsx";
import { compiling } from "../state/compile.ts";
import { showPanel } from "../state/layout.ts";
import { diagnostics, lineMapOf, result, shader, stale, target } from "../state/view.ts";
import { draft } from "../state/project.ts";
import { Meter } from "../widgets/meter.tsx";
import { AdviceList } from "./advice.tsx";
import type { PanelProperties } from "./panel.ts";
import { OldProblemsNote, ProblemList } from "./problems.tsx";
import { Variant } from "./variant.tsx";

const mostLines = 8;
const mostErrors = 5;

/** A shader that its code does not bind has no time on any line, so there the cycles rank them. */
function dearestOf({ estimate, cost }: Shader) {
  const timed = estimate.lines.filter((each) => each.microseconds > 0);
  if (timed.length > 0) {
    return timed.map((place) => ({
      place,
      amount: timeText(place.microseconds),
      share: shareOf(place.microseconds, estimate.microseconds),
    }));
  }
  return cost.lines
    .filter((each) => each.self > 0)
    .sort((one, other) => other.self - one.self)
    .map((place) => ({
      place,
      amount: counted(place.self, "cycle"),
      share: shareOf(place.self, cost.total),
    }));
}

function DearestLines({ shader, result }: PanelProperties) {
  const { estimate } = shader;
  const dear = dearestOf(shader);
  const shown = dear.slice(0, mostLines);
  const files = stale.value ? new Set(shown.map(({ place }) => place.file)) : [];
  const maps = new Map([...files].map((file) => [file, lineMapOf(draft.value.shown, file)]));
  const rest = shareOf(estimate.unattributed, estimate.microseconds);
  const isTimed = estimate.lines.some((each) => each.microseconds > 0);
  return (
    <>
      <h3>Dearest lines</h3>
      {!isTimed && !isBlank(estimate) && (
        <p class="faint">{`No line sets the time, which is bound by ${limiterText(estimate.limiter)}.${dear.length > 0 ? " These take the most cycles." : ""}`}</p>
      )}
      <table class="dearest" aria-label="Dearest lines">
        <tbody>
          {shown.map(({ place, amount, share }) => {
            const now = {
              ...place,
              line: maps.get(place.file)?.toEdited(place.line) ?? place.line,
            };
            return (
              <tr onClick={(event) => followPlace(place, event)}>
                <td class="number">{amount}</td>
                <td class="number share">
                  {percent(share)} <Meter share={share} />
                </td>
                <th scope="row" title={place.file}>
                  <button class="link">{placeName(now)}</button>
                </th>
                <th class="shortened" title={sourceLine(result, place).trim()}>
                  <code>{sourceLine(result, place).trim()}</code>
                </th>
              </tr>
            );
          })}
        </tbody>
      </table>
      {isTimed && (
        <p class="faint">
          {rest >= 0.005 && `${percent(rest)} of the time is on no line. `}
          {dear.length > mostLines && (
            <button class="link" onClick={() => showPanel("findings", "hot-spots")}>
              All {dear.length} lines
            </button>
          )}
        </p>
      )}
    </>
  );
}

function Answer(shown: PanelProperties) {
  const picture = measurement.value?.picture;
  return (
    <div class={stale.value ? "padded answer stale" : "padded answer"}>
      <Figures />
      <DearestLines {...shown} />
      <h3>Advice</h3>
      {shown.shader.advice.length > 0 ? (
        <AdviceList {...shown} />
      ) : (
        <p class="faint">Nothing to advise for this shader.</p>
      )}
      {picture && shown.result.profile && (
        <>
          <h3>Picture</h3>
          <img src={`data:image/png;base64,${picture}`} alt="What the shader drew" />
        </>
      )}
      <Variant {...shown} />
    </div>
  );
}

export function OverviewPanel() {
  const errors = diagnostics.value.filter(
    (each) => each.severity === "error" && !(each.target && !stale.value && shader.value),
  );
  return (
    <div class="scrolls overview">
      {errors.length > 0 && [
        <OldProblemsNote />,
        <ProblemList problems={errors.slice(0, mostErrors)} />,
      ]}
      {result.value && target.value && shader.value ? (
        <Answer result={result.value} target={target.value} shader={shader.value} />
      ) : (
        compiling.value && <p class="empty">Compiling…</p>
      )}
    </div>
  );
}
