// The places that both the page and the disk have changed, side by side.
import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { conflictKey, type Choice, type Conflict } from "../model/merge.ts";
import { relative } from "../model/paths.ts";
import { counted } from "../model/wording.ts";
import { conflicts, resolveConflicts } from "../state/disk.ts";
import { session } from "../state/project.ts";
import { resolving } from "../state/saving.ts";

const labels: Record<Choice, string> = {
  mine: "Keep mine",
  theirs: "Take the disk's",
  both: "Keep both",
};

function Side({
  conflict,
  side,
  choice,
}: {
  conflict: Conflict;
  side: "mine" | "theirs";
  choice?: Choice;
}) {
  const isDropped = choice !== undefined && choice !== "both" && choice !== side;
  const title = side === "mine" ? "In this page" : "On disk";
  return (
    <div class={isDropped ? "side dropped" : "side"} role="group" aria-label={title}>
      <h3>{title}</h3>
      <pre class="faint">{conflict.before}</pre>
      <pre class={side}>{conflict[side] || <i>nothing</i>}</pre>
      <pre class="faint">{conflict.after}</pre>
    </div>
  );
}

export function Conflicts() {
  const choices = useSignal(new Map<string, Choice>());
  const all = conflicts.value;
  const open = all.filter((each) => !choices.value.has(conflictKey(each)));
  useLayoutEffect(() => void (all.length === 0 && (resolving.value = false)), [all.length]);
  return (
    <main class="pane" aria-label="Conflicts">
      <div class="bar tools">
        <span class="clipped">
          <b>{counted(all.length, "conflict")}.</b> All other changes of both sides will be merged.
        </span>
        <span class="spacer" />
        <button onClick={() => (resolving.value = false)}>Later</button>
        <button
          class="primary"
          disabled={open.length > 0}
          onClick={() => resolveConflicts(choices.value)}
        >
          Merge
        </button>
      </div>
      <div class="scrolls padded">
        {all.map((conflict) => {
          const key = conflictKey(conflict);
          const { place, line } = conflict;
          const name = place.startsWith("/") ? relative(session.value?.home ?? "", place) : place;
          const offered = (Object.keys(labels) as Choice[]).filter(
            (each) => line > 0 || each !== "both",
          );
          return (
            <section key={key} class="conflict" aria-label={name}>
              <header>
                <b>{conflict.before + conflict.after === "" ? name : `${name}:${line}`}</b>
                {offered.map((choice) => (
                  <label>
                    <input
                      type="radio"
                      name={key}
                      checked={choices.value.get(key) === choice}
                      onChange={() => (choices.value = new Map(choices.value).set(key, choice))}
                    />
                    {labels[choice]}
                  </label>
                ))}
              </header>
              <Side conflict={conflict} side="mine" choice={choices.value.get(key)} />
              <Side conflict={conflict} side="theirs" choice={choices.value.get(key)} />
            </section>
          );
        })}
      </div>
    </main>
  );
}
