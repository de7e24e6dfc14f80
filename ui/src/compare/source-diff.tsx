import { MergeView } from "@codemirror/merge";
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Draft } from "../state/project.ts";
import { shaderLanguage } from "../source/languages.ts";
import { look } from "../source/look.ts";
import { Tabs } from "../widgets/tabs.tsx";

/** Bytecode has the sources that its result brings. */
function sourcesOf({ revision: { files }, shown }: Draft): Map<string, string> {
  const own = files.filter((each) => !each.binary).map(({ name, text }) => [name, text] as const);
  const traced = Object.entries(own.length < files.length ? (shown?.result.sources ?? {}) : {});
  return new Map([...traced.map(([name, lines]) => [name, lines.join("\n")] as const), ...own]);
}

export function SourceDiff({ before, after }: { before: Draft; after: Draft }) {
  const [oldSources, newSources] = [sourcesOf(before), sourcesOf(after)];
  const names = [...new Set([...newSources.keys(), ...oldSources.keys()])];
  const differing = names.filter((name) => oldSources.get(name) !== newSources.get(name));
  const chosen = useSignal("");
  const name = names.includes(chosen.value) ? chosen.value : (differing[0] ?? names[0] ?? "");
  const [oldText = "", newText = ""] = [oldSources.get(name), newSources.get(name)];

  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const view = new MergeView({
      parent: host.current ?? undefined,
      a: { doc: oldText, extensions: [look("Old source", true), shaderLanguage] },
      b: { doc: newText, extensions: [look("New source", true), shaderLanguage] },
      collapseUnchanged: differing.includes(name) ? { margin: 3 } : undefined,
    });
    return () => view.destroy();
  }, [oldText, newText]);

  const tabs = names.map((id) => ({ id, label: differing.includes(id) ? `${id} (differs)` : id }));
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
      <div class="scrolls source-diff" ref={host} />
    </section>
  );
}
