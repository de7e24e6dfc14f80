import type { ComponentType } from "preact";
import type { Result } from "../model/result.ts";
import type { Shader, TargetResult } from "../model/types.ts";

/** The executable in view, and what it belongs to. */
export interface PanelProperties {
  result: Result;
  target: TargetResult;
  shader: Shader;
}

/**
 * The large pane at the right, the one below the source, and the one below the code; or the only
 * one while the machine code is away.
 */
export type DockName = "code" | "findings" | "details" | "overview";

export type Panel = {
  id: string;
  title: string;
  dock: DockName;
  /** A report has no such panel. */
  needsServer?: boolean;
  /** A number beside the title, shown unless it is 0. It may read signals. */
  count?: () => number;
} & (
  | { View: ComponentType<PanelProperties> }
  /** For a panel that has something to show even when nothing compiled. */
  | { Standalone: ComponentType }
);
