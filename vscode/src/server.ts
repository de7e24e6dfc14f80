// The connection to `shaderlens lsp`. It starts when the first shader is opened.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient, State, type StaticFeature } from "vscode-languageclient/node";
import { findProgram } from "./program.ts";
import type { Card, Costs, MachineCode } from "./protocol.ts";
import { shaderSelector } from "./selector.ts";

export const settings = () => vscode.workspace.getConfiguration("shaderlens");

const selector = () => shaderSelector(settings().get("files", []));

export const isShader = (document: vscode.TextDocument) =>
  vscode.languages.match(selector(), document) > 0;

/** Has the server say when a document has new figures. */
const updates: StaticFeature = {
  fillClientCapabilities: (capabilities) => {
    capabilities.experimental = { shaderlens: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

interface Listener {
  /** Also after a crash. */
  onStart(): void;
  onUpdate(uri: string): void;
  /** It takes the server's commands, which may lack their arguments. */
  onCommand(command: string, values: unknown[]): Promise<void>;
}

export class Server {
  private client: LanguageClient | undefined;
  private hasTried = false;

  constructor(private readonly listener: Listener) {}

  /** It tries once, so that a missing program is one message. */
  async start(): Promise<void> {
    if (this.hasTried || !vscode.workspace.textDocuments.some(isShader)) return;
    this.hasTried = true;
    try {
      this.client = this.makeClient();
    } catch (error) {
      if (await vscode.window.showErrorMessage((error as Error).message, "Open Settings")) {
        await vscode.commands.executeCommand("workbench.action.openSettings", "shaderlens.path");
      }
      return;
    }
    // The client tells the user of a failure, and shows what the program printed.
    await this.client.start().catch(() => undefined);
  }

  async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    this.hasTried = false;
    await client?.dispose().catch(() => undefined);
  }

  cards = () => this.ask<Card[]>("shaderlens/cards", {});

  costs = ({ uri }: vscode.TextDocument) =>
    this.ask<Costs | null>("shaderlens/costs", { textDocument: { uri: uri.toString() } });

  /** Null if the shader does not compile. */
  machineCode = ({ uri }: vscode.TextDocument, { line }: vscode.Position) =>
    this.ask<MachineCode | null>("shaderlens/machineCode", {
      textDocument: { uri: uri.toString() },
      position: { line, character: 0 },
    });

  async run(command: string, values: unknown[]): Promise<void> {
    try {
      await this.client?.sendRequest("workspace/executeCommand", { command, arguments: values });
    } catch (error) {
      // A message would make a link of `[text](target)` in a name from the user's files.
      const cause = (error as Error).message.replaceAll("](", "] (");
      void vscode.window.showWarningMessage(`shaderlens: ${cause}`);
    }
  }

  /** Undefined if there is no server, or a newer edit has outdated the question. */
  private async ask<Reply>(method: string, parameters: object): Promise<Reply | undefined> {
    if (!this.client?.isRunning()) return undefined;
    return this.client.sendRequest<Reply>(method, parameters).catch(() => undefined);
  }

  private makeClient(): LanguageClient {
    const command = findProgram(settings().get("path", ""), process.env.PATH ?? "", homedir());
    const client = new LanguageClient(
      "shaderlens",
      { command, args: ["lsp", ...settings().get("arguments", [])], options: { cwd: homedir() } },
      {
        documentSelector: selector(),
        middleware: { executeCommand: (name, values) => this.listener.onCommand(name, values) },
      },
    );
    client.registerFeature(updates);
    client.onNotification("shaderlens/didUpdate", ({ uri }: { uri: string }) =>
      this.listener.onUpdate(uri),
    );
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.listener.onStart();
    });
    return client;
  }
}
