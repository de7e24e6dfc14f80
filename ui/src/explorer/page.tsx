import { capture, showsCapture } from "../capture/state.ts";
import { CaptureToolbar, CaptureView } from "../capture/view.tsx";
import { Compare } from "../compare/compare.tsx";
import { Conflicts } from "../compare/conflicts.tsx";
import { Dock } from "../panels/dock.tsx";
import { SourcePane } from "../source/source-pane.tsx";
import { showsCode, showsTree } from "../state/layout.ts";
import { preference } from "../state/preferences.ts";
import { project, session } from "../state/project.ts";
import { resolving } from "../state/saving.ts";
import { comparing } from "../state/view.ts";
import { TreePane } from "../tree/pane.tsx";
import { Dialog } from "../widgets/dialog.tsx";
import { Split } from "../widgets/split.tsx";
import { Tooltip } from "../widgets/tooltip.tsx";
import { Banners } from "./banners.tsx";
import { FailedCards } from "./failed-cards.tsx";
import { Headline } from "./headline.tsx";
import { ProjectTabs } from "./project-tabs.tsx";
import { Summary } from "./summary.tsx";
import { Toolbar } from "./toolbar.tsx";

const sourceWidth = preference("source-width", 44);
const sourceHeight = preference("source-height", 74);
const codeHeight = preference("code-height", 74);

const overviewWidth = preference("overview-width", 52);
const treeWidth = preference("tree-width", 23);

function CodeLayout() {
  return (
    <Split name="Width of the source" orientation="vertical" position={sourceWidth}>
      <Split name="Height of the source" orientation="horizontal" position={sourceHeight}>
        <SourcePane />
        <Dock dock="findings" name="Findings" />
      </Split>
      <Split name="Height of the code" orientation="horizontal" position={codeHeight}>
        <Dock dock="code" name="Code">
          <Summary />
        </Dock>
        <Dock dock="details" name="Details" />
      </Split>
    </Split>
  );
}

function OverviewLayout() {
  return (
    <Split name="Width of the source" orientation="vertical" position={overviewWidth}>
      <SourcePane />
      <Dock dock="overview" name="Findings" />
    </Split>
  );
}

function Shader() {
  return (
    <div class="pane shader">
      <ProjectTabs />
      <Headline />
      <FailedCards />
      {showsCode.value ? <CodeLayout /> : <OverviewLayout />}
    </div>
  );
}

function Workspace() {
  if (resolving.value) return <Conflicts />;
  if (comparing.value && project.value) return <Compare />;
  const hasTree = session.value?.has_tree && (showsTree.value || !project.value);
  if (!hasTree) return <main>{project.value && <Shader />}</main>;
  // The tree stays the same element when a shader opens, and so keeps its order and its place.
  return (
    <main class={project.value ? undefined : "only-tree"}>
      <Split name="Width of the tree" orientation="vertical" position={treeWidth}>
        <TreePane />
        {project.value && <Shader />}
      </Split>
    </main>
  );
}

export function Page() {
  const isAlone = !project.value && !resolving.value;
  const inFront = (showsCapture.value && !resolving.value) || isAlone ? capture.value : undefined;
  return (
    <div class="page">
      {inFront ? <CaptureToolbar capture={inFront} /> : <Toolbar />}
      <Banners />
      {inFront ? <CaptureView capture={inFront} /> : <Workspace />}
      <Dialog />
      <Tooltip />
    </div>
  );
}
