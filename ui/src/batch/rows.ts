// The rows and columns of a batch report.
import type { Column as TableColumn } from "../model/table.ts";
import { limiterText, rangeText, timeText } from "../model/time.ts";
import type { BatchItem, Estimate, ShaderSummary } from "../model/types.ts";

type Figure = Exclude<keyof ShaderSummary, "loops" | "loop_details" | "lines" | "estimate">;

export interface Row {
  item: BatchItem;
  shader?: ShaderSummary;
}

type Column = TableColumn<Row>;

const fixed = (pixels: number) => `${pixels}px`;
const growing = (pixels: number, share: number) => `minmax(${pixels}px, ${share}fr)`;

function count(title: string, field: Figure, pixels: number): Column {
  return { title, width: fixed(pixels), numeric: true, value: (row) => row.shader?.[field] ?? 0 };
}

function word(title: string, field: Figure, width: string): Column {
  return { title, width, value: (row) => row.shader?.[field] ?? "" };
}

/** Shards of version 0.1 have no estimates. */
function estimated(
  title: string,
  width: string,
  read: (estimate: Estimate) => string | number,
): Column {
  return { title, width, value: ({ shader }) => (shader?.estimate ? read(shader.estimate) : "") };
}

function sourceName({ item: { file, name } }: Row): string {
  return !name || file.endsWith(name) ? file : `${file} · ${name}`;
}

const identity: Column[] = [
  { title: "Shader", width: growing(200, 5), isPath: true, value: sourceName },
  { title: "Permutation", width: growing(100, 2), value: (row) => row.item.permutation },
  {
    title: "Card",
    width: fixed(104),
    value: ({ item, shader }) => shader?.estimate?.gpu_title ?? (item.gpu || item.target),
  },
];

const costColumn = count("Cycles", "cost", 70);

const timeColumn: Column = {
  ...estimated("Time", fixed(72), (estimate) => estimate.microseconds),
  numeric: true,
  written: timeText,
};

const measuredColumn: Column = {
  title: "Measured",
  width: fixed(88),
  written: timeText,
  numeric: true,
  value: ({ item }) => (item.time === undefined ? "" : item.time / 1000),
};

export const shaderColumns: Column[] = [
  ...identity,
  measuredColumn,
  timeColumn,
  estimated("Range", fixed(136), rangeText),
  estimated("Bound by", growing(140, 2), (estimate) => limiterText(estimate.limiter)),
  estimated("Workload", growing(120, 2), (estimate) => estimate.workload),
  word("Stage", "stage", fixed(72)),
  { title: "Target", width: fixed(68), value: (row) => row.item.target },
  word("Executable", "name", growing(88, 1)),
  word("Entry", "entry", growing(56, 1)),
  count("Wave", "wave_size", 54),
  costColumn,
  count("Per 64", "cost_per_64_invocations", 70),
  word("Busiest", "bound", fixed(68)),
  count("Instructions", "instructions", 94),
  count("Bytes", "code_bytes", 58),
  count("Registers", "registers", 78),
  count("Live", "peak_live", 48),
  count("Spills", "spills", 54),
  count("Scratch", "scratch", 68),
  { ...count("Waves", "waves", 62), cell: ({ shader }) => `${shader?.waves}/${shader?.max_waves}` },
  word("Waves limit", "limiter", fixed(92)),
];

export const failureColumns: Column[] = [
  ...identity,
  { title: "Message", width: growing(300, 8), value: (row) => row.item.message },
];

/** Without the columns that would be blank. */
export function columnsFor(rows: Row[], columns: Column[]): Column[] {
  return columns.filter((column) => rows.some((row) => column.value(row) !== ""));
}
