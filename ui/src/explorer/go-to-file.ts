// Brings a file into view, with a shader that it belongs to.
import { loadFiles, sharedFile } from "../state/files.ts";
import { filesOf, openProject, showProject } from "../state/opening.ts";
import { project, projects } from "../state/project.ts";
import { nameOf, pathOf, showFile, usedFiles } from "../state/view.ts";
import { lines, openLine, slowestUserOf } from "../tree/lines.ts";
import { entries } from "../tree/state.ts";

const headerNames = /\.(h|hpp|hlsli|glsli|slangh|inc|inl|fxh|ush|cginc)$/i;

/** The shader in view comes first, then those that are open, and then the slowest of the tree. */
async function showUserOf(path: string): Promise<boolean> {
  if (usedFiles.peek().some((name) => pathOf(name) === path)) return true;
  const isMain = lines.peek().some(({ row }) => row.files.includes(path));
  if (isMain) return false;
  const open = projects.peek().find((each) => filesOf(each).some((file) => file.path === path));
  const line = slowestUserOf(path);
  if (open) showProject(open.identity);
  else if (line) await openLine(line);
  return open !== undefined || line !== undefined;
}

/** `prefersShader` opens a shader by itself even if the one in view includes it. */
export async function goTo(path: string, prefersShader = false): Promise<void> {
  const isProject = path.endsWith("/shaderlens.toml");
  const own = path.replace(/\/shaderlens\.toml$/, "");
  const listed = lines.peek().find(({ row }) => row.files.includes(own));
  const isGone = sharedFile(path)?.stamp === "";
  const isShader =
    isProject || listed !== undefined || !(isGone || headerNames.test(path) || entries.peek());
  if (isShader && (isProject || (listed && prefersShader) || !(await showUserOf(path)))) {
    await (listed ? openLine(listed) : openProject({ path }));
  } else if (!isShader && !(await showUserOf(path)) && !project.peek()) {
    // A file has a tab only beside a shader.
    const [any] = lines.peek();
    await (any ? openLine(any) : openProject({ path }));
  }
  if (isProject) return;
  if (!usedFiles.peek().includes(nameOf(path))) await loadFiles([{ name: path }]);
  if (!sharedFile(path)?.binary) showFile(nameOf(path));
}
