// The keys that work anywhere on the page, and the list of all keys.
import { compile } from "../state/compile.ts";
import { chooseLayout, showsCode } from "../state/layout.ts";
import { draft, project, readOnly } from "../state/project.ts";
import { ask } from "../widgets/dialog.tsx";
import { Facts, type Fact } from "../widgets/facts.tsx";
import { findFile, saveAll } from "./file-dialogs.tsx";

const general: Fact[] = [
  ["Ctrl+Enter", "Compile"],
  ["Ctrl+S", "Save all edits"],
  ["Ctrl+O, Ctrl+P", "Open a shader; go to a file"],
  ["F4", "Show or hide the machine code"],
  ["F6, Shift+F6", "The next or previous pane"],
  ["F1", "This list"],
];

const inSource: Fact[] = [
  ["Alt+Enter", "Go to first correlated instruction"],
  ["F12, Ctrl+click", "Open the include, or go to the definition"],
  ["F8", "The next error"],
  ["Ctrl+F", "Find and replace"],
  ["Ctrl+/", "Comment out"],
  ["Ctrl+Space", "Complete a keyword"],
  ["Esc, then Tab", "Leave the editor"],
];

const inDisassembly: Fact[] = [
  ["Enter, I", "Show its line; each call further out"],
  ["Alt+Enter", "Edit that line"],
  ["L", "The next lit instruction"],
  ["[ ]", "What it needs, what it feeds"],
  ["E", "Explain the opcode"],
  ["1, 2", "Follow a successor of the block"],
  ["C, Shift+C", "Collapse or expand the block, or all"],
  ["/, N, Shift+N", "Search; the next or previous match"],
  ["M", "Go to max pressure"],
  ["← →", "Step through the lifetime grid"],
  ["P, U", "Pin that register; unpin all"],
];

export function showKeys(): void {
  const body = (
    <div class="halves keys">
      <div>
        <h3>Anywhere</h3>
        <Facts facts={general} />
        <h3>In the source</h3>
        <Facts facts={inSource} />
      </div>
      <div>
        <h3>In the disassembly</h3>
        <Facts facts={inDisassembly} />
      </div>
    </div>
  );
  void ask({ title: "Keys", body });
}

function focusNextPane(direction: number): void {
  const panes = [...document.querySelectorAll("header, section.pane")];
  const at = panes.findIndex((pane) => pane.contains(document.activeElement));
  const pane = panes.at((at + direction) % panes.length);
  const targets = [
    ".cm-content, .listing, #tree-search",
    "[role=tab][tabindex='0']",
    "button, select",
  ];
  const found = targets.map((selector) => pane?.querySelector<HTMLElement>(selector));
  found.find(Boolean)?.focus();
}

export function onPageKey(event: KeyboardEvent): void {
  const editing = !readOnly.value && (event.ctrlKey || event.metaKey) && !event.altKey;
  const commands: Record<string, () => unknown> = editing
    ? {
        s: saveAll,
        o: () => findFile("Open"),
        p: () => findFile("Go to file"),
        enter: () => project.value && compile(draft.value),
      }
    : {
        f1: showKeys,
        f4: () => chooseLayout(!showsCode.value),
        f6: () => focusNextPane(event.shiftKey ? -1 : 1),
      };
  // The event that a browser sends for a chosen suggestion has no key.
  const command = commands[(event.key as string | undefined)?.toLowerCase() ?? ""];
  if (!command) return;
  event.preventDefault();
  if (!document.querySelector("dialog[open]")) command();
}
