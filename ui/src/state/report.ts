import type { StageSettings } from "../model/types.ts";
import type { Result } from "../model/result.ts";
import { blankRevision, projects } from "./project.ts";
import { draftOf } from "./reading.ts";

function stagesOf(result: Result): StageSettings[] {
  const stages = new Map<string, StageSettings>();
  for (const shader of result.results.flatMap((each) => each.shaders)) {
    for (const stage of shader.stages) {
      // A merged executable names one file for several stages; one of the stage alone knows better.
      if (stages.has(stage) && shader.stages.length > 1) continue;
      const traced = shader.lines.map((each) => each.file);
      const files = [...new Set([shader.file, ...traced])].filter((name) =>
        Object.hasOwn(result.sources ?? {}, name),
      );
      const input = result.inputs?.find((each) => each.stage === stage);
      const { profile = "", defines = [], flags = [] } = input ?? {};
      stages.set(stage, { stage, files, entry: shader.entry, profile, defines, flags });
    }
  }
  return [...stages.values()];
}

/** Shows a report as a project of one revision. */
export function openReport(result: Result): void {
  const files = Object.entries(result.sources ?? {}).map(([name, lines]) => ({
    name,
    text: lines.join("\n"),
  }));
  const revision = {
    ...blankRevision,
    name: "report",
    files,
    stages: stagesOf(result),
    targets: result.results.map((each) => each.gpu),
    state: Object.fromEntries(
      Object.entries(result.state ?? {}).filter(([field]) => !result.inferred?.includes(field)),
    ),
    result,
  };
  const home = { folder: "", kind: "files" } as const;
  const drafts = [draftOf(home, revision)];
  projects.value = [{ identity: "report", home, drafts, currentId: 0, removed: [] }];
}
