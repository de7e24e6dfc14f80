// The left pane: the stages with their files and settings, or the revision's own settings.
import { useLayoutEffect, useRef } from "preact/hooks";
import { baseName, capitalised, counted } from "../model/wording.ts";
import { OptionsEditor } from "../settings/options-editor.tsx";
import { StageSettingsBar } from "../settings/stage-settings.tsx";
import { StateEditor } from "../settings/state-editor.tsx";
import { isEdited } from "../state/files.ts";
import { showsCode } from "../state/layout.ts";
import { readOnly, revision } from "../state/project.ts";
import { goToFirstLit, litLineCount, litLineIsRemoved } from "../state/selection.ts";
import { chosenFile, fileName, settingsPage, showFile, showStage, stage } from "../state/view.ts";
import { fileNamed, setTab, stageFiles, stale, usedFiles } from "../state/view.ts";
import { Menu } from "../widgets/menu.tsx";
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
      class="quiet lit-count"
      disabled={count === 0}
      title="Go to first correlated instruction (Alt+Enter)"
      onClick={goToFirstLit}
    >
      {count === 0 ? none : `First of ${counted(count, "instruction")}`} →
    </button>
  );
}

function fileTab(name: string, index: number, all: string[]) {
  const { shared, isEditable } = fileNamed(name);
  const isUnique = all.filter((each) => baseName(each) === baseName(name)).length === 1;
  const hasEdits = shared !== undefined && isEdited(shared);
  const isGone = shared?.stamp === "" && shared.base !== undefined && !shared.madeUp;
  const isAmongCopies = shared !== undefined && !revision.value.source_folder;
  const [, remark = ""] =
    (
      [
        [!isEditable, " (read-only)"],
        [isGone, " (not on disk)"],
        [isAmongCopies, " (shared)"],
      ] as const
    ).find(([holds]) => holds) ?? [];
  return {
    id: name,
    label: `${isUnique ? baseName(name) : name}${remark}`,
    title: [name, shared?.problem].filter(Boolean).join(": "),
    isEdited: hasEdits,
    close: index > 0 && !hasEdits ? () => setTab(name, false) : undefined,
  };
}

function FileTabs() {
  const [open, used] = [stageFiles.value, usedFiles.value];
  const select = (name: string) => (chosenFile.value = name);
  const items = () => used.map((name) => ({ label: name, run: () => showFile(name) }));
  return (
    <div class="bar files">
      <Tabs name="Files" tabs={open.map(fileTab)} selected={fileName.value} select={select} />
      {used.some((name) => !open.includes(name)) && (
        <Menu name="All files" label={counted(used.length, "file")} items={items} searchable />
      )}
      {!readOnly.value && stage.value && <FilesMenu />}
      <span class="spacer" />
      {showsCode.value && <LitCount />}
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
      {!readOnly.value && showsCode.value && <StageSettingsBar />}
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
      {settingsPage.value === "options" && !showsCode.value && <StageSettingsBar />}
      <View />
    </section>
  );
}
