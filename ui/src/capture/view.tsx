// The page while a capture is in front.
import { signal } from "@preact/signals";
import { baseName } from "../model/wording.ts";
import { preference } from "../state/preferences.ts";
import { project } from "../state/project.ts";
import { SwitchField } from "../widgets/fields.tsx";
import { Severity } from "../widgets/severity.tsx";
import { Split } from "../widgets/split.tsx";
import { ThemePicker } from "../widgets/theme.tsx";
import { Card } from "./card.tsx";
import { CounterMenu } from "./counter-menu.tsx";
import { Events, isFlat } from "./events.tsx";
import type { Capture } from "../model/types.ts";
import { Pipelines } from "./pipelines.tsx";
import { columns, selected, showsCapture } from "./state.ts";
import { isTimed, Timeline } from "./timeline.tsx";

const listWidth = preference("events-width", 72);
const listHeight = preference("events-height", 52);
const listsPipelines = signal(false);

export function CaptureToolbar({ capture }: { capture: Capture }) {
  return (
    <header class="bar toolbar">
      <h1>shaderlens</h1>
      {project.value && (
        <button aria-label="Back to the shaders" onClick={() => (showsCapture.value = false)}>
          Shaders →
        </button>
      )}
      <b class="clipped" title={capture.file}>
        {baseName(capture.file)}
      </b>
      <span class="faint clipped">
        {[capture.application, capture.device].filter(Boolean).join(" on ")}
      </span>
      {capture.is_cpu && <span>These are a CPU's times, and say nothing of a GPU's.</span>}
      <span class="spacer" />
      <ThemePicker />
    </header>
  );
}

function Lists({ capture }: { capture: Capture }) {
  const hasEvents = capture.events.length > 0;
  const showsEvents = hasEvents && !listsPipelines.value;
  return (
    <section class="pane" aria-label="Capture">
      <div class="bar">
        <div class="tabs" role="tablist" aria-label="Lists">
          {hasEvents && (
            <button
              role="tab"
              aria-selected={showsEvents}
              onClick={() => (listsPipelines.value = false)}
            >
              Events
            </button>
          )}
          <button
            role="tab"
            aria-selected={!showsEvents}
            onClick={() => (listsPipelines.value = true)}
          >
            Pipelines <span class="count">{capture.pipelines.length}</span>
          </button>
        </div>
        <span class="spacer" />
        {showsEvents && (
          <>
            <label>
              <SwitchField
                name="without regions"
                value={isFlat.value}
                change={(isOn) => (isFlat.value = isOn)}
              />
              without regions
            </label>
            <CounterMenu label="Columns" counters={capture.counters} chosen={columns} />
          </>
        )}
      </div>
      {showsEvents ? <Events capture={capture} /> : <Pipelines capture={capture} />}
    </section>
  );
}

export function CaptureView({ capture }: { capture: Capture }) {
  const lists = selected.value ? (
    <Split name="Width of the events" orientation="vertical" position={listWidth}>
      <Lists capture={capture} />
      <Card capture={capture} event={selected.value} />
    </Split>
  ) : (
    <Lists capture={capture} />
  );
  return (
    <>
      <div class="capture-warnings">
        {capture.warnings.map((warning) => (
          <div class="banner" role="alert">
            <Severity of="warning" /> <span class="lines">{warning}</span>
          </div>
        ))}
      </div>
      <main>
        {capture.occupancy || capture.events.some(isTimed) ? (
          <Split name="Height of the events" orientation="horizontal" position={listHeight}>
            {lists}
            <Timeline capture={capture} />
          </Split>
        ) : (
          lists
        )}
      </main>
    </>
  );
}
