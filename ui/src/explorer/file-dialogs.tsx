// File > Open, go-to-file, and Save as project.
import { useSignal } from "@preact/signals";
import { relative } from "../model/paths.ts";
import { baseName } from "../model/wording.ts";
import { attempt, notice } from "../state/notices.ts";
import { drafts, project, session } from "../state/project.ts";
import { save, saveAsProject } from "../state/saving.ts";
import { jumpToSource } from "../state/selection.ts";
import { server } from "../state/server.ts";
import { comparing, nameOf, pathOf, usedFiles } from "../state/view.ts";
import { ask } from "../widgets/dialog.tsx";
import { showsCapture } from "../capture/state.ts";
import { unsaved } from "../state/disk.ts";
import { goTo } from "./go-to-file.ts";

const mostShown = 14;

/** Those that have every word, the best fits first. A line number after a colon is no word. */
function matching(paths: string[], text: string, home: string): string[] {
  const words = text
    .toLowerCase()
    .replaceAll("\\", "/")
    .replace(/:\d*$/, "")
    .split(/\s+/)
    .filter(Boolean);
  const rank = (path: string) => {
    const name = baseName(path.replace(/\/shaderlens\.toml$/, "")).toLowerCase();
    return words.reduce(
      (sum, word) =>
        sum + Number(name === word) + Number(name.startsWith(word)) + Number(name.includes(word)),
      0,
    );
  };
  const hasWords = (path: string) => {
    const [whole, short] = [path.toLowerCase(), `/${relative(home, path)}`.toLowerCase()];
    return words.every(
      (word) => short.includes(word) || (word.startsWith("/") && whole.includes(word)),
    );
  };
  return paths
    .filter(hasWords)
    .map((path) => ({ path, fit: rank(path) }))
    .sort((one, other) => other.fit - one.fit)
    .map(({ path }) => path);
}

function Finder({ paths }: { paths: string[] }) {
  const [text, cursor] = [useSignal(""), useSignal(0)];
  const home = session.value?.home ?? "";
  const found = matching(paths, text.value, home);
  const shown = found.slice(0, mostShown);
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    cursor.value = Math.min(Math.max(cursor.value + step, 0), shown.length - 1);
  };
  return (
    <div class="finder">
      <input
        name="text"
        aria-label="File name"
        placeholder="Part of a name, and perhaps :line"
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => ([text.value, cursor.value] = [event.currentTarget.value, 0])}
        onKeyDown={onKeyDown}
      />
      <input type="hidden" name="path" value={shown[cursor.value] ?? ""} />
      <div role="listbox" aria-label="Files">
        {shown.map((path, index) => (
          <div
            role="option"
            class="clipped"
            aria-selected={index === cursor.value}
            onPointerDown={() => (cursor.value = index)}
            onClick={(event) => event.currentTarget.closest("form")?.requestSubmit()}
          >
            {baseName(path)}{" "}
            <span class="faint">
              {relative(home, path.slice(0, path.lastIndexOf("/"))).replace(/^\.$/, "")}
            </span>
          </div>
        ))}
      </div>
      <p class="faint">
        {found.length > mostShown && `${found.length - mostShown} more. `}
        Only the folders that the explorer was started with are searched.
      </p>
    </div>
  );
}

export function findFile(title: "Open" | "Go to file"): void {
  attempt("list the files", async () => {
    const { paths } = await server.list();
    const own = project.peek() ? usedFiles.peek().map(pathOf) : [];
    let chosen: { path: string; line: number } | undefined;
    await ask({
      title,
      action: "Open",
      body: <Finder paths={[...new Set(title === "Open" ? paths : [...own, ...paths])]} />,
      async accept(form) {
        const path = form.get("path") as string;
        if (path === "") throw new Error("No file has that name.");
        await goTo(path, title === "Open");
        comparing.value = showsCapture.value = false;
        chosen = { path, line: Number(/:(\d+)$/.exec(form.get("text") as string)?.[1] ?? 0) };
      },
    });
    // The editor can take the focus only once the dialog has closed.
    if (chosen?.line) jumpToSource({ file: nameOf(chosen.path), line: chosen.line }, false);
    else if (chosen)
      requestAnimationFrame(() => document.querySelector<HTMLElement>(".cm-content")?.focus());
  });
}

export function askForProjectFolder(): void {
  const hasSourcesInPlace = drafts.peek().some((each) => each.revision.source_folder);
  void ask({
    title: "Save as project",
    action: "Save",
    body: [
      <label class="stacked">
        New folder in {session.peek()?.home}
        <input name="name" autocomplete="off" spellcheck={false} />
      </label>,
      hasSourcesInPlace && (
        <label>
          <input type="checkbox" name="copies" /> Copy the sources into it. Headers outside their
          folder stay shared
        </label>
      ),
    ],
    accept(form) {
      const name = (form.get("name") as string).trim();
      if (name === "") throw new Error("Give a name.");
      return saveAsProject(name, !form.has("copies"));
    },
  });
}

export function saveAll(): void {
  if (showsCapture.peek() || (!project.peek() && !unsaved.peek())) {
    const what = showsCapture.peek()
      ? "The capture is not changed here. To keep a pipeline, open it and save that."
      : "Nothing is edited.";
    notice.value = { severity: "note", message: what };
    return;
  }
  save(askForProjectFolder);
}
