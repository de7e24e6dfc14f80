// The page while a capture is in front.
import { signal } from "@preact/signals";
import { baseName } from "../model/wording.ts";
import { preference } from "../state/preferences.ts";
import { project } from "../state/project.ts";
import { SwitchField, TextField } from "../widgets/fields.tsx";
import { Severity } from "../widgets/severity.tsx";
import { Split } from "../widgets/split.tsx";
import { Tabs } from "../widgets/tabs.tsx";
import { ThemePicker } from "../widgets/theme.tsx";
import { Card } from "./card.tsx";
import { CounterMenu } from "./counter-menu.tsx";
import { Events, isFlat, search } from "./events.tsx";
import { CardPicker, FrameLines } from "./frame-lines.tsx";
import { Passes } from "./passes.tsx";
import type { Capture } from "../model/types.ts";
import { Pipelines } from "./pipelines.tsx";
import { columns, selected, showsCapture } from "./state.ts";
import { isTimed, Timeline } from "./timeline.tsx";

const listWidth = preference("events-width", 72);
const listHeight = preference("events-height", 62);
const list = signal("Events");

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
      {capture.events.length > 0 && <CardPicker />}
      <ThemePicker />
    </header>
  );
}

function Lists({ capture }: { capture: Capture }) {
  const hasEvents = capture.events.length > 0;
  const shown = hasEvents ? list.value : "Pipelines";
  const showsEvents = shown === "Events";
  const pipelines = (
    <>
      Pipelines <span class="count">{capture.pipelines.length}</span>
    </>
  );
  const tabs = [
    ...(hasEvents ? ["Events", "Passes", "Lines"] : []).map((id) => ({ id, label: id })),
    { id: "Pipelines", label: pipelines },
  ];
  return (
    <section class="pane" aria-label="Capture">
      <div class="bar">
        <Tabs name="Lists" tabs={tabs} selected={shown} select={(id) => (list.value = id)} />
        <span class="spacer" />
        {showsEvents && (
          <>
            <TextField
              name="Search events"
              placeholder="Search"
              value={search.value}
              change={(text) => (search.value = text)}
            />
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
      {showsEvents && <Events capture={capture} />}
      {shown === "Passes" && <Passes capture={capture} />}
      {shown === "Lines" && <FrameLines />}
      {shown === "Pipelines" && <Pipelines capture={capture} />}
    </section>
  );
}

export function CaptureView({ capture }: { capture: Capture }) {
  const lists =
    capture.occupancy || capture.events.some(isTimed) ? (
      <Split name="Height of the events" orientation="horizontal" position={listHeight}>
        <Lists capture={capture} />
        <Timeline capture={capture} />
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
        {selected.value ? (
          <Split name="Width of the events" orientation="vertical" position={listWidth}>
            {lists}
            <Card capture={capture} event={selected.value} />
          </Split>
        ) : (
          lists
        )}
      </main>
    </>
  );
}
