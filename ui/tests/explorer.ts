// The fixture of the tests: a scratch folder, a real server in it, and the parts of its page.
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Result } from "../src/model/result.ts";
import type { Shader } from "../src/model/types.ts";
import { examples, explore, run, stateOf, type Server } from "./program.ts";

const isCompile = (response: { url(): string }) => response.url().endsWith("/api/analyze");

interface Launch {
  server?: Server;
  words: string[];
  /** Of every server that the test has started. */
  origins: Set<string>;
}

export class Explorer {
  readonly source: Locator;
  readonly listing: Locator;
  readonly selectedRow: Locator;
  readonly tooltip: Locator;
  readonly dialog: Locator;
  readonly staleMark: Locator;
  readonly saveState: Locator;

  readonly tree: Locator;
  readonly change: Locator;
  readonly status: Locator;

  constructor(
    readonly page: Page,
    readonly folder: string,
    /** All the tabs of a test share it. */
    private readonly launch: Launch = { words: [], origins: new Set() },
  ) {
    this.tree = page.getByRole("table", { name: "Shaders" }).getByRole("rowgroup").getByRole("row");
    this.change = page.getByRole("status", { name: "Change", exact: true });
    this.status = page.getByRole("status", { name: "Compilation" });
    this.source = page.getByRole("textbox", { name: "Source", exact: true });
    this.listing = page.getByRole("grid", { name: "Disassembly" });
    this.selectedRow = this.listing.getByRole("row", { selected: true });
    this.tooltip = page.getByRole("tooltip");
    this.dialog = page.getByRole("dialog");
    this.staleMark = page.getByText("Stale", { exact: true });
    this.saveState = page.getByRole("status", { name: "Saving" });
  }

  /** Starts `explore` with these arguments, or as before, and leaves the page as it is. */
  async start(...words: string[]): Promise<string> {
    await this.stop();
    if (words.length > 0) this.launch.words = words;
    this.launch.server = await explore(this.folder, ...this.launch.words);
    this.launch.origins.add(new URL(this.launch.server.address).origin);
    return this.launch.server.address;
  }

  serves(address: string): boolean {
    return this.launch.origins.has(new URL(address).origin);
  }

  /** Starts `explore` with these arguments, and gives the page's first result. */
  async open(...words: string[]): Promise<Result> {
    // The old page would find the new server too.
    await this.page.goto("about:blank");
    const address = await this.start(...words);
    return this.compiled(() => this.page.goto(address));
  }

  /** A capture or a tree comes to the front, where nothing is compiled. */
  async openList(...words: string[]): Promise<void> {
    await this.page.goto(await this.start(...words));
    await expect(this.page.getByRole("main")).toBeVisible();
  }

  async newTab(): Promise<Explorer> {
    const tab = new Explorer(await this.page.context().newPage(), this.folder, this.launch);
    await tab.page.goto(this.launch.server?.address ?? "");
    await expect(tab.page.getByRole("main")).toBeVisible();
    return tab;
  }

  openTemplate(template: string): Promise<Result> {
    run(this.folder, "new", template, "project");
    return this.open("project");
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    await this.launch.server?.stop(signal);
  }

  /** Their command lines. */
  childrenOfServer(): string {
    const tasks = `/proc/${this.launch.server?.pid}/task`;
    const read = (path: string) => {
      try {
        return readFileSync(path, "utf8");
      } catch {
        // It has just ended.
        return "";
      }
    };
    const children = readdirSync(tasks).flatMap(
      (task) => read(`${tasks}/${task}/children`).match(/\d+/g) ?? [],
    );
    return children.map((pid) => read(`/proc/${pid}/cmdline`)).join("\n");
  }

  /** Does something that compiles, and gives the server's last answer once the page shows it. */
  async compiled(action: () => Promise<unknown>): Promise<Result> {
    let latest: { json(): Promise<unknown> } | undefined;
    const record = (response: { url(): string; json(): Promise<unknown> }) => {
      if (isCompile(response)) latest = response;
    };
    this.page.on("response", record);
    await Promise.all([this.page.waitForResponse(isCompile, { timeout: 60_000 }), action()]);
    await expect(this.status).toHaveText(/Up to date|error|Counts are stale/);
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
    await this.press("Control+s");
    // A save waits for a shader that is being opened.
    await expect(this.saveState).not.toHaveText(/Saving…|Opening…/);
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

/**
 * Every test also fails if a page throws, breaks its policy, or asks another host. It starts with
 * the machine code in view, unless it sets `showsCode` to false.
 */
export const test = base.extend<{ explorer: Explorer; showsCode: boolean }>({
  showsCode: [true, { option: true }],
  async explorer({ page, context, showsCode }, use) {
    const folder = mkdtempSync(join(tmpdir(), "shaderlens-page-"));
    cpSync(examples, folder, { recursive: true });
    const explorer = new Explorer(page, folder);
    const faults: string[] = [];
    context.on("weberror", (fault) => faults.push(fault.error().stack ?? fault.error().message));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    context.on("request", (request) => {
      const own = request.isNavigationRequest() || explorer.serves(request.url());
      if (!own) faults.push(`fetched ${request.url()}`);
    });
    if (showsCode) {
      await context.addCookies([
        { name: "shaderlens-layout", value: "%22code%22", domain: "127.0.0.1", path: "/" },
      ]);
    }
    await use(explorer);
    for (const each of context.pages()) await each.close();
    await explorer.stop();
    for (const each of [folder, stateOf(folder)]) rmSync(each, { recursive: true, force: true });
    expect(faults).toEqual([]);
  },
});

export { expect };
