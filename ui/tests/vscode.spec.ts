// The extension of vscode/, as its .vsix, in a real VS Code that code-server shows in the browser.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "./explorer.ts";
import { checkout, environment, program, run } from "./program.ts";

function provided(name: string): string {
  const script = `eval "$("$0" paths)" && echo -n "$${name}"`;
  return execFileSync("bash", ["-c", script, join(checkout, "setup", "provision")]).toString();
}

/** It installs the extension in a profile of its own, and asks nothing of the network. */
async function startCode(home: string, folder: string) {
  const bin = join(provided("editors"), "bin");
  const own = { HOME: home, PATH: `${bin}:${process.env.PATH}`, EXTENSIONS_GALLERY: "{}" };
  const env = { ...environment(folder, []), ...own };
  const words = ["--user-data-dir", home, "--extensions-dir", join(home, "extensions")];
  const vsix = join(provided("extension"), "shaderlens.vsix");
  execFileSync("code-server", [...words, "--install-extension", vsix], { env });
  words.push("--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-workspace-trust");
  words.push("--disable-telemetry", "--disable-update-check", folder);
  const child = spawn("code-server", words, { env, detached: true, stdio: "pipe" });
  const ended = once(child, "exit");
  const stop = async () => {
    process.kill(-(child.pid ?? NaN), "SIGKILL");
    await ended;
  };
  for await (const line of createInterface(child.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) return { address, stop };
  }
  throw new Error("code-server ended without printing its address");
}

test("VS Code shows the hints, the gutter, the card and the machine code", async ({
  browser,
  explorer,
}) => {
  test.setTimeout(240_000);
  const { folder } = explorer;
  explorer.write(
    ".home/User/settings.json",
    JSON.stringify({
      "workbench.startupEditor": "none",
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "chat.disableAIFeatures": true,
      "files.autoSave": "off",
      "editor.minimap.enabled": false,
    }),
  );
  explorer.write(".home/Machine/settings.json", JSON.stringify({ "shaderlens.path": program }));
  explorer.write(".vscode/settings.json", '{"shaderlens.path": "/bin/false"}');
  explorer.write("shaders.toml", 'targets = ["steamdeck"]\n[[shaders]]\nfile = "spots.hlsl"\n');
  const answerOn = (card: string) => run(folder, "analyze", "spots.hlsl", "-t", card);
  const code = await startCode(join(folder, ".home"), folder);
  const page = await browser.newPage({ viewport: { width: 2000, height: 860 } });
  try {
    await page.goto(code.address);
    await page.getByRole("treeitem", { name: "spots.hlsl" }).dblclick({ timeout: 90_000 });
    const source = page.locator(".editor-instance").first();
    const [headline = ""] = answerOn("steamdeck").split(" for ");
    const lens = source.locator(".codelens-decoration");
    await expect(lens).toContainText(headline, { timeout: 40_000 });
    const dearest = /(\d+%) +(\S+ [mu]s) +spots.hlsl:24/.exec(answerOn("steamdeck")) ?? [];
    const acos = source.locator(".view-line", { hasText: "acos" });
    await expect(acos).toContainText(`${dearest[1]} ${dearest[2]}`);
    await expect(source.locator(".glyph-margin-widgets > div").nth(6)).toBeVisible();

    await page.getByRole("button", { name: /Steam Deck: / }).click();
    await page.getByPlaceholder("Show times on which card?").fill("RTX 4090");
    await page.getByRole("option", { name: /^RTX 4090,/ }).click();
    await expect(lens).toContainText(answerOn("rtx4090").split(" for ")[0] ?? "");
    await lens.getByText(/^Steam Deck: /).click();
    await expect(lens).toContainText(headline);

    await page.keyboard.press("Control+B");
    await page.getByRole("button", { name: "Show Machine Code" }).click();
    const pane = page.locator(".editor-instance").nth(1);
    await expect(pane).toContainText(headline);
    await source.getByText("fresnel", { exact: false }).first().click();
    const lit = (editor: typeof pane) => editor.locator('[class*="TextEditorDecorationType"].cdr');
    await expect(lit(pane).first()).toBeVisible();
    await expect(pane.locator(".sticky-widget")).toContainText("cycles");
    // The picture of docs/editors.md.
    const clip = { x: 48, y: 35, width: 1952, height: 825 };
    await page.screenshot({ path: test.info().outputPath("vscode.png"), clip });
    await pane.getByText("v_log_f32").first().click();
    await expect(lit(source).first()).toBeVisible();

    await acos.click({ position: { x: 4, y: 4 } });
    await page.keyboard.type("oops ");
    await expect(lens).toContainText("no time");
    await expect(pane.getByText("v_mul_f32").first()).toHaveCSS("opacity", "0.45");
    await expect(source.locator(".squiggly-error").first()).toBeAttached();
    await expect(source.locator(".glyph-margin-widgets > div")).toHaveCount(0);
  } finally {
    await page.close();
    await code.stop();
  }
});

test("the page opens at the line that an editor names", async ({ explorer, page }) => {
  const address = await explorer.start("pbr/pbr.vert", "pbr/pbr.frag");
  const place = (name: string, line: number, stage: string) =>
    `${address}#${new URLSearchParams({ file: join(explorer.folder, name), line: `${line}`, stage })}`;
  const lineOf = (name: string, line: number) => explorer.read(name).split("\n")[line - 1] ?? "";
  const current = explorer.source.locator(".cm-activeLine");
  await page.goto(place("pbr/brdf.glsl", 18, "fragment"));
  await expect(current).toHaveText(lineOf("pbr/brdf.glsl", 18));
  await page.goto(place("pbr/pbr.vert", 19, "vertex"));
  await expect(current).toHaveText(lineOf("pbr/pbr.vert", 19));
});
