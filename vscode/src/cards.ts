// The words of the status bar and of its list of cards.
import type { Card, Costs } from "./protocol.ts";

/** VS Code would draw an icon for `$(name)`. */
export const asLabel = (text: string) => text.replaceAll("$(", "\\$(");

/** The card, with the time of the entry point that the cursor is in or nearest above. */
export function statusOf(costs: Costs | undefined, cursorLine: number): string {
  const card = costs?.cards[0];
  if (!costs || !card) return "shaderlens";
  const entries = costs.entries.toSorted((left, right) => left.line - right.line);
  const entry = entries.findLast(({ line }) => line <= cursorLine) ?? entries[0];
  if (!entry) return asLabel(card.title);
  return asLabel(`${card.title}: ${entries.length > 1 ? `${entry.name} ` : ""}${entry.time}`);
}

export interface CardChoice {
  label: string;
  description: string;
  /** Empty for the first card of each shader's settings. */
  name: string;
}

/** The shader's own cards come first, and may be card files. */
export function cardChoices(all: Card[], own: Card[]): CardChoice[] {
  const choiceOf = ({ name, title }: Card): CardChoice => ({
    label: asLabel(title),
    description: all.find((card) => card.name === name)?.family ?? asLabel(name),
    name,
  });
  const others = all.filter(({ name }) => !own.some((card) => card.name === name));
  const unset = {
    label: "Default",
    description: "the first card of each shader's settings",
    name: "",
  };
  return [...own.map(choiceOf), unset, ...others.map(choiceOf)];
}
