// Finds the server. No folder that is merely open may decide what runs, so relative paths are out.
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Gives its absolute path, or throws an error that says what to do. */
export function findProgram(setting: string, searchPath: string, home: string): string {
  const name = setting.trim().replace(/^~(?=\/)/, () => home) || "shaderlens";
  if (isAbsolute(name)) {
    if (isProgram(name)) return name;
    throw new Error("The setting shaderlens.path names no program.");
  }
  if (name.includes("/")) throw new Error("The setting shaderlens.path must be an absolute path.");
  const found = searchPath
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isProgram);
  if (found === undefined) {
    throw new Error("shaderlens is not on PATH. Name it in the setting shaderlens.path.");
  }
  return found;
}
