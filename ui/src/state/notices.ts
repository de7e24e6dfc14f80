import { signal } from "@preact/signals";
import { messageOf } from "./connection.ts";

export interface Notice {
  severity: "error" | "warning" | "note";
  message: string;
  actions?: { label: string; run: () => void }[];
}

/** The outcome of the user's last command, where it needs words. */
export const notice = signal<Notice | undefined>(undefined);

/** Runs a command, and shows why if it fails. */
export function attempt(what: string, command: () => Promise<void>): void {
  command().catch((error: unknown) => {
    notice.value = { severity: "error", message: `Could not ${what}: ${messageOf(error)}` };
  });
}
