// The answer: how long the executable in view takes, on which card, and what limits it.
import type { Estimate } from "../model/types.ts";
import { cardTitle, isBlank, rangeText, timeText } from "../model/time.ts";
import { Limiter } from "../panels/term.tsx";
import { readOnly } from "../state/project.ts";
import { showPanel } from "../state/layout.ts";
import { chosenCard, result, shader } from "../state/view.ts";
import { stale, target } from "../state/view.ts";
import { ChoiceField } from "../widgets/fields.tsx";
import { Change } from "./change.tsx";

function CardPicker({ gpu }: { gpu: string }) {
  const titles = new Map(result.value?.results.map((each) => [each.gpu, cardTitle(each)]));
  return (
    <ChoiceField
      name="Card in view"
      value={gpu}
      choices={[...titles.keys()]}
      label={(name) => titles.get(name) ?? name}
      change={(name) => (chosenCard.value = name)}
    />
  );
}

function Answer({ estimate, gpu }: { estimate: Estimate; gpu: string }) {
  return (
    <>
      <b class="time">{timeText(estimate.microseconds)}</b>
      <span>on</span>
      <CardPicker gpu={gpu} />
      <span class="clipped">
        {"for "}
        {readOnly.value ? (
          estimate.workload
        ) : (
          <button
            class="link"
            title="Set the workload"
            onClick={() => showPanel("details", "workload")}
          >
            {estimate.workload}
          </button>
        )}
        {", bound by "}
        <b>
          <Limiter name={estimate.limiter} />
        </b>
      </span>
      <span class="divider" />
      <button
        class="link faint"
        title="What the estimate rests on"
        onClick={() => showPanel("details", "time")}
      >
        range {rangeText(estimate)}
      </button>
    </>
  );
}

export function Headline() {
  const estimate = shader.value?.estimate;
  const gpu = target.value?.gpu;
  return (
    <div class={stale.value ? "bar headline stale" : "bar headline"} role="group" aria-label="Time">
      <div class="sentence">
        {!estimate || gpu === undefined ? (
          <span class="faint">There is no time until the shader compiles.</span>
        ) : isBlank(estimate) ? (
          <>
            <CardPicker gpu={gpu} />
            <span class="faint">This result was stored without a time. Compile to get one.</span>
          </>
        ) : (
          <Answer estimate={estimate} gpu={gpu} />
        )}
        {stale.value && (
          <span class="stale-mark" title="These results are of an older text or other settings">
            Stale
          </span>
        )}
      </div>
      {!readOnly.value && estimate && !isBlank(estimate) && <Change now={estimate} />}
    </div>
  );
}
