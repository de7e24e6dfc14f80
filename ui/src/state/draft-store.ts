// Keeps unsaved work outside the page: with the server, and in the browser until the server has it.
import { computed, signal } from "@preact/signals";
import type { KeptDraft } from "../model/types.ts";
import { queue } from "./repeat.ts";
import { server } from "./server.ts";

const prefix = "shaderlens-draft ";
/** Milliseconds for which keys are gathered. */
const gathering = 150;

/** A page holds a lock of this name for as long as it lives, and starts its drafts' ids with it. */
const pageId = Math.random().toString(36).slice(2);

const kept = new Map<string, KeptDraft>();
/** Those that the server has yet to keep or forget, in their order. */
const unsent = signal<ReadonlyMap<string, KeptDraft>>(new Map());
const inTurn = queue();
let timer: ReturnType<typeof setTimeout> | undefined;

export const allAreKept = computed(() => [...unsent.value.values()].every((each) => !each.content));

function inBrowser<Value>(use: (storage: Storage) => Value): Value | undefined {
  try {
    return use(localStorage);
  } catch {
    // It may be full or forbidden. Closing the page then still warns.
    return undefined;
  }
}

export function sendDrafts(): Promise<void> {
  return inTurn(async () => {
    const sent = [...unsent.peek().values()];
    if (sent.length === 0) return;
    await server.keepDrafts(sent);
    unsent.value = new Map([...unsent.peek()].filter(([, each]) => !sent.includes(each)));
    for (const { id } of sent.filter((each) => !unsent.peek().has(each.id))) {
      inBrowser((storage) => storage.removeItem(prefix + id));
    }
  });
}

function store(draft: KeptDraft): void {
  unsent.value = new Map(unsent.peek()).set(draft.id, draft);
  inBrowser((storage) => storage.setItem(prefix + draft.id, JSON.stringify(draft)));
  timer ??= setTimeout(() => {
    timer = undefined;
    sendDrafts().catch(() => undefined);
  }, gathering);
}

export function forgetDraft(draft: KeptDraft): void {
  store({ ...draft, content: "" });
}

/** Makes these all of this page's drafts. Their ids need only differ from each other. */
export function keepDrafts(drafts: KeptDraft[]): void {
  const own = new Map(drafts.map((each) => [`${pageId} ${each.id}`, each]));
  for (const [id, draft] of own) {
    if (kept.get(id)?.content !== draft.content) store({ ...draft, id });
    kept.set(id, { ...draft, id });
  }
  for (const [id, draft] of kept) {
    if (!own.has(id) && kept.delete(id)) forgetDraft(draft);
  }
}

/** Those of pages that are gone, the oldest first. It is for the start of a page. */
export async function draftsLeftBehind(): Promise<KeptDraft[]> {
  void navigator.locks.request(pageId, () => new Promise(() => undefined));
  const local = inBrowser((storage) =>
    Object.entries(storage)
      .filter(([key]) => key.startsWith(prefix))
      .map(([, text]) => JSON.parse(text as string) as KeptDraft),
  );
  const { drafts } = await server.drafts();
  const { held = [] } = await navigator.locks.query();
  const all = new Map([...drafts, ...(local ?? [])].map((each) => [each.id, each]));
  const left = [...all.values()].filter(
    ({ id }) => !held.some(({ name }) => id.startsWith(`${name} `)),
  );
  left.filter((each) => !each.content).forEach(forgetDraft);
  return left.filter((each) => each.content);
}
