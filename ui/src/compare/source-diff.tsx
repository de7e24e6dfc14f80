import { MergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Outcome } from "../state/outcome.ts";
import { languageOf } from "../source/languages.ts";
import { look } from "../source/look.ts";
import { Tabs } from "../widgets/tabs.tsx";

/** With more files than this, only those that differ get tabs. */
const mostTabs = 5;

/** Bytecode has the sources that its result brings. */
function sourcesOf({ result, files }: Outcome): Map<string, string> {
  const traced = Object.entries(result.sources ?? {}).map(
    ([name, lines]) => [name, `${lines.join("\n")}\n`] as const,
  );
  const texts = [...files].flatMap(([name, { committed, text, binary }]) =>
    binary ? [] : [[name, committed ?? text ?? ""] as const],
  );
  return new Map([...texts, ...traced.filter(([name]) => !files.has(name))]);
}

interface TextDiffProperties {
  name: string;
  old: string;
  now: string;
  wraps?: boolean;
}

export function TextDiff({ name, old, now, wraps }: TextDiffProperties) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const shared = [languageOf(name), wraps ? EditorView.lineWrapping : []];
    const view = new MergeView({
      parent: host.current ?? undefined,
      a: { doc: old, extensions: [look("Old source", true), shared] },
      b: { doc: now, extensions: [look("New source", true), shared] },
      collapseUnchanged: old === now ? undefined : { margin: 3 },
    });
    return () => view.destroy();
  }, [old, now]);
  return <div class="scrolls source-diff" ref={host} />;
}

export function SourceDiff({ before, after }: { before: Outcome; after: Outcome }) {
  const newSources = sourcesOf(after);
  // A shared header has another name from each revision's folder.
  const newName = (name: string) => {
    const path = before.files.get(name)?.path;
    return (path && [...after.files].find(([, file]) => file.path === path)?.[0]) || name;
  };
  const oldSources = new Map([...sourcesOf(before)].map(([name, text]) => [newName(name), text]));
  const names = [...new Set([...newSources.keys(), ...oldSources.keys()])];
  const differing = names.filter((name) => oldSources.get(name) !== newSources.get(name));
  const chosen = useSignal("");
  const name = names.includes(chosen.value) ? chosen.value : (differing[0] ?? names[0] ?? "");

  const tabs = (names.length > mostTabs && differing.length > 0 ? differing : names).map((id) => ({
    id,
    label: differing.includes(id) ? `${id} (differs)` : id,
  }));
  return (
    <section class="pane" aria-label="Source differences">
      <div class="bar files">
        <Tabs
          name="Compared files"
          tabs={tabs}
          selected={name}
          select={(id) => (chosen.value = id)}
        />
      </div>
      <TextDiff name={name} old={oldSources.get(name) ?? ""} now={newSources.get(name) ?? ""} />
    </section>
  );
}
