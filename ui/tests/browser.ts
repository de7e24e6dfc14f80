// Which Chromium the tests and the benchmark drive.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The headless shell comes first, since the tests take half the time in it. */
function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!found) throw new Error("put Chromium on PATH, or name it in SHADERLENS_CHROMIUM");
  return found;
}

export const launchOptions = {
  executablePath: process.env.SHADERLENS_CHROMIUM || findChromium(),
  args: ["--disable-gpu", "--disable-quic"],
  ignoreDefaultArgs: ["--hide-scrollbars"],
};
