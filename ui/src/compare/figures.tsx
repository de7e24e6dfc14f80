import type { FigureChange, ShaderDiff, TextChange } from "../model/types.ts";
import { baseName, figure, signed, spaced } from "../model/wording.ts";

function changeRow(name: string, change: FigureChange | TextChange, title?: string) {
  const written = (value: number | string) =>
    typeof value === "number" ? figure(value) : spaced(value);
  const difference = Number(change.new) - Number(change.old);
  return (
    <tr class={change.old === change.new ? "faint" : "changed"}>
      <th scope="row" class="shortened" title={title}>
        {name}
      </th>
      <td class="number">{written(change.old)}</td>
      <td class="number">{written(change.new)}</td>
      <td class="number">{difference ? signed(difference) : ""}</td>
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

export function FigureChanges({ diff }: { diff: ShaderDiff }) {
  const rows = (changes: Record<string, FigureChange | TextChange>) =>
    Object.entries(changes).map(([name, change]) => changeRow(name, change));
  const lines = diff.lines.map((line) =>
    changeRow(`${line.new_line ?? line.old_line}: ${line.text}`, line, baseName(line.file)),
  );
  return (
    <>
      <p class="faint">
        Costs are in {diff.cost_unit}.
        {diff.occupancy_unit && ` Occupancy is in ${diff.occupancy_unit} in flight.`}
      </p>
      <table class="ruled">
        {section("Figures", rows({ ...diff.figures, ...diff.verdicts }))}
        {section("Lines", lines)}
        {section("Statistics", rows(diff.statistics))}
      </table>
    </>
  );
}
