// Joins the server to the heat gutter, the status bar and the pane of machine code.
import * as vscode from "vscode";
import { asLabel, cardChoices, statusOf } from "./cards.ts";
import { CodePane } from "./code-pane.ts";
import { HeatGutter } from "./gutter.ts";
import type { Costs } from "./protocol.ts";
import { isShader, Server, settings } from "./server.ts";

const { window, workspace, commands } = vscode;
const cardCommand = "shaderlens.chooseCard";
const shaderCommand = "shaderlens.chooseShader";

function activeShader(): vscode.TextEditor | undefined {
  const editor = window.activeTextEditor;
  return editor && isShader(editor.document) ? editor : undefined;
}

const documentAt = (uri: string | undefined) =>
  workspace.textDocuments.find((each) => each.uri.toString() === uri);

class Extension {
  readonly server = new Server({
    onStart: () => {
      const card = this.memory.get("card", "");
      if (card !== "") void this.server.run(cardCommand, [card]);
    },
    onUpdate: (uri) => void this.update(uri),
    onCommand: (command, values) => this.runCommand(command, values),
  });
  readonly gutter = new HeatGutter();
  readonly pane = new CodePane(this.server);
  readonly status = window.createStatusBarItem("card", vscode.StatusBarAlignment.Right, 100);
  private readonly costs = new WeakMap<vscode.TextDocument, Costs>();

  constructor(private readonly memory: vscode.Memento) {
    this.status.name = "shaderlens";
    this.status.tooltip = "Choose the card that times are estimated for";
    this.status.command = cardCommand;
  }

  drawGutters(only?: vscode.TextDocument): void {
    for (const editor of window.visibleTextEditors) {
      const costs = this.costs.get(editor.document);
      if (
        costs?.version === editor.document.version &&
        editor.document === (only ?? editor.document)
      ) {
        this.gutter.draw(editor, settings().get("heatGutter", true) ? costs.lines : []);
      }
    }
  }

  followCursor(): void {
    const editor = activeShader();
    const costs = editor && this.costs.get(editor.document);
    void commands.executeCommand("setContext", "shaderlens.isInShader", costs !== undefined);
    if (!editor || !costs) return this.status.hide();
    this.status.text = `$(dashboard) ${statusOf(costs, editor.selection.active.line)}`;
    this.status.show();
    void this.pane.follow(editor, costs.entries.length > 1);
  }

  async restart(): Promise<void> {
    await this.server.stop();
    await this.server.start();
  }

  private async update(uri: string): Promise<void> {
    const document = documentAt(uri);
    const costs = document && (await this.server.costs(document));
    if (!costs) return;
    this.costs.set(document, costs);
    this.drawGutters(document);
    this.followCursor();
    await this.pane.refresh(uri);
  }

  private async chooseCard(given: unknown, costs: Costs | undefined): Promise<void> {
    const pick = async () => {
      const choices = cardChoices((await this.server.cards()) ?? [], costs?.cards ?? []);
      const options = { placeHolder: "Show times on which card?", matchOnDescription: true };
      return (await window.showQuickPick(choices, options))?.name;
    };
    const name = typeof given === "string" ? given : await pick();
    if (name === undefined) return;
    await this.memory.update("card", name);
    await this.server.run(cardCommand, [name]);
  }

  /** The palette and the menus give no arguments, or ones that are not the server's. */
  private async runCommand(command: string, values: unknown[]): Promise<void> {
    const editor = activeShader();
    const [given] = values;
    const uri = typeof given === "string" ? given : editor?.document.uri.toString();
    const document = documentAt(uri) ?? editor?.document;
    const costs = document && this.costs.get(document);
    if (command === cardCommand) return this.chooseCard(given, costs);
    if (uri === undefined) return;
    if (command !== shaderCommand) {
      const line = editor?.selection.active.line ?? 0;
      return this.server.run(command, typeof given === "string" ? values : [uri, line]);
    }
    if (typeof values[1] === "string" || !costs?.shaders.length) {
      return this.server.run(command, [uri, ...values.slice(1, 2)]);
    }
    const chosen = await window.showQuickPick(
      costs.shaders.map((name) => ({ label: asLabel(name), name })),
      { placeHolder: "Show times within which shader?" },
    );
    if (chosen) await this.server.run(command, [uri, chosen.name]);
  }
}

let running: Extension | undefined;

export function activate({ subscriptions, workspaceState }: vscode.ExtensionContext): void {
  const extension = (running = new Extension(workspaceState));
  subscriptions.push(
    extension.gutter,
    extension.pane,
    extension.status,
    commands.registerCommand("shaderlens.restart", () => extension.restart()),
    commands.registerCommand("shaderlens.showMachineCode", async () => {
      const editor = activeShader();
      if (editor) await extension.pane.show(editor);
    }),
    workspace.onDidOpenTextDocument(() => extension.server.start()),
    workspace.onDidChangeConfiguration(async (event) => {
      const affects = (name: string) => event.affectsConfiguration(`shaderlens.${name}`);
      if (affects("heatGutter")) extension.drawGutters();
      if (["path", "arguments", "files"].some(affects)) await extension.restart();
    }),
    window.onDidChangeVisibleTextEditors(() => extension.drawGutters()),
    window.onDidChangeActiveTextEditor(() => extension.followCursor()),
    window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor === activeShader()) extension.followCursor();
    }),
  );
  void extension.server.start();
}

export async function deactivate(): Promise<void> {
  await running?.server.stop();
}
