import type { Diagnostic } from "../model/types.ts";
import { messageOf, Refusal } from "./connection.ts";

/** Why a call of the server failed. */
export function diagnosticsOf(error: unknown): Diagnostic[] {
  if (error instanceof Refusal && error.diagnostics.length > 0) return error.diagnostics;
  return [{ severity: "error", message: messageOf(error), file: "", line: 0, column: 0 }];
}
