// Draws the heat gutter.
import { Range, Uri, window, type TextEditor, type TextEditorDecorationType } from "vscode";
import { barsOf } from "./heat.ts";
import type { DearLine } from "./protocol.ts";

export class HeatGutter {
  /** By their pictures. */
  private readonly styles = new Map<string, TextEditorDecorationType>();

  draw(editor: TextEditor, lines: DearLine[]): void {
    const bars = barsOf(lines);
    for (const picture of bars.keys()) {
      if (this.styles.has(picture)) continue;
      const gutterIconPath = Uri.parse(`data:image/svg+xml;base64,${btoa(picture)}`);
      this.styles.set(
        picture,
        window.createTextEditorDecorationType({ gutterIconPath, gutterIconSize: "contain" }),
      );
    }
    for (const [picture, style] of this.styles) {
      editor.setDecorations(
        style,
        (bars.get(picture) ?? []).map((line) => new Range(line, 0, line, 0)),
      );
    }
  }

  dispose(): void {
    for (const style of this.styles.values()) style.dispose();
  }
}
