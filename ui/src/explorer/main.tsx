// Starts the explorer: on a server's project, or read-only on the result inside this file.
import { render } from "preact";
import { loadCapture } from "../capture/state.ts";
import { forgetOnChangeOfExecutable } from "../disassembly/state.ts";
import { embeddedData } from "../model/embedded.ts";
import { drawnPart } from "../model/result.ts";
import type { Report } from "../model/types.ts";
import { startCompiling } from "../state/compile.ts";
import { loadProject, unsaved, watchDisk } from "../state/disk.ts";
import { session } from "../state/project.ts";
import { projectOfReport } from "../state/report.ts";
import { messageOf, server } from "../state/server.ts";
import "../style/base.css";
import "../style/capture.css";
import "../style/controls.css";
import "../style/frame.css";
import "../style/listing.css";
import "../style/panels.css";
import "../style/profile.css";
import "../style/source.css";
import { onPageKey } from "./keys.tsx";
import { Page } from "./page.tsx";

async function connect(): Promise<void> {
  session.value = await server.session();
  loadProject(session.value.project);
  if (session.value.has_capture) loadCapture(await server.capture());
  startCompiling();
  watchDisk();
  addEventListener("beforeunload", (event) => unsaved.value && event.preventDefault());
}

async function start(): Promise<void> {
  const report = embeddedData<Report>();
  if (report) loadProject(projectOfReport(drawnPart(report)));
  else await connect();
  forgetOnChangeOfExecutable();
  addEventListener("keydown", onPageKey);
  render(<Page />, document.body.appendChild(document.createElement("div")));
}

start().catch((error: unknown) => {
  const advice = "Open the address that shaderlens explore printed.";
  const failure = (
    <p class="empty" role="alert">{`The explorer cannot start: ${messageOf(error)}. ${advice}`}</p>
  );
  render(failure, document.body);
});
