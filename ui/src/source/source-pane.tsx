// The left pane: the stages with their files and settings, or the revision's own settings.
import { useLayoutEffect, useRef } from "preact/hooks";
import { baseName, capitalised, counted } from "../model/wording.ts";
import { OptionsEditor } from "../settings/options-editor.tsx";
import { StageSettingsBar } from "../settings/stage-settings.tsx";
import { StateEditor } from "../settings/state-editor.tsx";
import { readOnly, revision } from "../state/project.ts";
import { goToFirstLit, litLineCount, litLineIsRemoved } from "../state/selection.ts";
import { chosenFile, fileName, settingsPage, showStage, stage } from "../state/view.ts";
import { stageFiles, stale } from "../state/view.ts";
import { Tabs } from "../widgets/tabs.tsx";
import { mountEditor } from "./editor.ts";
import { FilesMenu, StagesMenu } from "./menus.tsx";

const settingsPages = [
  { id: "state", label: "Pipeline state", View: StateEditor, inReport: true },
  { id: "options", label: "Options", View: OptionsEditor, inReport: false },
];

function Editor() {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (host.current ? mountEditor(host.current) : undefined), []);
  return <div class={stale.value ? "editor stale" : "editor"} ref={host} />;
}

function LitCount() {
  const count = litLineCount.value;
  const none = litLineIsRemoved.value ? "Removed or merged" : "No instructions";
  return (
    <button
      class="quiet"
      disabled={count === 0}
      title="Go to first correlated instruction (Alt+Enter)"
      onClick={goToFirstLit}
    >
      {count === 0 ? none : `First of ${counted(count, "instruction")}`} →
    </button>
  );
}

function FileTabs() {
  const own = revision.value.files.map((each) => each.name);
  const tabs = stageFiles.value.map((name) => ({
    id: name,
    label: own.includes(name) ? name : `${baseName(name)} (read-only)`,
    title: name,
  }));
  const select = (name: string) => (chosenFile.value = name);
  return (
    <div class="bar files">
      <Tabs name="Files" tabs={tabs} selected={fileName.value} select={select} />
      {!readOnly.value && stage.value && <FilesMenu />}
      <span class="spacer" />
      <LitCount />
    </div>
  );
}

function StageTabs() {
  return (
    <div class="bar">
      <Tabs
        name="Stages"
        tabs={revision.value.stages.map(({ stage: id }) => ({ id, label: capitalised(id) }))}
        selected={settingsPage.value ? undefined : stage.value?.stage}
        select={showStage}
      />
      {!readOnly.value && <StagesMenu />}
      <span class="spacer" />
      <Tabs
        name="Settings"
        tabs={settingsPages.filter((page) => page.inReport || !readOnly.value)}
        selected={settingsPage.value}
        select={(id) => (settingsPage.value = id)}
      />
    </div>
  );
}

function Sources() {
  if (fileName.value === "") return <p class="empty">There is no source to show.</p>;
  return (
    <>
      {!readOnly.value && <StageSettingsBar />}
      <FileTabs />
      <Editor />
    </>
  );
}

export function SourcePane() {
  const View = settingsPages.find((page) => page.id === settingsPage.value)?.View ?? Sources;
  return (
    <section class="pane" aria-label="Source pane">
      <StageTabs />
      <View />
    </section>
  );
}
