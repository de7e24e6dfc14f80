// The disassembly panel: its tools, and the listing.
import type { Signal } from "@preact/signals";
import type { PanelProperties } from "../panels/panel.ts";
import { toggled } from "../state/preferences.ts";
import { cursor } from "../state/selection.ts";
import { ChoiceField } from "../widgets/fields.tsx";
import { Menu, type MenuItem } from "../widgets/menu.tsx";
import { hiddenColumns, orderedColumns } from "./columns/index.ts";
import { Listing } from "./listing.tsx";
import { allCollapsed, chosenRegisterFile, goToMatch, goToMaxPressure } from "./state.ts";
import { inlineSource, layout, matches, pinned, query, registerFile } from "./state.ts";
import { activeSearch, search, toggleAllBlocks, wholeInstructions } from "./state.ts";

function Search() {
  const position = matches.value.indexOf(cursor.value?.instruction ?? -1) + 1;
  return (
    <>
      <input
        id="listing-search"
        type="search"
        aria-label="Search instructions"
        placeholder="Search  /"
        spellcheck={false}
        value={query.value}
        onInput={(event) => search(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && !event.ctrlKey) goToMatch(event.shiftKey ? -1 : 1);
          if (event.key !== "Escape") return;
          event.preventDefault();
          document.querySelector<HTMLElement>(".listing")?.focus();
        }}
      />
      {activeSearch.value && (
        <>
          <output aria-label="Matches">{`${position}/${matches.value.length}`}</output>
          <button class="quiet" aria-label="Previous match" onClick={() => goToMatch(-1)}>
            ↑
          </button>
          <button class="quiet" aria-label="Next match" onClick={() => goToMatch(1)}>
            ↓
          </button>
        </>
      )}
    </>
  );
}

function viewItems(): MenuItem[] {
  const option = (label: string, on: Signal<boolean>) => ({
    label,
    checked: on.value,
    run: () => (on.value = !on.value),
  });
  return [
    option("Inline source", inlineSource),
    option("Never shorten instructions", wholeInstructions),
    "Columns",
    ...orderedColumns.value
      .filter((column) => !column.main)
      .map(({ id, title }) => ({
        label: title,
        checked: !hiddenColumns.value.includes(id),
        run: () => (hiddenColumns.value = toggled(hiddenColumns.value, id)),
      })),
  ];
}

export function Disassembly({ shader }: PanelProperties) {
  return (
    <>
      <div class="bar tools">
        <Search />
        <span class="spacer" />
        <button class="quiet" onClick={toggleAllBlocks}>
          {allCollapsed.value ? "Expand all" : "Collapse all"}
        </button>
        <ChoiceField
          name="Register type"
          value={registerFile.value?.name ?? ""}
          choices={shader.register_files.map((file) => file.name)}
          change={(name) => (chosenRegisterFile.value = name)}
        />
        <button class="quiet" onClick={goToMaxPressure}>
          Go to max pressure
        </button>
        <button class="quiet" disabled={!pinned.value.length} onClick={() => (pinned.value = [])}>
          Unpin all
        </button>
        <Menu label="View" items={viewItems} />
      </div>
      {layout.value && <Listing shader={shader} drawn={layout.value} />}
    </>
  );
}
