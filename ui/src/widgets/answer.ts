import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { messageOf } from "../state/connection.ts";

/** Nothing until it has come, and words if it failed. It is dropped once it is not wanted. */
export function useAnswer<Value extends object>(
  ask: (stop: AbortSignal) => Promise<Value>,
  inputs: unknown[],
): Value | string | undefined {
  const answer = useSignal<Value | string | undefined>(undefined);
  useEffect(() => {
    const stop = new AbortController();
    answer.value = undefined;
    void ask(stop.signal)
      .catch(messageOf)
      .then((found) => stop.signal.aborted || (answer.value = found));
    return () => stop.abort();
  }, inputs);
  return answer.value;
}
