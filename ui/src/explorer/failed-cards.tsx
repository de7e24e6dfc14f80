import { cardsOfTarget } from "./card-menu.tsx";
import { failedTargets } from "../state/view.ts";
import { Severity } from "../widgets/severity.tsx";

/** The chosen cards that have no result, where others have. */
export function FailedCards() {
  const firsts = failedTargets.value.filter(
    (each, index, all) => all.findIndex((other) => other.target === each.target) === index,
  );
  return firsts.map(({ target = "", message }) => (
    <p class="failed-card" role="alert">
      <Severity of="error" /> <b>No time on {cardsOfTarget(target).join(" or ") || target}:</b>{" "}
      {message}
    </p>
  ));
}
