// Draws a result into the editor: gutters, function totals, lit lines and diagnostics.
import type { Diagnostic as Squiggle } from "@codemirror/lint";
import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import type { Extension, Range, RangeValue, Text } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, WidgetType } from "@codemirror/view";
import type { Place } from "../model/result.ts";
import { timeText } from "../model/time.ts";
import type { Diagnostic, Shader } from "../model/types.ts";
import { percent, shareOf } from "../model/wording.ts";
import { hideTooltip, showTooltip } from "../widgets/tooltip.tsx";
import { sourceGutters, type GutterCell } from "./gutters.ts";

/** The open file, and the line of it at which a compiled place now is. */
export interface Sheet {
  text: Text;
  lineOf(place: Place): number | undefined;
}

/** Marks that are replaced all at once, and that move with edits in between. */
function layer<Value extends RangeValue>() {
  const replace = StateEffect.define<RangeSet<Value>>();
  const field = StateField.define<RangeSet<Value>>({
    create: () => RangeSet.of<Value>([]),
    update: (marks, { effects, changes }) =>
      (effects.find((each) => each.is(replace))?.value as typeof marks) ?? marks.map(changes),
  });
  return { field, set: (marks: Range<Value>[]) => replace.of(RangeSet.of(marks, true)) };
}

function element(className: string, text: string): HTMLElement {
  return Object.assign(document.createElement("span"), { className, textContent: text });
}

class Bar extends GutterMarker {
  constructor(readonly cell: GutterCell) {
    super();
  }

  override toDOM() {
    const bar = element("gutter-bar", this.cell.text);
    bar.style.setProperty("--solid", `${100 * this.cell.solid}%`);
    bar.style.setProperty("--pale", `${100 * this.cell.pale}%`);
    bar.dataset.line = String(this.cell.line);
    bar.onmouseenter = () => showTooltip(this.cell.details, bar.getBoundingClientRect());
    bar.onmouseleave = hideTooltip;
    return bar;
  }
}

class Total extends WidgetType {
  constructor(readonly text: string) {
    super();
  }

  override eq(other: Total) {
    return other.text === this.text;
  }

  toDOM() {
    return element("function-total", this.text);
  }
}

const gutterLayers = sourceGutters.map((source) => ({ source, ...layer<GutterMarker>() }));
const totals = layer<Decoration>();
const litLines = layer<Decoration>();

/** `choose` gets the position of a line whose gutter was clicked. */
export function marks(choose: (view: EditorView, position: number) => boolean): Extension {
  const click = (view: EditorView, line: { from: number }) => choose(view, line.from);
  return [
    gutterLayers.map(({ source, field }) => [
      field,
      gutter({
        class: `result-gutter ${source.id}-gutter`,
        markers: (view) => view.state.field(field),
        domEventHandlers: { click },
      }),
    ]),
    [totals, litLines].map(({ field }) => [field, EditorView.decorations.from(field)]),
  ];
}

function atLine<Value extends RangeValue>(sheet: Sheet, place: Place, mark: Value) {
  const line = sheet.lineOf(place);
  return line ? [mark.range(sheet.text.line(line).from)] : [];
}

/** A result names no line for a function's head, so it is sought above the first line of code. */
function headOf(name: string, firstCode: number, text: Text) {
  const word = /\w+$/.exec(name.replace(/[<(].*/, ""))?.[0];
  const head = new RegExp(`^[^=;/]*[\\w>\\]]\\s+(\\w+::)?${word}\\s*\\(`);
  for (let number = firstCode; word && number > 0; number--) {
    const line = text.line(number);
    if (head.test(line.text) && !/^\s*return\b/.test(line.text)) return line;
  }
  return undefined;
}

function functionTotals({ estimate, locations }: Shader, sheet: Sheet) {
  const firstLines = new Map<string, number>();
  for (const location of locations) {
    const line = sheet.lineOf(location) ?? Infinity;
    if (line < (firstLines.get(location.function) ?? Infinity)) {
      firstLines.set(location.function, line);
    }
  }
  return estimate.functions.flatMap(({ name, inclusive }) => {
    const head = headOf(name, firstLines.get(name) ?? 0, sheet.text);
    const text = `${timeText(inclusive)} · ${percent(shareOf(inclusive, estimate.microseconds))}`;
    return head && inclusive > 0
      ? [Decoration.widget({ widget: new Total(text), side: 1 }).range(head.to)]
      : [];
  });
}

export function costMarks(shader: Shader | undefined, sheet: Sheet) {
  return [
    ...gutterLayers.map(({ source, set }) => {
      const cells = shader ? source.cells(shader) : [];
      return set(cells.flatMap((cell) => atLine(sheet, cell, new Bar(cell))));
    }),
    totals.set(shader ? functionTotals(shader, sheet) : []),
  ];
}

type LitPlaces = Record<"own" | "callers" | "made" | "lastUsed", Place[]>;

export function litMarks(places: LitPlaces, sheet: Sheet) {
  const lines = (some: Place[], name: string) =>
    [...new Set(some.flatMap((place) => sheet.lineOf(place) ?? []))]
      .filter((line) => line > 0)
      .map((line) => Decoration.line({ class: name }).range(sheet.text.line(line).from));
  return litLines.set([
    ...lines(places.own, "lit-line"),
    ...lines(places.callers, "calling-line"),
    ...lines(places.made, "making-line"),
    ...lines(places.lastUsed, "last-using-line"),
  ]);
}

export function positionOf(text: Text, line: number, column = 1): number {
  const { from, to } = text.line(Math.min(Math.max(line, 1), text.lines));
  return Math.min(from + Math.max(column, 1) - 1, to);
}

export function squiggle({ line, column, severity, message }: Diagnostic, text: Text): Squiggle {
  const start = positionOf(text, line, column);
  const rest = text.sliceString(start, text.lineAt(start).to);
  const from = start + rest.length - rest.trimStart().length;
  const word = column ? /^\w+|^./.exec(rest.trim())?.[0] : rest.trim();
  const to = from + (word?.length ?? 0);
  return { from, to, message, severity: severity === "note" ? "info" : severity };
}
