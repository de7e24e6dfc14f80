// One picture of a captured event.
import { useLayoutEffect, useRef } from "preact/hooks";
import { server, type PictureView } from "../state/server.ts";
import { useAnswer } from "../widgets/answer.ts";

interface Pixels {
  image: ImageData;
  /** How many the draw writes, if that was asked and can be told. */
  drawn?: number;
}

const untold = 0xffffffff;
/** The alpha of the pixels that the draw does not write. */
const dimmed = 70;

async function fetchPixels(view: PictureView, stop: AbortSignal): Promise<Pixels> {
  const bytes = await server.picture(view, stop);
  const [width = 1, height = 1, drawn] = new Uint32Array(bytes, 0, 3);
  const texels = new Uint8ClampedArray(bytes, 12);
  for (let alpha = 3; alpha < texels.length; alpha += 4) texels[alpha] ||= dimmed;
  return {
    image: new ImageData(texels, width, height),
    drawn: drawn === untold ? undefined : drawn,
  };
}

export function Picture({ name, view }: { name: string; view: PictureView }) {
  const pixels = useAnswer((stop) => fetchPixels(view, stop), Object.values(view));
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (typeof pixels === "object")
      canvas.current?.getContext("2d")?.putImageData(pixels.image, 0, 0);
  }, [pixels]);
  if (typeof pixels !== "object") return <span class="picture-missing faint">{pixels ?? "…"}</span>;
  const { width, height } = pixels.image;
  return (
    <>
      <canvas ref={canvas} role="img" aria-label={name} width={width} height={height} />
      {pixels.drawn !== undefined && (
        <span class="faint">Pixels of this draw: {pixels.drawn.toLocaleString("en")}</span>
      )}
    </>
  );
}
