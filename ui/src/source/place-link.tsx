// Links into the source, which preview it on hover.
import type { ComponentChildren } from "preact";
import { entryOf } from "../model/lookup.ts";
import type { Place } from "../model/result.ts";
import { placeName } from "../model/wording.ts";
import { jumpToSource, revealSource } from "../state/selection.ts";
import { result } from "../state/view.ts";
import { tip } from "../widgets/tooltip.tsx";

/** A click that a key made leaves the focus, so that a held key does not go on into the source. */
export function followPlace(place: Place, click: MouseEvent): void {
  if (click.detail === 0) revealSource(place);
  else jumpToSource(place);
}

type NamedPlace = Place & { function?: string };

function Excerpt({ place, around }: { place: NamedPlace; around: number }) {
  const first = Math.max(1, place.line - around);
  const lines = entryOf(result.value?.sources, place.file)?.slice(first - 1, place.line + around);
  return (
    <div class="excerpt">
      <b>{placeName(place)}</b> {place.function && `in ${place.function}`}
      {lines?.map((text, index) => (
        <pre class={first + index === place.line ? "lit-line" : undefined}>
          <span class="faint">{String(first + index).padStart(4)}</span> {text}
        </pre>
      ))}
    </div>
  );
}

interface Properties {
  /** All are previewed; a click goes to the first. */
  places: NamedPlace[];
  children?: ComponentChildren;
  tabIndex?: number;
}

export function PlaceLink({ places, children, tabIndex }: Properties) {
  const [first] = places;
  if (!first) return null;
  const around = places.length > 1 ? 0 : 2;
  return (
    <button
      class="link"
      tabIndex={tabIndex}
      onClick={(event) => {
        followPlace(first, event);
        event.stopPropagation();
      }}
      {...tip(() => places.map((place) => <Excerpt place={place} around={around} />))}
    >
      {children ?? placeName(first)}
    </button>
  );
}
