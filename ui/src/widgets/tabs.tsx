import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { rove } from "./roving-focus.ts";

export interface Tab {
  id: string;
  label: ComponentChildren;
  title?: string;
  isEdited?: boolean;
  /** For its cross, the middle button and the Delete key. */
  close?: () => void;
}

interface Properties {
  name: string;
  tabs: Tab[];
  selected: string | undefined;
  select: (id: string) => void;
}

export function Tabs({ name, tabs, selected, select }: Properties) {
  const reachable = tabs.find((tab) => tab.id === selected) ?? tabs[0];
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  return (
    <div
      class="tabs"
      ref={list}
      role="tablist"
      aria-label={name}
      onKeyDown={(event) => {
        const buttons = [...event.currentTarget.querySelectorAll("button")];
        rove(event, buttons, "ArrowLeft", "ArrowRight")?.click();
      }}
    >
      {tabs.map((tab) => (
        <button
          key={tab.id}
          role="tab"
          title={tab.title}
          aria-selected={tab.id === selected}
          tabIndex={tab === reachable ? 0 : -1}
          onClick={() => select(tab.id)}
          class={tab.isEdited ? "edited" : undefined}
          onAuxClick={(event) => event.button === 1 && tab.close?.()}
          onKeyDown={(event) => event.key === "Delete" && tab.close?.()}
        >
          {tab.label}
          {tab.close && (
            <span
              class="close"
              aria-hidden
              title="Close"
              onClick={(event) => {
                event.stopPropagation();
                tab.close?.();
              }}
            />
          )}
        </button>
      ))}
    </div>
  );
}
