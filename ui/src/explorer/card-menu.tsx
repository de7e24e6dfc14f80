// Chooses the cards that the revision is compiled and estimated for.
import type { Card } from "../model/types.ts";
import { isReady } from "../state/compile.ts";
import { editRevision, revision, session } from "../state/project.ts";
import { chosenCard } from "../state/view.ts";
import { Menu, type Command, type MenuItem } from "../widgets/menu.tsx";

/** A target stands for its default card. Only the server knows what other spellings mean. */
function cardNamed(name: string): Card | undefined {
  const own = session.value?.targets.find((each) => each.name === name)?.card ?? name;
  return session.value?.cards.find((each) => each.name === own);
}

/** The titles of the chosen cards that have the target. */
export function cardsOfTarget(target: string): string[] {
  const cards = revision.value.targets.map(cardNamed);
  return cards.flatMap((card) => (card?.target === target ? card.title : []));
}

/** The last card cannot be taken away. */
function switchFor(label: string, name: string, means: (chosen: string) => boolean): Command {
  const chosen = revision.value.targets;
  const others = chosen.filter((each) => !means(each));
  const checked = others.length < chosen.length;
  return {
    label,
    checked,
    run() {
      if (!checked) chosenCard.value = name;
      if (!checked) editRevision({ targets: [...chosen, name] });
      else if (others.length > 0) editRevision({ targets: others });
    },
  };
}

function cardItems(): MenuItem[] {
  const { targets = [], cards = [] } = session.value ?? {};
  const spelled = revision.value.targets
    .filter((name) => !cardNamed(name))
    .map((name) => switchFor(name, name, (each) => each === name));
  const listed = targets.flatMap((target, index) => {
    const items = cards
      .filter((card) => card.target === target.name)
      .map((card) => ({
        ...switchFor(card.title, card.name, (each) => cardNamed(each) === card),
        hint: `${target.architecture} · ${target.name}`,
      }));
    const heading = target.vendor + (isReady(target) ? "" : ": first use builds its driver");
    return target.vendor === targets[index - 1]?.vendor ? items : [heading, ...items];
  });
  return [...spelled, ...listed];
}

export function CardMenu() {
  const titles = revision.value.targets.map((name) => cardNamed(name)?.title ?? name);
  return <Menu name="Cards" label={titles.join(", ") || "Cards"} items={cardItems} searchable />;
}
