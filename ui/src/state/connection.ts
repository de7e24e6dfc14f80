// Calls the server, and finds it again after a restart.
import { batch, signal } from "@preact/signals";
import type { Diagnostic, RefusalReply } from "../model/types.ts";
import { placeName } from "../model/wording.ts";

/** False from a call that got no answer until the next one that does. */
export const connected = signal(true);
/** Counts the restarts of the server, each of which may have other folders and options. */
export const restarts = signal(0);

export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly diagnostics: Diagnostic[],
  ) {
    const lines = diagnostics.map((each) =>
      [placeName(each), each.message].filter(Boolean).join(": "),
    );
    super(lines.join("\n") || `the server answered ${status}`);
  }
}

/** A handler of failures that takes only the server's refusals, and passes the others on. */
export function ifRefused<Value>(handle: (refusal: Refusal) => Value) {
  return (error: unknown): Value => {
    if (!(error instanceof Refusal)) throw error;
    return handle(error);
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

let token = new URLSearchParams(location.search).get("token") ?? "";
let key: CryptoKey | undefined;

function send(path: string, body?: unknown, signal?: AbortSignal, own = token) {
  return fetch(`/api/${path}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { "X-Shaderlens-Token": own, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    cache: "no-store",
    signal,
  }).catch(() => undefined);
}

const bytesOf = (text: string) => new TextEncoder().encode(text);

/** Gets what a later launch's token is made from. */
export async function prepareToReconnect(): Promise<void> {
  const secret = bytesOf(await call<string>("key"));
  key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
}

/** Works out the token of the launch that now has the port, as programs/server/launch.hpp says. */
async function renewToken(): Promise<boolean> {
  const launch = await send("launch", undefined, undefined, "");
  const nonce: unknown = await launch?.json().catch(() => undefined);
  if (!key || typeof nonce !== "string") return false;
  const hash = await crypto.subtle.sign("HMAC", key, bytesOf(`${nonce} ${location.port}`));
  const digits = [...new Uint8Array(hash, 0, 16)].map((byte) => byte.toString(16).padStart(2, "0"));
  const fresh = digits.join("");
  if (!(await send("key", undefined, undefined, fresh))?.ok) return false;
  const isNew = fresh !== token;
  token = fresh;
  history.replaceState(null, "", `/?token=${token}`);
  batch(() => {
    connected.value = true;
    if (isNew) restarts.value++;
  });
  return true;
}

async function callFor<Answer>(
  read: (response: Response) => Promise<Answer>,
  path: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<Answer> {
  const forbidden = 403;
  // Another program may have the port now, and must not be sent the user's text.
  let response =
    connected.peek() || (await renewToken()) ? await send(path, body, signal) : undefined;
  if (response?.status === forbidden && key) {
    response = (await renewToken()) ? await send(path, body, signal) : undefined;
  }
  const reading = response?.ok ? read(response) : response?.json();
  const answer: unknown = await reading?.catch(() => undefined);
  signal?.throwIfAborted();
  if (!response || (response.ok && answer === undefined)) {
    connected.value = false;
    throw new Error("the server does not answer");
  }
  if (response.ok) return answer as Answer;
  throw new Refusal(
    response.status,
    (answer as Partial<RefusalReply> | undefined)?.diagnostics ?? [],
  );
}

export function call<Answer>(path: string, body?: unknown, signal?: AbortSignal): Promise<Answer> {
  return callFor((response) => response.json() as Promise<Answer>, path, body, signal);
}

export function callForBytes(path: string, body: unknown, signal: AbortSignal) {
  return callFor((response) => response.arrayBuffer(), path, body, signal);
}
