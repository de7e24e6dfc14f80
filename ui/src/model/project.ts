// A project as the server sends and takes it. Fields that are not named here are passed through.
import type { Measurement, Workload } from "../profile/model.ts";
import type { Result } from "./result.ts";

export interface SourceFile {
  name: string;
  text: string;
}

export interface StageSettings {
  stage: string;
  /** The first is compiled; the others are its includes. */
  files: string[];
  language?: string;
  entry: string;
  profile: string;
  defines: string[];
  flags: string[];
}

/** An absent field is inferred from the shaders. */
export interface PipelineState {
  root_signature?: string;
  descriptors?: { set: number; binding: number; type: string; count: number; name?: string }[];
  push_constant_bytes?: number;
  attributes?: {
    location: number;
    format: string;
    buffer: number;
    offset?: number;
    name?: string;
  }[];
  vertex_buffers?: { stride: number; per_instance?: boolean }[];
  render_targets?: { format: string; blend: string; write_mask: string }[];
  depth_format?: string;
  samples?: number;
  alpha_to_coverage?: boolean;
  topology?: string;
  patch_points?: number;
  views?: number;
  foveation?: boolean;
  robust_access?: boolean;
}

export interface Revision {
  name: string;
  files: SourceFile[];
  stages: StageSettings[];
  targets: string[];
  compiler?: string;
  include_folders: string[];
  defines: string[];
  flags: string[];
  wave_size?: number;
  constants: Record<string, string>;
  pins: Record<string, string>;
  trips: string[];
  channels: Record<string, string>;
  relaxed_as_half: boolean;
  state: PipelineState;
  workload?: Workload;
  measurement?: Measurement;
}

export interface StoredRevision extends Revision {
  result?: Result;
  result_is_stale?: boolean;
}

export interface Home {
  folder: string;
  kind: "project" | "files" | "new";
  /** The state of the disk that the page last loaded or saved. */
  version?: string;
}

export interface Project extends Home {
  current: string;
  revisions: StoredRevision[];
}

export interface Target {
  name: string;
  vendor: string;
  architecture: string;
  example: string;
  wave_sizes: number[];
  aliases: string[];
  ready: boolean;
}

export interface Choices {
  stages: string[];
  colour_formats: string[];
  depth_formats: string[];
  vertex_formats: string[];
  blends: string[];
  topologies: string[];
  descriptor_types: string[];
  samples: number[];
}

export interface Session {
  version: string;
  project: Project;
  targets: Target[];
  compilers: string[];
  templates: { name: string; title: string }[];
  choices: Choices;
  has_capture: boolean;
}
