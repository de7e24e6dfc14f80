// The machine code of the shader in view, as a read-only text whose rows light up with their lines.
import * as vscode from "vscode";
import { outdated, placesOf, rowsOf, sectionsOf } from "./links.ts";
import type { MachineCode } from "./protocol.ts";
import type { Server } from "./server.ts";

const scheme = "shaderlens-code";
const paneUri = vscode.Uri.from({ scheme, path: "/Machine code" });

const lineRange = (line: number) => new vscode.Range(line, 0, line, 0);
const isPane = (document: vscode.TextDocument) => document.uri.scheme === scheme;
const visiblePane = () => vscode.window.visibleTextEditors.find((each) => isPane(each.document));

function highlight(colour: string): vscode.TextEditorDecorationType {
  const backgroundColor = new vscode.ThemeColor(colour);
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor,
    overviewRulerColor: backgroundColor,
  });
}

export class CodePane {
  private code: MachineCode | undefined;
  private source: vscode.TextEditor | undefined;
  private lastRequest = 0;
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly own = highlight("editor.findMatchHighlightBackground");
  private readonly called = highlight("editor.wordHighlightBackground");
  private readonly dimmed = vscode.window.createTextEditorDecorationType({ opacity: "0.45" });
  private isOutdated = false;
  private readonly parts: vscode.Disposable[];

  constructor(private readonly server: Server) {
    this.parts = [
      this.changes,
      this.own,
      this.called,
      this.dimmed,
      vscode.workspace.registerTextDocumentContentProvider(scheme, {
        onDidChange: this.changes.event,
        provideTextDocumentContent: () =>
          this.code?.rows.map(({ text }) => `${text}\n`).join("") ?? "",
      }),
      vscode.languages.registerDefinitionProvider(
        { scheme },
        { provideDefinition: (_, { line }) => this.locationsOf(line).slice(0, 1) },
      ),
      vscode.languages.registerFoldingRangeProvider(
        { scheme },
        {
          provideFoldingRanges: () =>
            (this.code ? sectionsOf(this.code) : []).map(
              (each) => new vscode.FoldingRange(...each),
            ),
        },
      ),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (isPane(document)) this.lightRows();
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (isPane(textEditor.document) && textEditor === vscode.window.activeTextEditor) {
          this.lightLines(textEditor.selection.active.line);
        }
      }),
    ];
  }

  async show(source: vscode.TextEditor): Promise<void> {
    this.source = source;
    await this.load();
    const document = await vscode.workspace.openTextDocument(paneUri);
    await vscode.languages.setTextDocumentLanguage(document, scheme);
    await vscode.window.showTextDocument(document, {
      viewColumn: visiblePane()?.viewColumn ?? vscode.ViewColumn.Beside,
      preserveFocus: true,
      preview: false,
    });
    this.lightRows();
  }

  /** The cursor is now in this editor, or has moved in it. */
  async follow(source: vscode.TextEditor, hasSeveralEntries: boolean): Promise<void> {
    const isOther = source.document !== this.source?.document;
    this.source = source;
    if (!visiblePane()) return;
    if (isOther) this.code = undefined;
    if (isOther || (hasSeveralEntries && this.lightRows() === 0)) await this.load();
    this.lightRows();
  }

  async refresh(uri: string): Promise<void> {
    if (visiblePane() && this.source?.document.uri.toString() === uri) await this.load();
  }

  dispose(): void {
    for (const part of this.parts) part.dispose();
  }

  private async load(): Promise<void> {
    if (!this.source) return;
    const request = ++this.lastRequest;
    const code = await this.server.machineCode(this.source.document, this.source.selection.active);
    if (request !== this.lastRequest || code === undefined) return;
    // The server may spell the URI of a file that is not open in another way.
    const files = code?.files.map((uri) => vscode.Uri.parse(uri).toString()) ?? [];
    this.code = code ? { ...code, files } : outdated(this.code);
    this.isOutdated = !code;
    this.changes.fire(paneUri);
    this.lightRows();
  }

  private locationsOf(row: number): vscode.Location[] {
    return (this.code ? placesOf(this.code, row) : []).map(
      ({ uri, line }) => new vscode.Location(vscode.Uri.parse(uri), lineRange(line)),
    );
  }

  private light(editor: vscode.TextEditor, own: vscode.Range[], called: vscode.Range[]): void {
    editor.setDecorations(this.own, own);
    editor.setDecorations(this.called, called);
    const first = own[0] ?? called[0];
    if (first) editor.revealRange(first, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  /** Lights the rows of the selected lines, and gives their number. */
  private lightRows(): number {
    const pane = visiblePane();
    if (!pane || !this.source || !this.code) return 0;
    const older = new vscode.Range(1, 0, pane.document.lineCount, 0);
    pane.setDecorations(this.dimmed, this.isOutdated ? [older] : []);
    const { start, end } = this.source.selection;
    const rows = rowsOf(this.code, this.source.document.uri.toString(), start.line, end.line);
    for (const editor of vscode.window.visibleTextEditors) this.light(editor, [], []);
    this.light(pane, rows.own.map(lineRange), rows.called.map(lineRange));
    return rows.own.length + rows.called.length;
  }

  private lightLines(row: number): void {
    const locations = this.locationsOf(row);
    for (const editor of vscode.window.visibleTextEditors) {
      const rangesIn = (some: vscode.Location[]) =>
        some.flatMap(({ uri, range }) =>
          uri.toString() === editor.document.uri.toString() ? [range] : [],
        );
      this.light(editor, rangesIn(locations.slice(0, 1)), rangesIn(locations.slice(1)));
    }
  }
}
