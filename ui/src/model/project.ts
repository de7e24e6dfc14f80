import type { StoredRevision } from "./types.ts";

/** What the user edits of a revision. Fields that the page does not know are passed through. */
export type Revision = Omit<StoredRevision, "result" | "result_is_stale">;
