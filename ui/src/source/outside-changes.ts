// Puts another editor's changes into ours, so that Undo never makes a line that nobody wrote.
import { isolateHistory } from "@codemirror/commands";
import { Annotation, StateField, Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { hunksBetween } from "../model/hunks.ts";
import { commandedTexts } from "../state/stages.ts";

/** Marks a change that came from the page's state, and so need not be reported back. */
export const fromState = Annotation.define<boolean>();

interface Span {
  from: number;
  to: number;
}

/** Where Undo or Redo may put or take text. */
export const undoableSpans = StateField.define<Span[]>({
  create: () => [],
  update(old, transaction) {
    const { changes } = transaction;
    if (changes.empty) return old;
    const spans = old.map(({ from, to }) => {
      const start = changes.mapPos(from, 1);
      return { from: start, to: Math.max(start, changes.mapPos(to, -1)) };
    });
    if (transaction.annotation(Transaction.addToHistory) !== false) {
      changes.iterChangedRanges((_from, _to, from, to) => spans.push({ from, to }));
    }
    const joined: Span[] = [];
    for (const span of spans.sort((one, other) => one.from - other.from)) {
      const last = joined.at(-1);
      if (last && span.from <= last.to) last.to = Math.max(last.to, span.to);
      else joined.push(span);
    }
    return joined;
  },
});

function changesTo(old: string, text: string) {
  const [olds = [], news = []] = [old, text].map((each) => each.split(/(?<=\n)/));
  const starts = [0];
  for (const line of olds) starts.push((starts.at(-1) ?? 0) + line.length);
  return hunksBetween(olds, news).map(({ from, to, newFrom, newTo }) => ({
    from: starts[from] ?? 0,
    to: starts[to] ?? 0,
    insert: news.slice(newFrom, newTo).join(""),
  }));
}

/** A command's change, and one to lines that were edited here, is a step of Undo. It passes over the others. */
export function adoptText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  const spans = view.state.field(undoableSpans);
  const isCommanded = commandedTexts.delete(text);
  const touches = (change: Span) =>
    isCommanded ||
    spans.some(({ from, to }) => from < change.to && (to > change.from || from === change.from));
  const all = changesTo(old, text);
  const apart = view.state.changes(all.filter((each) => !touches(each)));
  const rest = view.state.changes(all.filter(touches)).map(apart);
  view.dispatch({
    changes: apart,
    annotations: [fromState.of(true), Transaction.addToHistory.of(false)],
  });
  if (!rest.empty) {
    view.dispatch({ changes: rest, annotations: [fromState.of(true), isolateHistory.of("full")] });
  }
}
