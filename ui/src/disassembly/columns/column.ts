import type { Signal } from "@preact/signals";
import type { ComponentChildren, ComponentType } from "preact";
import type { Shader } from "../../model/types.ts";
import type { Layout, Row } from "../rows.ts";

/** The rows that are being drawn, from `first` up to `end`. */
export interface Stretch {
  shader: Shader;
  layout: Layout;
  first: number;
  end: number;
  /** The room that the column got, in pixels. */
  size: number;
}

/** A column of the listing. Its functions may read signals, and run again when those change. */
export interface Column {
  id: string;
  title: string;
  /** In pixels. */
  width(shader: Shader): number;
  /** It takes the spare room, and cannot be hidden. */
  main?: boolean;
  /** It gets only the room that the others leave, and scrolls within that by this many pixels. */
  scroll?: Signal<number>;
  /** In place of the title. */
  heading?(shader: Shader): ComponentChildren;
  cell?(row: Row, shader: Shader): ComponentChildren;
  /** SVG content that lies over the cells; its origin is the top of row `first`. */
  Drawing?: ComponentType<Stretch>;
}
