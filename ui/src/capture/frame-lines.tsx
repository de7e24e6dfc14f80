// The choice of a card, and the lines that cost the frame most on it.
import { rangeText, timeText } from "../model/time.ts";
import type { FrameLine } from "../model/types.ts";
import { baseName, percent, shareOf } from "../model/wording.ts";
import { session } from "../state/project.ts";
import { ChoiceField } from "../widgets/fields.tsx";
import { chosenCard, frameAnswer, frameEstimate, frameTimeText } from "./estimate.ts";
import { openPipeline } from "./state.ts";

const mostLines = 50;
const leastShare = 0.001;

export function CardPicker() {
  const cards = session.value?.cards ?? [];
  const shown = frameEstimate.value?.cards[0];
  return (
    <label>
      Estimate on{" "}
      <ChoiceField
        name="Estimate on"
        value={chosenCard.value || (shown?.name ?? "")}
        choices={cards.map((each) => each.name)}
        label={(name) => cards.find((each) => each.name === name)?.title ?? (name || "…")}
        change={(name) => (chosenCard.value = name)}
      />
    </label>
  );
}

export function FrameLines() {
  const frame = frameAnswer.value;
  const card = frameEstimate.value?.cards[0];
  if (typeof frame !== "object" || !card)
    return <p class="padded faint">{typeof frame === "string" ? frame : "Estimating…"}</p>;
  const { time } = card;
  const shareOfLine = (line: FrameLine) => shareOf(line.microseconds[0] ?? 0, time.microseconds);
  const lines = frame.lines.filter((each) => shareOfLine(each) >= leastShare).slice(0, mostLines);
  const rest = frame.lines.reduce((left, each) => left - shareOfLine(each), 1);
  return (
    <div
      class="scrolls padded frame-lines"
      tabIndex={0}
      role="group"
      aria-label="Estimate of the frame"
    >
      <p>
        {frame.name} takes <b>{frameTimeText(time)}</b> in shaders on {card.title}
        {time.is_partial ? ", since some are left out." : `, likely ${rangeText(card)}.`}
      </p>
      <ol aria-label="Dearest lines">
        {lines.map(({ file, line, text, pipelines, microseconds }) => (
          <li>
            <span class="number">{timeText(microseconds[0] ?? 0)}</span>
            <span class="number faint">
              {percent(shareOf(microseconds[0] ?? 0, time.microseconds))}
            </span>
            <button class="link clipped" onClick={() => openPipeline(pipelines[0] ?? 0)}>
              {baseName(file)}:{line}
            </button>
            <code class="clipped">{text}</code>
          </li>
        ))}
      </ol>
      <p class="faint">
        {percent(rest)} belongs to no line, such as fetching vertices, writing attachments and
        launches.
      </p>
      <p class="faint">Left out: {frame.left_out.join(" ")}</p>
      <p class="faint">{frame.assumptions.join(" ")}</p>
    </div>
  );
}
