// What the user must know about the server and the disk, under the toolbar.
import { baseName, counted } from "../model/wording.ts";
import { driversBeingBuilt } from "../state/compile.ts";
import { connected } from "../state/connection.ts";
import { conflicts, discardSome, inTurn, reloadFailure } from "../state/disk.ts";
import { changeFile, editedFiles, isOrphan, writeFiles } from "../state/files.ts";
import { attempt, notice, type Notice } from "../state/notices.ts";
import { forgetRestored, restored, waiting } from "../state/recovery.ts";
import { resolving } from "../state/saving.ts";
import { openFile } from "../state/view.ts";
import { Severity } from "../widgets/severity.tsx";
import { goTo } from "./go-to-file.ts";

const mostOrphans = 3;
const mostLinks = 3;

const showAction = (path: string) => ({
  label: `Show ${baseName(path)}`,
  run: () => attempt("show the file", () => goTo(path)),
});

function recreate(path: string): void {
  changeFile(path, { base: undefined });
  attempt("save", () => inTurn(writeFiles));
}

function restoredNotice(): Notice {
  const { names, paths, identities } = restored.value;
  return {
    severity: "note",
    message: `Unsaved edits from a closed page are back: ${names.join(", ")}.`,
    actions: [
      ...paths
        .filter((path) => path !== openFile.value.shared?.path)
        .slice(0, mostLinks)
        .map(showAction),
      { label: "Discard…", run: () => void discardSome(paths, identities) },
      { label: "Dismiss", run: forgetRestored },
    ],
  };
}

function notices(): (Notice | false)[] {
  const drivers = driversBeingBuilt.value.join(" and ");
  const places = [...new Set(conflicts.value.map(({ place }) => baseName(place)))];
  const dismiss = { label: "Dismiss", run: () => (notice.value = undefined) };
  return [
    !connected.value && {
      severity: "error",
      message:
        "The server does not answer. Your edits are kept: start it again, and this page reconnects.",
    },
    drivers !== "" && {
      severity: "note",
      message: `Building the driver for ${drivers}. This happens once, and takes minutes.`,
    },
    reloadFailure.value !== "" && {
      severity: "warning",
      message: `The project changed on disk and cannot be loaded: ${reloadFailure.value}`,
    },
    places.length > 0 &&
      !resolving.value && {
        severity: "warning",
        message: `${counted(conflicts.value.length, "conflict")} with changes on disk, in ${places.join(", ")}. Both sides are kept until you choose.`,
        actions: [{ label: "Resolve…", run: () => (resolving.value = true) }],
      },
    ...editedFiles.value
      .filter(isOrphan)
      .slice(0, mostOrphans)
      .map((file): Notice => ({
        severity: "warning",
        message: `${baseName(file.path)} was moved or deleted on disk, and has unsaved edits.`,
        actions: [
          showAction(file.path),
          { label: "Save it there again", run: () => recreate(file.path) },
          { label: "Discard the edits…", run: () => void discardSome([file.path], []) },
        ],
      })),
    ...(restored.value.names.length > 0 ? [restoredNotice()] : []),
    waiting.value.length > 0 && {
      severity: "warning",
      message: `A closed page left other edits to ${[...new Set(waiting.value)].join(", ")}. They come back once you save or discard these.`,
    },
    notice.value !== undefined && {
      ...notice.value,
      actions: [...(notice.value.actions ?? []), dismiss],
    },
  ];
}

export function Banners() {
  return (
    <div>
      {notices().map(
        (each) =>
          each && (
            <div class="banner" role="alert">
              <Severity of={each.severity} /> <span class="lines">{each.message}</span>
              {each.actions?.map(({ label, run }) => (
                <button onClick={run}>{label}</button>
              ))}
            </div>
          ),
      )}
    </div>
  );
}
