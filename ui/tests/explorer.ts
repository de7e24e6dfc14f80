// The fixture of the tests: a scratch folder, a real server in it, and the parts of its page.
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Result } from "../src/model/result.ts";
import type { Shader } from "../src/model/types.ts";
import { examples, explore, run, type Server } from "./program.ts";

const isCompile = (response: { url(): string }) => response.url().endsWith("/api/analyze");

export class Explorer {
  readonly folder = mkdtempSync(join(tmpdir(), "shaderlens-page-"));
  private server: Server | undefined;

  readonly source: Locator;
  readonly listing: Locator;
  readonly selectedRow: Locator;
  readonly tooltip: Locator;
  readonly dialog: Locator;
  readonly staleMark: Locator;
  readonly saveState: Locator;

  constructor(readonly page: Page) {
    cpSync(examples, this.folder, { recursive: true });
    this.source = page.getByRole("textbox", { name: "Source", exact: true });
    this.listing = page.getByRole("grid", { name: "Disassembly" });
    this.selectedRow = this.listing.getByRole("row", { selected: true });
    this.tooltip = page.getByRole("tooltip");
    this.dialog = page.getByRole("dialog");
    this.staleMark = page.getByText("Stale", { exact: true });
    this.saveState = page.getByRole("status", { name: "Saving" });
  }

  /** Starts `explore` with these arguments, and gives the page's first result. */
  async open(...words: string[]): Promise<Result> {
    await this.stop();
    const server = (this.server = await explore(this.folder, ...words));
    return this.compiled(() => this.page.goto(server.address));
  }

  /** A capture comes to the front, where nothing tells of compiling. */
  async openCapture(path: string): Promise<void> {
    this.server = await explore(this.folder, path);
    await Promise.all([this.page.waitForResponse(isCompile), this.page.goto(this.server.address)]);
  }

  openTemplate(template: string): Promise<Result> {
    run(this.folder, "new", template, "project");
    return this.open("project");
  }

  async stop(): Promise<void> {
    await this.server?.stop();
  }

  /** Does something that compiles, and gives the server's last answer once the page shows it. */
  async compiled(action: () => Promise<unknown>): Promise<Result> {
    let latest: { json(): Promise<unknown> } | undefined;
    const record = (response: { url(): string; json(): Promise<unknown> }) => {
      if (isCompile(response)) latest = response;
    };
    this.page.on("response", record);
    await Promise.all([this.page.waitForResponse(isCompile, { timeout: 60_000 }), action()]);
    const status = this.page.getByRole("status", { name: "Compilation" });
    await expect(status).toHaveText(/Up to date|error/);
    this.page.off("response", record);
    return (await latest?.json()) as Result;
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  tab(name: string | RegExp): Locator {
    return this.page.getByRole("tab", { name, exact: true });
  }

  field(name: string): Locator {
    return this.page
      .locator("input, select, textarea")
      .and(this.page.getByLabel(name, { exact: true }));
  }

  async panel(name: string): Promise<Locator> {
    await this.tab(new RegExp(`^${name}`)).click();
    return this.page.getByRole("tabpanel", { name });
  }

  async choose(menu: string, item: string | RegExp): Promise<void> {
    await this.button(menu).click();
    await this.page.getByRole("menu").getByText(item, { exact: true }).click();
    if (await this.page.getByRole("menu").isVisible()) await this.page.keyboard.press("Escape");
  }

  /** Answers the open dialog's question for a name. */
  async name(text: string): Promise<void> {
    await this.dialog.getByRole("textbox").fill(text);
    await this.page.keyboard.press("Enter");
    await expect(this.dialog).toBeHidden();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Puts the editor's cursor at the start of a line, by keyboard. */
  async goToLine(line: number): Promise<void> {
    await this.source.focus();
    await this.press("Control+Alt+g");
    await this.page.keyboard.insertText(String(line));
    await this.press("Enter");
  }

  async insertLine(line: number, text: string): Promise<void> {
    await this.goToLine(line);
    await this.page.keyboard.insertText(`${text}\n`);
  }

  async replaceSource(text: string): Promise<void> {
    await this.source.focus();
    await this.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  async save(): Promise<void> {
    await Promise.all([this.page.waitForResponse("**/api/save"), this.press("Control+s")]);
  }

  row(instruction: number): Locator {
    return this.listing.locator(`[data-instruction="${instruction}"]`);
  }

  async expectSelected(instruction: number | undefined): Promise<void> {
    await expect(this.selectedRow).toHaveAttribute("data-instruction", String(instruction));
    await expect(this.selectedRow.locator(".code")).toBeInViewport();
  }

  async expectCursorOn(text: string): Promise<void> {
    await expect(this.source).toBeFocused();
    await expect(this.page.locator(".cm-activeLine")).toContainText(text);
  }

  async expectShown(shader: Shader): Promise<void> {
    const count = this.page.locator("[data-figure=instructions] b");
    await expect(count).toHaveText(shader.instructions.length.toLocaleString("en"));
  }

  read(path: string): string {
    return readFileSync(join(this.folder, path), "utf8");
  }

  write(path: string, content: string | Buffer): string {
    const full = join(this.folder, path);
    mkdirSync(dirname(full), { recursive: true });
    writeFileSync(full, content);
    return full;
  }

  /** The paths below a folder that end so, leaving out hidden ones. */
  find(folder: string, ending: string): string[] {
    return readdirSync(join(this.folder, folder), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(ending) && !/(^|\/)\./.test(path))
      .map((path) => join(folder, path));
  }
}

export function shaderOf(result: Result, stage = "fragment", target = 0): Shader {
  const shaders = result.results[target]?.shaders ?? [];
  const found = shaders.find((each) => each.primary && each.stages.includes(stage));
  if (!found) throw new Error(`no ${stage} shader: ${JSON.stringify(result.diagnostics)}`);
  return found;
}

/** Every test also fails if its page throws, breaks its policy, or asks another host. */
export const test = base.extend<{ explorer: Explorer }>({
  async explorer({ page }, use) {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("request", (request) => {
      const own =
        request.isNavigationRequest() || request.url().startsWith(new URL(page.url()).origin);
      if (!own) faults.push(`fetched ${request.url()}`);
    });
    const explorer = new Explorer(page);
    await use(explorer);
    await page.close();
    await explorer.stop();
    rmSync(explorer.folder, { recursive: true });
    expect(faults).toEqual([]);
  },
});

export { expect };
