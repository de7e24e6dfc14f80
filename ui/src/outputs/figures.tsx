// How each output differs, the values on each line, and what they were measured on.
import type { Diagnostic, InputValue, LineRange, OutputDiff } from "../model/types.ts";
import { placeName } from "../model/wording.ts";
import { Facts, type Fact } from "../widgets/facts.tsx";
import { Severity } from "../widgets/severity.tsx";
import { digits, verdictOf } from "./wording.ts";

const largestHalf = 65504;

export function OutputFigures({ output }: { output: OutputDiff }) {
  const [words, style] = verdictOf(output);
  const { flip, psnr } = output;
  const facts: Fact[] = [
    ["First made at", output.line > 0 && [placeName(output), " ", <code>{output.text}</code>]],
    ["Mean FLIP", flip !== null && digits(flip)],
    ["Largest error", digits(output.max_error, 3)],
    ["Mean error", digits(output.mean_error)],
    ["PSNR", psnr !== null && `${psnr.toFixed(1)} dB`],
  ];
  const hasFigures = !output.problem && (!output.identical || output.new_non_finite > 0);
  return (
    <div role="group" aria-label={`Output ${output.name}`}>
      <h3>
        {output.name} <span class="faint">{output.description}</span>
      </h3>
      <b class={style}>{words}</b>
      {hasFigures && <Facts facts={facts} />}
    </div>
  );
}

export function Messages({ diagnostics }: { diagnostics: Diagnostic[] }) {
  return diagnostics.map((each) => (
    <p class="lines" role={each.severity === "error" ? "alert" : undefined}>
      <Severity of={each.severity} /> {each.file && `${placeName(each)}: `}
      {each.message}
    </p>
  ));
}

export function Ranges({ ranges }: { ranges: LineRange[] }) {
  if (ranges.length === 0) return null;
  return (
    <details>
      <summary>Values on each line</summary>
      <table aria-label="Values on each line">
        <tbody>
          <tr class="faint">
            <th class="number">Least</th>
            <th class="number">Greatest</th>
            <th>Line</th>
          </tr>
          {ranges.map((each) => (
            <tr class={Math.max(-each.low, each.high) > largestHalf ? "caveat" : undefined}>
              <td class="number">{digits(each.low, 4)}</td>
              <td class="number">{digits(each.high, 4)}</td>
              <td class="shortened" title={`${placeName(each)} ${each.text}`}>
                <span class="faint">{each.line}</span> <code>{each.text}</code>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

export function Inputs({ inputs }: { inputs: InputValue[] }) {
  if (inputs.length === 0) return null;
  const madeUp = inputs.filter((each) => each.is_synthetic).length;
  return (
    <details>
      <summary>{`Inputs: ${inputs.length - madeUp} given, ${madeUp} made up`}</summary>
      <Facts
        facts={inputs.map((each): Fact => [
          each.name,
          each.is_synthetic ? `${each.value} (made up)` : each.value,
        ])}
      />
    </details>
  );
}
