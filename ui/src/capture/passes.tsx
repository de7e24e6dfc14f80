// The picture that each pass of the frame leaves.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Capture, CapturedEvent } from "../model/types.ts";
import { server } from "../state/server.ts";
import { useAnswer } from "../widgets/answer.ts";
import { estimatedTimes, frameTimeText } from "./estimate.ts";
import { passesWithInputs } from "./model.ts";
import { Picture } from "./picture.tsx";
import { select, selectedIndex } from "./state.ts";
import { eventTitle } from "./wording.ts";

const side = 320;

function LeftPicture({ event }: { event: number }) {
  const reply = useAnswer((stop) => server.pictures(event, stop), [event]);
  if (typeof reply !== "object") return <span class="picture-missing faint">{reply ?? "…"}</span>;
  const picture = reply.pictures.findIndex((each) => each.role !== "texture" && !each.problem);
  if (picture < 0) return <span class="picture-missing faint">It leaves no picture.</span>;
  return <Picture name={reply.pictures[picture]?.name ?? ""} view={{ event, picture, side }} />;
}

/** Its picture is fetched once it has been in view. */
function Pass({ capture, event }: { capture: Capture; event: CapturedEvent }) {
  const button = useRef<HTMLButtonElement>(null);
  const [wasSeen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (all) => all.some((each) => each.isIntersecting) && setSeen(true),
    );
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, []);
  const parent = capture.events[event.parent ?? -1];
  return (
    <button
      ref={button}
      aria-pressed={event.index === selectedIndex.value}
      onClick={() => select(event.index)}
    >
      {wasSeen && <LeftPicture event={event.index} />}
      <span class="clipped">
        <span class="faint">{event.index}</span>{" "}
        {parent?.kind === "marker" ? parent.name : eventTitle(event)}{" "}
        <span class="faint">{frameTimeText(estimatedTimes.value.get(event.index))}</span>
      </span>
    </button>
  );
}

export function Passes({ capture }: { capture: Capture }) {
  const passes = passesWithInputs(capture.events);
  if (passes.length === 0) {
    return (
      <p class="padded faint">
        There are no pictures, since no inputs were kept. Record with --inputs.
      </p>
    );
  }
  return (
    <div class="scrolls padded thumbnails passes" role="group" aria-label="Passes">
      {passes.map((event) => (
        <Pass key={event.index} capture={capture} event={event} />
      ))}
    </div>
  );
}
