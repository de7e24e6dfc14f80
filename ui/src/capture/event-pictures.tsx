// What the selected event leaves, with the pixels of a draw marked, and the textures that it reads.
import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { CapturedEvent, EventPicture } from "../model/types.ts";
import { server } from "../state/server.ts";
import { useAnswer } from "../widgets/answer.ts";
import { ChoiceField, SwitchField } from "../widgets/fields.tsx";
import { Picture } from "./picture.tsx";

const marksDraw = signal(true);
const largeSide = 1024;
const smallSide = 128;

function describe({ size, format, levels }: EventPicture): string {
  return `${size.join("×")} ${format}${levels > 1 ? `, ${levels} levels` : ""}`;
}

function Pictures({ event, pictures }: { event: CapturedEvent; pictures: EventPicture[] }) {
  const [chosen, choose] = useState({ picture: 0, layer: 0 });
  const shown = pictures[chosen.picture];
  if (!shown) return null;
  const canMark = event.kind === "draw" && (shown.role === "target" || shown.role === "depth");
  const view = {
    event: event.index,
    ...chosen,
    side: largeSide,
    marks: canMark && marksDraw.value,
  };
  return (
    <>
      <figure class="large-picture">
        <figcaption>
          <b>{shown.name}</b> <span class="faint">{describe(shown)}</span>{" "}
          {shown.layers > 1 && (
            <ChoiceField
              name="Layer"
              value={chosen.layer}
              choices={[...Array(shown.layers).keys()]}
              label={(layer) => `layer ${layer}`}
              change={(layer) => choose({ ...chosen, layer })}
            />
          )}
          {canMark && (
            <label>
              <SwitchField
                name="dim other pixels"
                value={marksDraw.value}
                change={(isOn) => (marksDraw.value = isOn)}
              />
              dim other pixels
            </label>
          )}
        </figcaption>
        <Picture name={shown.name} view={view} />
      </figure>
      <div class="thumbnails" role="group" aria-label="Pictures and textures">
        {pictures.length > 1 &&
          pictures.map((each, picture) => (
            <button
              title={`${each.role}: ${each.name}, ${describe(each)}`}
              aria-pressed={picture === chosen.picture}
              onClick={() => choose({ picture, layer: 0 })}
            >
              <Picture name={each.role} view={{ event: event.index, picture, side: smallSide }} />
              <span class="clipped">{each.name}</span>
            </button>
          ))}
      </div>
    </>
  );
}

export function EventPictures({ event }: { event: CapturedEvent }) {
  const reply = useAnswer((stop) => server.pictures(event.index, stop), [event.index]);
  if (typeof reply !== "object") return <p class="faint">{reply}</p>;
  return <Pictures event={event} pictures={reply.pictures} />;
}
