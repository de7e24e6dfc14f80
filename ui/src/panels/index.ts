// The panels, in the order of their tabs. To add one, add it to the list.
import { Disassembly } from "../disassembly/disassembly.tsx";
import { HotSpotsPanel } from "../profile/hot-spots.tsx";
import { ProfilePanel } from "../profile/panel.tsx";
import { currentProblems } from "../state/problems.ts";
import { shader } from "../state/view.ts";
import { TunePanel } from "../tune/panel.tsx";
import { AdvicePanel } from "./advice.tsx";
import { BlockPanel } from "./block.tsx";
import { ControlFlowPanel } from "./control-flow.tsx";
import { FunctionsPanel } from "./functions.tsx";
import { InstructionPanel } from "./instruction.tsx";
import { CompilerIrPanel, SpirvPanel } from "./intermediates.tsx";
import { OccupancyPanel } from "./occupancy.tsx";
import { OverviewPanel } from "./overview.tsx";
import type { Panel } from "./panel.ts";
import { PeakPanel } from "./peak.tsx";
import { ProblemsPanel } from "./problems.tsx";
import { ShaderInfoPanel } from "./shader-info.tsx";
import { TargetsPanel } from "./targets.tsx";
import { TimePanel } from "./time.tsx";
import { UnitsPanel } from "./units.tsx";
import { WorkloadPanel } from "./workload.tsx";

const problemCount = () => currentProblems.value.filter((each) => each.severity !== "note").length;
const adviceCount = () => shader.value?.advice.length ?? 0;

export const panels: Panel[] = [
  { id: "overview", title: "Overview", dock: "overview", Standalone: OverviewPanel },

  { id: "disassembly", title: "Disassembly", dock: "code", View: Disassembly },
  { id: "control-flow", title: "Control flow", dock: "code", View: ControlFlowPanel },
  { id: "spirv", title: "SPIR-V", dock: "code", View: SpirvPanel },
  { id: "ir", title: "Compiler IR", dock: "code", View: CompilerIrPanel },
  { id: "info", title: "Shader info", dock: "code", View: ShaderInfoPanel },
  { id: "targets", title: "Side by side", dock: "code", View: TargetsPanel },
  { id: "profile", title: "Profile", dock: "code", Standalone: ProfilePanel },
  { id: "tune", title: "Tune", dock: "code", needsServer: true, Standalone: TunePanel },

  {
    id: "errors",
    title: "Errors",
    dock: "findings",
    count: problemCount,
    Standalone: ProblemsPanel,
  },
  { id: "advice", title: "Advice", dock: "findings", count: adviceCount, View: AdvicePanel },
  { id: "functions", title: "Functions", dock: "findings", View: FunctionsPanel },
  { id: "hot-spots", title: "Hot spots", dock: "findings", View: HotSpotsPanel },

  { id: "time", title: "Time", dock: "details", View: TimePanel },
  { id: "workload", title: "Workload", dock: "details", Standalone: WorkloadPanel },
  { id: "units", title: "Unit balance", dock: "details", View: UnitsPanel },
  { id: "occupancy", title: "Occupancy", dock: "details", View: OccupancyPanel },
  { id: "peak", title: "Peak", dock: "details", View: PeakPanel },
  { id: "block", title: "Block", dock: "details", View: BlockPanel },
  { id: "instruction", title: "Instruction", dock: "details", View: InstructionPanel },
];
