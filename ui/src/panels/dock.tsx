import type { ComponentChildren } from "preact";
import { compiling } from "../state/compile.ts";
import { choosePanel, frontPanels, overviewPanels, showsCode } from "../state/layout.ts";
import { readOnly, revision } from "../state/project.ts";
import { result, shader, stale, target } from "../state/view.ts";
import { Tabs } from "../widgets/tabs.tsx";
import { panels } from "./index.ts";
import type { DockName, Panel } from "./panel.ts";

function NoCode() {
  const words = compiling.value ? "Compiling…" : "There is no code to show. See Errors.";
  return <p class="empty">{words}</p>;
}

function Content({ panel }: { panel: Panel }) {
  if ("Standalone" in panel) return <panel.Standalone />;
  if (!result.value || !target.value || !shader.value)
    return (panel.dock === "code" || !showsCode.value) && <NoCode />;
  return <panel.View result={result.value} target={target.value} shader={shader.value} />;
}

function Count({ of }: { of: () => number }) {
  const count = of();
  return count > 0 && <span class="count">{count}</span>;
}

interface Properties {
  dock: DockName;
  name: string;
  /** Shown above the tabs. */
  children?: ComponentChildren;
}

/** The panels of one dock, as tabs. */
export function Dock({ dock, name, children }: Properties) {
  const offered = panels.filter((panel) => !panel.needsServer || !readOnly.value);
  const own =
    dock === "overview"
      ? overviewPanels
          .filter((id) => id !== "targets" || revision.value.targets.length > 1)
          .flatMap((id) => offered.filter((panel) => panel.id === id))
      : offered.filter((panel) => panel.dock === dock);
  const front = own.find((panel) => panel.id === frontPanels.value[dock]) ?? own[0];
  if (!front) return null;
  const tabs = own.map(({ id, title, count }) => ({
    id,
    label: [title, " ", count && <Count of={count} />],
  }));
  const isStale = stale.value && "View" in front;
  return (
    <section class="pane" aria-label={name}>
      {children}
      <div class="bar">
        <Tabs name={name} tabs={tabs} selected={front.id} select={(id) => choosePanel(dock, id)} />
      </div>
      <div class={isStale ? "panel stale" : "panel"} role="tabpanel" aria-label={front.title}>
        <Content key={front.id} panel={front} />
      </div>
    </section>
  );
}
