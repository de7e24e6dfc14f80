// The text of the listing: block headings, quoted source, instructions and successors.
import { computed } from "@preact/signals";
import { callersOf, locationsOf, sourceLine } from "../../model/lookup.ts";
import type { Extent } from "../../model/search.ts";
import type { Instruction, Location, Shader } from "../../model/types.ts";
import { baseName, blockTraits } from "../../model/wording.ts";
import { PlaceLink } from "../../source/place-link.tsx";
import { explanationOf, result, shader as shownShader } from "../../state/view.ts";
import { tip } from "../../widgets/tooltip.tsx";
import { SuccessorLinks } from "../links.tsx";
import type { Row } from "../rows.ts";
import { activeSearch, toggleBlock, wholeInstructions } from "../state.ts";
import type { Column } from "./column.ts";

const characterWidth = 7.25;
const linksWidth = 90;

const longestText = computed(() =>
  (shownShader.value?.instructions ?? []).reduce(
    (most, { text }) => Math.max(most, text.length),
    0,
  ),
);

export function explainOpcode({ opcode = "", text }: Instruction) {
  return (
    <>
      <code>{text}</code>
      <p>
        <b>{opcode}</b> {explanationOf(opcode) ?? "has no description."}
      </p>
    </>
  );
}

function withMatches(text: string, { from, to }: Extent, found: Extent[]) {
  let done = from;
  const parts = found
    .filter((each) => each.from < to && each.to > from)
    .map((each) => {
      const before = text.slice(done, each.from);
      const start = Math.max(each.from, done);
      done = Math.min(each.to, to);
      return [before, <mark>{text.slice(start, done)}</mark>];
    });
  return parts.length > 0 ? [parts, text.slice(done, to)] : text.slice(from, to);
}

function instructionCell(instruction: Instruction, locations: Location[], shader: Shader) {
  const { text, opcode = "", role } = instruction;
  const start = Math.max(0, text.indexOf(opcode));
  const end = start + text.slice(start).search(/\s|$/);
  const found = activeSearch.value?.extents(instruction) ?? [];
  const part = (from: number, to = text.length) => withMatches(text, { from, to }, found);
  const callers = locations.flatMap((each) => callersOf(shader, each));
  return (
    <>
      <span class={`text clipped role-${role}`}>
        {part(0, start)}
        <span class="opcode" {...tip(() => explainOpcode(instruction))}>
          {part(start, end)}
        </span>
        {part(end)}
      </span>
      <span class="origin">
        {locations.length === 0 && <span class="faint">{role}</span>}
        <PlaceLink places={callers} tabIndex={-1}>
          [inl]
        </PlaceLink>
        <PlaceLink places={locations} tabIndex={-1}>
          [src]
        </PlaceLink>
      </span>
    </>
  );
}

function headingCell({ block, collapsed }: Row & { kind: "heading" }, shader: Shader) {
  const traits = collapsed ? [`(${block.count})`] : blockTraits(block);
  return (
    <span class="clipped">
      <button
        class="fold"
        tabIndex={-1}
        aria-expanded={!collapsed}
        onClick={() => toggleBlock(block.name)}
      >
        <span class="caret" />
        {block.name}
      </button>
      <span class="faint">{traits.join(" · ")}</span>{" "}
      {collapsed && <SuccessorLinks shader={shader} block={block} inListing />}
    </span>
  );
}

function quoteCell(location: Location, shader: Shader) {
  const file = location.file === shader.file ? "" : `${baseName(location.file)}:`;
  return (
    <span class="quote clipped">
      <span class="line-number">{`${file}${location.line}`}</span>{" "}
      {result.value && sourceLine(result.value, location).trim()}
    </span>
  );
}

export const codeColumn: Column = {
  id: "code",
  title: "Instruction",
  main: true,
  width() {
    const characters = Math.min(longestText.value, wholeInstructions.value ? Infinity : 40);
    return Math.ceil(linksWidth + characterWidth * Math.max(characters, 30));
  },
  cell(row, shader) {
    switch (row.kind) {
      case "heading":
        return headingCell(row, shader);
      case "source":
        return quoteCell(row.location, shader);
      case "instruction":
        return instructionCell(row.instruction, locationsOf(shader, row.at), shader);
      case "exits":
        return <SuccessorLinks shader={shader} block={row.block} inListing />;
    }
  },
};
