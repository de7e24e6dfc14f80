// Ctrl+click and F12 follow an include, a call or a macro. A plain click follows an include's arrow.
import {
  Decoration,
  EditorView,
  keymap,
  MatchDecorator,
  ViewPlugin,
  WidgetType,
} from "@codemirror/view";
import type { DecorationSet, ViewUpdate } from "@codemirror/view";
import { notice } from "../state/notices.ts";
import { readOnly } from "../state/project.ts";
import { jumpToSource } from "../state/selection.ts";
import { fileName } from "../state/view.ts";
import { definitionOf, includedAt, includePattern } from "./navigation.ts";

function follow(view: EditorView, position: number): boolean {
  const line = view.state.doc.lineAt(position);
  const range = view.state.wordAt(position);
  const word = range && view.state.sliceDoc(range.from, range.to);
  const include = includePattern.exec(line.text)?.[1];
  const place = include
    ? includedAt(fileName.peek(), line.number)
    : word && /^\w+$/.test(word) && definitionOf(word);
  if (place) jumpToSource(place, false);
  else if (include)
    notice.value = { severity: "note", message: `The last compile did not read ${include}.` };
  return Boolean(place ?? include);
}

class Arrow extends WidgetType {
  override eq() {
    return true;
  }

  toDOM(view: EditorView) {
    const arrow = Object.assign(document.createElement("span"), {
      className: "include-link",
      title: "Open it (Ctrl+click or F12)",
    });
    arrow.onclick = () => follow(view, view.posAtDOM(arrow));
    return arrow;
  }
}

const includes = new MatchDecorator({
  regexp: new RegExp(includePattern, "g"),
  decorate: (add, _, to) => add(to, to, Decoration.widget({ widget: new Arrow(), side: 1 })),
});

const arrows = ViewPlugin.fromClass(
  class {
    marks: DecorationSet;

    constructor(view: EditorView) {
      this.marks = readOnly.peek() ? Decoration.none : includes.createDeco(view);
    }

    update(update: ViewUpdate) {
      if (!readOnly.peek()) this.marks = includes.updateDeco(update, this.marks);
    }
  },
  { decorations: (plugin) => plugin.marks },
);

export const links = [
  arrows,
  keymap.of([
    {
      key: "F12",
      run: (view) => follow(view, view.state.selection.main.head),
      preventDefault: true,
    },
  ]),
  EditorView.domEventHandlers({
    mousedown(event, view) {
      const position =
        (event.ctrlKey || event.metaKey) && event.button === 0 ? view.posAtCoords(event) : null;
      return position !== null && follow(view, position);
    },
  }),
];
