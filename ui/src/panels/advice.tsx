import { locationAt } from "../model/lookup.ts";
import { timeText } from "../model/time.ts";
import { capitalised, counted, percent } from "../model/wording.ts";
import { PlaceLink } from "../source/place-link.tsx";
import { lightInstructions } from "../state/selection.ts";
import type { PanelProperties } from "./panel.ts";

export function AdviceList({ shader }: PanelProperties) {
  return (
    <div>
      {shader.advice.map((advice) => {
        const place = locationAt(shader, advice.location);
        return (
          <article class="advice">
            <h3>
              {advice.microseconds > 0 && (
                <span class="saving">{`Saves ${timeText(advice.microseconds)} (${percent(advice.gain)})`}</span>
              )}{" "}
              {capitalised(advice.message)}
            </h3>
            <p class="faint">{capitalised(advice.evidence)}.</p>
            <p>{capitalised(advice.remedy)}.</p>
            <p class="links">
              {place && <PlaceLink places={[place]} />}
              {advice.instructions.length > 0 && (
                <button class="link" onClick={() => lightInstructions(advice.instructions)}>
                  Show {counted(advice.instructions.length, "instruction")}
                </button>
              )}
            </p>
          </article>
        );
      })}
    </div>
  );
}

export function AdvicePanel(shown: PanelProperties) {
  if (shown.shader.advice.length === 0)
    return <p class="empty">Nothing to advise for this shader.</p>;
  return (
    <div class="scrolls padded">
      <AdviceList {...shown} />
    </div>
  );
}
