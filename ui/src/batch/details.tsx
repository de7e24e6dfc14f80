// What a row opens: its shader's dearest lines, or the whole of its error.
import { limiterText, timeText } from "../model/time.ts";
import { figure, percent, placeName, shareOf } from "../model/wording.ts";
import type { Row } from "./rows.ts";

export function Details({ row: { item, shader } }: { row: Row }) {
  if (!shader) {
    return (
      <pre class="row-details lines" aria-label="Whole message">
        {item.message}
      </pre>
    );
  }
  const { estimate } = shader;
  // Shards that were made without --lines have only the lines' times.
  const lines: {
    file: string;
    line: number;
    microseconds: number;
    cost?: number;
    text?: string;
  }[] = shader.lines ?? estimate?.lines.filter((each) => each.microseconds > 0) ?? [];
  return (
    <section class="row-details" aria-label="Dearest lines">
      <b>
        {[item.file, shader.entry !== "main" && shader.entry, item.permutation]
          .filter(Boolean)
          .join(" ")}
      </b>
      {estimate &&
        `: ${timeText(estimate.microseconds)} on ${estimate.gpu_title}, bound by ${limiterText(estimate.limiter)}`}
      {lines.length === 0 ? (
        <p class="faint">None of its time can be traced to a line of the source.</p>
      ) : (
        <table>
          <thead class="faint">
            <tr>
              {["Time", "Share", "Cycles for 64"].map((name) => (
                <th class="number">{name}</th>
              ))}
              <th>Line</th>
            </tr>
          </thead>
          <tbody>
            {lines.map((line) => (
              <tr>
                <td class="number">{timeText(line.microseconds)}</td>
                <td class="number">
                  {percent(shareOf(line.microseconds, estimate?.microseconds ?? 0))}
                </td>
                <td class="number">{line.cost !== undefined && figure(line.cost)}</td>
                <th scope="row" title={line.file}>
                  {placeName(line)}
                </th>
                <td>
                  <code>{line.text}</code>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
