// Starts the explorer: on a server's project, or read-only on the result inside this file.
import { render } from "preact";
import { loadCapture } from "../capture/state.ts";
import { forgetOnChangeOfExecutable } from "../disassembly/state.ts";
import { embeddedData } from "../model/embedded.ts";
import { drawnPart } from "../model/result.ts";
import type { Report } from "../model/types.ts";
import { startBaseline } from "../state/baseline.ts";
import { startCompiling } from "../state/compile.ts";
import { messageOf, prepareToReconnect } from "../state/connection.ts";
import { watchDisk } from "../state/disk.ts";
import { addProject, reopenProjects } from "../state/opening.ts";
import { session } from "../state/project.ts";
import { startRecovery } from "../state/recovery.ts";
import { openReport } from "../state/report.ts";
import { server } from "../state/server.ts";
import "../style/base.css";
import "../style/capture.css";
import "../style/controls.css";
import "../style/frame.css";
import "../style/listing.css";
import "../style/outputs.css";
import "../style/panels.css";
import "../style/profile.css";
import "../style/source.css";
import "../style/table.css";
import "../style/workspace.css";
import { startTree } from "../tree/state.ts";
import { goToPlaceInAddress } from "./address.ts";
import { onPageKey } from "./keys.tsx";
import { Page } from "./page.tsx";

async function connect(): Promise<void> {
  const [offered] = await Promise.all([server.session(), prepareToReconnect()]);
  const { home, has_capture: hasCapture, has_tree: hasTree } = (session.value = offered);
  const shown = hasCapture ? await server.capture() : undefined;
  if (shown) loadCapture(shown);
  if (hasTree) await startTree();
  const launch =
    hasCapture || hasTree ? `${home} ${shown?.file ?? ""}` : await addProject(offered, "launch");
  await reopenProjects();
  await startRecovery(launch);
  startCompiling();
  startBaseline();
  watchDisk();
}

async function start(): Promise<void> {
  const report = embeddedData<Report>();
  if (report) openReport(drawnPart(report));
  else await connect();
  forgetOnChangeOfExecutable();
  addEventListener("keydown", onPageKey);
  render(<Page />, document.body.appendChild(document.createElement("div")));
  if (report) return;
  addEventListener("hashchange", () => void goToPlaceInAddress());
  await goToPlaceInAddress();
}

start().catch((error: unknown) => {
  const advice = "Open the address that shaderlens explore printed.";
  const failure = (
    <p class="empty" role="alert">{`The explorer cannot start: ${messageOf(error)}. ${advice}`}</p>
  );
  render(failure, document.body);
});
