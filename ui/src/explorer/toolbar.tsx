import { useSignalEffect } from "@preact/signals";
import { capture, showsCapture } from "../capture/state.ts";
import { baseName, counted } from "../model/wording.ts";
import { ProfileButton } from "../profile/panel.tsx";
import { whyCountsAreStale } from "../profile/state.ts";
import { compile, compileAsYouType, compiling } from "../state/compile.ts";
import { revert, unsaved } from "../state/disk.ts";
import { editedFiles } from "../state/files.ts";
import { chooseLayout, showsCode, showsTree, toggleTree, showPanel } from "../state/layout.ts";
import { closeProject, newProject, openings, titleOf } from "../state/opening.ts";
import { currentProblems } from "../state/problems.ts";
import { draft, drafts, editProject, editRevision, home, isCompiled } from "../state/project.ts";
import { project, projects, readOnly, revision, session } from "../state/project.ts";
import { copyRevision, deleteRevision, renameRevision } from "../state/revisions.ts";
import { saves } from "../state/saving.ts";
import { comparing } from "../state/view.ts";
import { ChoiceField } from "../widgets/fields.tsx";
import { Menu, type MenuItem } from "../widgets/menu.tsx";
import { ThemePicker } from "../widgets/theme.tsx";
import { CardMenu } from "./card-menu.tsx";
import { askForProjectFolder, findFile, saveAll } from "./file-dialogs.tsx";
import { showKeys } from "./keys.tsx";
import { hasProjectTabs } from "./project-tabs.tsx";

function fileItems(): MenuItem[] {
  const open = project.value;
  const isLast = projects.value.length < 2 && !session.value?.has_tree;
  return [
    { label: "Open…", hint: "Ctrl+O", run: () => findFile("Open") },
    { label: "Go to file…", hint: "Ctrl+P", run: () => findFile("Go to file") },
    { label: "Save", hint: "Ctrl+S", run: saveAll },
    { label: "Save as project…", disabled: !open, run: askForProjectFolder },
    { label: "Reload from disk", disabled: home.value.kind === "new", run: revert },
    { label: "Close", disabled: !open || isLast, run: () => open && closeProject(open) },
    "New",
    ...(session.value?.templates ?? []).map(({ name, title }) => ({
      label: title,
      hint: name,
      run: () => newProject(name),
    })),
  ];
}

function revisionItems(): MenuItem[] {
  const alone = drafts.value.length < 2;
  return [
    { label: "Copy…", run: copyRevision },
    { label: "Rename…", run: renameRevision },
    { label: "Delete…", disabled: alone, run: deleteRevision },
    { label: "Compare", run: () => (comparing.value = true) },
  ];
}

function Status() {
  const errors = currentProblems.value.filter((each) => each.severity === "error").length;
  const staleCounts = (
    <button
      class="link caveat"
      title={whyCountsAreStale.value}
      onClick={() => showPanel("code", "profile")}
    >
      Counts are stale
    </button>
  );
  const compiled = whyCountsAreStale.value ? staleCounts : "Up to date";
  const settled = isCompiled(draft.value) ? compiled : "Not compiled";
  return (
    <span class="status" role="status" aria-label="Compilation">
      {compiling.value ? (
        "Compiling…"
      ) : errors > 0 ? (
        <button class="link error" onClick={() => showPanel("findings", "errors")}>
          ✕ {counted(errors, "error")}
        </button>
      ) : (
        settled
      )}
    </span>
  );
}

function Commands() {
  const { compiler = "" } = revision.value;
  return (
    <>
      <Menu label="Revision" items={revisionItems} />
      {(drafts.value.length > 1 || home.value.kind === "project") && (
        <ChoiceField
          name="Current revision"
          value={draft.value.id}
          choices={drafts.value.map((each) => each.id)}
          label={(id) => drafts.value.find((each) => each.id === id)?.revision.name ?? ""}
          change={(id) => editProject({ currentId: id })}
        />
      )}
      <span class="divider" />
      <ChoiceField
        name="Compiler"
        value={compiler}
        choices={["", ...(session.value?.compilers ?? [])]}
        label={(name) => name || "Default compiler"}
        change={(name) => editRevision({ compiler: name || undefined })}
      />
      <CardMenu />
      <button class="primary" title="Ctrl+Enter" onClick={() => void compile(draft.value)}>
        Compile
      </button>
      <label>
        <input
          type="checkbox"
          checked={compileAsYouType.value}
          onChange={() => (compileAsYouType.value = !compileAsYouType.value)}
        />
        as you type
      </label>
      <ProfileButton />
      <Status />
    </>
  );
}

const projectName = () =>
  project.value ? titleOf(project.value) : baseName(session.value?.home ?? "");

function saveState(): string {
  if (readOnly.value) return "Read-only report";
  if (openings.value > 0) return "Opening…";
  if (saves.value > 0) return "Saving…";
  if (unsaved.value) return "● Unsaved";
  return project.value?.home.kind === "new" ? "Not on disk" : "Saved";
}

export function Toolbar() {
  useSignalEffect(() => {
    document.title = `${unsaved.value ? "● " : ""}${projectName()} – shaderlens`;
  });
  return (
    <header class="bar toolbar">
      <h1>shaderlens</h1>
      {capture.value && (
        <button aria-label="Back to the capture" onClick={() => (showsCapture.value = true)}>
          ← Capture
        </button>
      )}
      {!readOnly.value && <Menu label="File" items={fileItems} />}
      {!readOnly.value && project.value && <Commands />}
      <span class="spacer" />
      {!hasProjectTabs.value && (
        <b class="clipped" title={home.value.folder}>
          {projectName()}
        </b>
      )}
      <span
        class="faint"
        role="status"
        aria-label="Saving"
        title={editedFiles.value.map((file) => file.path).join("\n")}
      >
        {saveState()}
      </span>
      <span class="divider" />
      {session.value?.has_tree && project.value && (
        <button aria-pressed={showsTree.value} onClick={toggleTree}>
          Tree
        </button>
      )}
      {project.value && (
        <button
          title="F4"
          aria-pressed={showsCode.value}
          onClick={() => chooseLayout(!showsCode.value)}
        >
          Machine code
        </button>
      )}
      <ThemePicker />
      <button class="quiet" title="F1" onClick={showKeys}>
        Keys
      </button>
    </header>
  );
}
