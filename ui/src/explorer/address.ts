// An editor opens the page at a line, which it names after the `#` of the address.
import { loadFiles } from "../state/files.ts";
import { jumpToSource } from "../state/selection.ts";
import { nameOf, showStage, usedFiles } from "../state/view.ts";

export async function goToPlaceInAddress(): Promise<void> {
  const place = new URLSearchParams(location.hash.slice(1));
  const path = place.get("file");
  if (path === null) return;
  history.replaceState(null, "", location.pathname + location.search);
  showStage(place.get("stage") ?? "fragment");
  if (!usedFiles.peek().includes(nameOf(path))) await loadFiles([{ name: path }]);
  jumpToSource({ file: nameOf(path), line: Number(place.get("line")) || 1 }, false);
}
