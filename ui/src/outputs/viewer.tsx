// Both sides of a picture under a wipe, beside the map of their error.
import { useSignal, type Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ShownOutput } from "../model/types.ts";
import { server } from "../state/server.ts";
import { useAnswer } from "../widgets/answer.ts";
import { ChoiceField } from "../widgets/fields.tsx";
import { errorGradient, paintError, paintSide, pixelsOf, valuesAt, type Pixels } from "./pixels.ts";
import { digits } from "./wording.ts";

type Point = [x: number, y: number];

const zooms = [0, 1, 2, 4, 8];
const errorTops = [1, 0.3, 0.1, 0.03];
const mostStops = 12;

function Canvas({ name, image, clip }: { name: string; image: ImageData; clip?: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(image, 0, 0), [image]);
  const { width, height } = image;
  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label={name}
      {...{ width, height }}
      style={{ clipPath: clip }}
    />
  );
}

interface FrameProperties {
  pixels: Pixels;
  zoom: number;
  pointer: Signal<Point | undefined>;
  /** Gets the share of the width at which the pointer is pressed. */
  drag?: (share: number) => void;
  children: ComponentChildren;
}

/** The frames of one viewer scroll together. */
function Frame({ pixels: { width, height }, zoom, pointer, drag, children }: FrameProperties) {
  const follow = (event: PointerEvent) => {
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const across = (event.clientX - box.left) / box.width;
    const down = (event.clientY - box.top) / box.height;
    const index = (share: number, size: number) =>
      Math.max(0, Math.min(size - 1, Math.floor(share * size)));
    pointer.value = [index(across, width), index(down, height)];
    if (event.buttons === 1) drag?.(across);
  };
  const scrollOthers = ({ currentTarget }: Event) => {
    const own = currentTarget as HTMLElement;
    for (const other of own.closest(".frames")?.querySelectorAll(".frame") ?? []) {
      other.scrollTo(own.scrollLeft, own.scrollTop);
    }
  };
  const size = zoom ? `${zoom * width}px` : `min(100cqw, ${(100 * width) / height}cqh)`;
  return (
    <div class={zoom ? "frame zoomed" : "frame"} onScroll={scrollOthers}>
      <div
        class={drag ? "layers wiped" : "layers"}
        style={{ width: size, aspectRatio: `${width} / ${height}` }}
        onPointerMove={follow}
        onPointerDown={follow}
      >
        {children}
      </div>
    </div>
  );
}

function Readout({ pixels, pointer }: { pixels: Pixels; pointer: Signal<Point | undefined> }) {
  const point = pointer.value;
  const layers = { Old: "old", New: "new", FLIP: "error" } as const;
  return (
    <p class="readout" role="status" aria-label="Values under the pointer">
      {point ? point.join(", ") : <span class="faint">Point at a pixel to see its values.</span>}
      {point &&
        Object.entries(layers).map(([title, layer]) => (
          <span>
            <span class="faint">{title}</span>{" "}
            {valuesAt(pixels, layer, ...point)
              .map((value) => digits(value, 5))
              .join(" ")}
          </span>
        ))}
    </p>
  );
}

function Slider(slider: { name: string; value: Signal<number>; least: number; most: number }) {
  const { name, value, least, most } = slider;
  return (
    <label>
      {name}
      <input
        type="range"
        aria-label={name}
        min={least}
        max={most}
        value={value}
        onInput={(event) => (value.value = event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

function Wipe({ image, wipe }: { image: ImageData; wipe: Signal<number> }) {
  return (
    <>
      <Canvas name="New picture" image={image} clip={`inset(0 0 0 ${wipe.value}%)`} />
      <span class="wipe" style={{ left: `${wipe.value}%` }} />
    </>
  );
}

export function PictureViewer({ run, shown }: { run: number; shown: ShownOutput }) {
  const [slice, stops, wipe, zoom, top] = [
    useSignal(0),
    useSignal(0),
    useSignal(50),
    useSignal(0),
    useSignal(0.3),
  ];
  const pointer = useSignal<Point | undefined>(undefined);
  const answer = useAnswer(
    async (stop) => pixelsOf(shown, await server.pixels(run, shown.output, slice.value, stop)),
    [slice.value],
  );
  const pixels = typeof answer === "object" ? answer : undefined;
  const sides = useMemo(
    () =>
      pixels && {
        old: paintSide(pixels, "old", stops.value),
        now: paintSide(pixels, "new", stops.value),
      },
    [pixels, stops.value],
  );
  const error = useMemo(() => pixels && paintError(pixels, top.value), [pixels, top.value]);
  const drag = (share: number) => (wipe.value = Math.round(100 * share));
  return (
    <section class="pane viewer" aria-label="Pictures">
      <div class="bar tools">
        <Slider name="Wipe" value={wipe} least={0} most={100} />
        <Slider name="Exposure" value={stops} least={-mostStops} most={mostStops} />
        <span class="stops number">{`${stops.value > 0 ? "+" : ""}${stops.value} EV`}</span>
        {shown.slices > 1 && (
          <Slider name="Slice" value={slice} least={0} most={shown.slices - 1} />
        )}
        {shown.slices > 1 && <span>{slice}</span>}
        <ChoiceField
          name="Zoom"
          value={zoom.value}
          choices={zooms}
          label={(each) => (each ? `${each}×` : "Fit")}
          change={(each) => (zoom.value = each)}
        />
      </div>
      {pixels && sides && error ? (
        <>
          <div class="frames">
            <figure>
              <figcaption>
                Old <span class="spacer" /> New
              </figcaption>
              <Frame {...{ pixels, pointer, drag }} zoom={zoom.value}>
                <Canvas name="Old picture" image={sides.old} />
                <Wipe image={sides.now} wipe={wipe} />
              </Frame>
            </figure>
            <figure>
              <figcaption>
                FLIP error <span class="spacer" /> 0
                <span class="ramp" style={{ background: errorGradient }} />
                <ChoiceField
                  name="Top of the scale"
                  value={top.value}
                  choices={errorTops}
                  change={(each) => (top.value = each)}
                />
              </figcaption>
              <Frame {...{ pixels, pointer }} zoom={zoom.value}>
                <Canvas name="Error map" image={error} />
              </Frame>
            </figure>
          </div>
          <Readout pixels={pixels} pointer={pointer} />
        </>
      ) : (
        <p class="empty">{typeof answer === "string" ? answer : "Loading the pictures…"}</p>
      )}
    </section>
  );
}
