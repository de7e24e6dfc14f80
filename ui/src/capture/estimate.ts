// The time of the selected event's frame on the chosen card.
import { computed, effect, signal } from "@preact/signals";
import { timeText } from "../model/time.ts";
import type { FrameEstimate, FrameTime } from "../model/types.ts";
import { messageOf } from "../state/connection.ts";
import { server } from "../state/server.ts";
import { capture, selectedIndex } from "./state.ts";

/** Empty for that of the launch. */
export const chosenCard = signal("");

const frameIndex = computed(
  () =>
    capture.value?.events.findLast(
      (each) => each.kind === "frame" && each.index <= selectedIndex.value,
    )?.index,
);

/** By `key`: nothing until it has come, and words if it failed. */
const answers = signal<Record<string, FrameEstimate | string | undefined>>({});
const key = computed(() => `${frameIndex.value} ${chosenCard.value}`);

export const frameAnswer = computed(() => answers.value[key.value]);
export const frameEstimate = computed(() =>
  typeof frameAnswer.value === "object" ? frameAnswer.value : undefined,
);

/** By event, on the first card, of all the frames that were estimated for it. */
export const estimatedTimes = computed(() => {
  const frames = Object.entries(answers.value).filter(
    ([own]) => own.slice(own.indexOf(" ") + 1) === chosenCard.value,
  );
  return new Map(
    frames
      .flatMap(([, frame]) => (typeof frame === "object" ? frame.events : []))
      .map(({ event, times }) => [event, times[0]]),
  );
});

effect(() => {
  const [own, frame, card] = [key.value, frameIndex.value, chosenCard.value];
  if (frame === undefined || own in answers.peek()) return;
  const keep = (answer?: FrameEstimate | string) =>
    (answers.value = { ...answers.peek(), [own]: answer });
  keep();
  void server
    .frame(frame, card ? [card] : [])
    .catch(messageOf)
    .then(keep);
});

export function frameTimeText(time: FrameTime | undefined): string {
  if (!time) return "";
  if (!time.is_partial) return timeText(time.microseconds);
  return time.microseconds > 0 ? `> ${timeText(time.microseconds)}` : "left out";
}
