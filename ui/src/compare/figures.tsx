import { limiterText, timeText, verdictStyles } from "../model/time.ts";
import type { FigureChange, LineChange, ShaderDiff, TextChange, TimeDiff } from "../model/types.ts";
import { baseName, figure, spaced } from "../model/wording.ts";

function changeRow(
  name: string,
  change: FigureChange | TextChange,
  amount = figure,
  title?: string,
) {
  const written = (value: number | string) =>
    typeof value === "number" ? amount(value) : spaced(value);
  const exact = Number(change.new) - Number(change.old);
  const difference = amount(Math.abs(exact)) === amount(0) ? 0 : exact;
  return (
    <tr class={change.old === change.new ? "faint" : "changed"}>
      <th scope="row" class="shortened" title={title}>
        {name}
      </th>
      <td class="number">{written(change.old)}</td>
      <td class="number">{written(change.new)}</td>
      <td class="number">
        {difference ? (difference < 0 ? "−" : "+") + amount(Math.abs(difference)) : ""}
      </td>
    </tr>
  );
}

function section(title: string, rows: unknown[]) {
  return (
    rows.length > 0 && (
      <tbody>
        <tr class="heading">
          <th>{title}</th>
          {["Old", "New", "Change"].map((name) => (
            <th class="number">{name}</th>
          ))}
        </tr>
        {rows}
      </tbody>
    )
  );
}

function lineRows(lines: LineChange[], amount: (value: number) => string) {
  return lines.map((line) =>
    changeRow(
      `${baseName(line.file)}:${line.new_line ?? line.old_line} ${line.text}`,
      line,
      amount,
      line.text,
    ),
  );
}

function TimeChanges({ time }: { time: TimeDiff }) {
  const limiters = Object.entries(time.by_limiter).map(([name, change]) =>
    changeRow(limiterText(name), change, timeText, limiterText(name)),
  );
  return (
    <table class="ruled" aria-label="Times">
      {section("Time", [
        changeRow("estimate", time, timeText),
        changeRow("range from", time.low, timeText),
        changeRow("range to", time.high, timeText),
      ])}
      {section("Limiters", limiters)}
      {section("Lines", lineRows(time.lines, timeText))}
    </table>
  );
}

export function Verdict({ diff: { summary, time } }: { diff: ShaderDiff }) {
  const workloads = new Set([time?.workload.old, time?.workload.new]);
  return (
    <div class="headline verdict" role="status" aria-label="Verdict">
      <b class={time && time.verdict !== "same" ? verdictStyles[time.verdict] : undefined}>
        {summary.replace(/(?<=\d) us\b/g, " µs")}
      </b>{" "}
      {time && <span class="faint">({[...workloads].join(", and then ")})</span>}
    </div>
  );
}

export function FigureChanges({ diff }: { diff: ShaderDiff }) {
  const rows = (changes: Record<string, FigureChange | TextChange>) =>
    Object.entries(changes).map(([name, change]) => changeRow(name, change));
  return (
    <>
      {diff.time && <TimeChanges time={diff.time} />}
      <p class="faint">
        Costs are in {diff.cost_unit}.
        {diff.occupancy_unit && ` Occupancy is in ${diff.occupancy_unit} in flight.`}
      </p>
      <table class="ruled">
        {section("Figures", rows({ ...diff.figures, ...diff.verdicts }))}
        {section("Lines by cost", lineRows(diff.lines, figure))}
        {section("Statistics", rows(diff.statistics))}
      </table>
    </>
  );
}
