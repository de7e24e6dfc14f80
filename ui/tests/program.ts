// Runs the real shaderlens, with the pages that `npm run build` made.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const checkout = join(import.meta.dirname, "..", "..");
export const program = resolve(
  process.env.SHADERLENS || join(checkout, "build", "bin", "shaderlens"),
);

export const examples = join(checkout, "examples");
export const pages = resolve(process.env.SHADERLENS_PAGES || join(checkout, "ui", "dist"));

/** Where explorers that start in the folder keep their drafts. */
export const stateOf = (cwd: string) => join(tmpdir(), `${basename(cwd)}-state`);

/** DXC takes part only where it is asked for, so results do not depend on having it. */
export function environment(cwd: string, words: string[]) {
  const compilers = words.includes("dxc") ? {} : { SHADERLENS_DXC: "none" };
  return { ...process.env, ...compilers, SHADERLENS_PAGES: pages, XDG_STATE_HOME: stateOf(cwd) };
}

/** Gives the standard output; throws unless the exit status is 0. */
export function run(cwd: string, ...words: string[]): string {
  const options = {
    cwd,
    env: environment(cwd, words),
    maxBuffer: Infinity,
    stdio: "pipe",
  } as const;
  return execFileSync(program, words, options).toString();
}

export interface Server {
  address: string;
  pid?: number;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export async function explore(cwd: string, ...words: string[]): Promise<Server> {
  const child = spawn(program, ["explore", "--no-browser", ...words], {
    cwd,
    env: environment(cwd, words),
    stdio: ["ignore", "pipe", "pipe"],
  });
  let said = "";
  child.stderr.on("data", (words: Buffer) => (said += words.toString()));
  const ended = once(child, "exit");
  const stop = async (signal?: NodeJS.Signals) => {
    child.kill(signal);
    await ended;
  };
  for await (const address of createInterface(child.stdout))
    return { address, stop, pid: child.pid };
  throw new Error(`shaderlens explore ended without printing its address: ${said}`);
}
