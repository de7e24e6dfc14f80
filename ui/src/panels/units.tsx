// How the cycles fall on the units.
import { countedIn, figure, percent } from "../model/wording.ts";
import { Facts } from "../widgets/facts.tsx";
import { Meter } from "../widgets/meter.tsx";
import type { PanelProperties } from "./panel.ts";
import { Term } from "./term.tsx";

export function UnitsPanel({ shader: { cost } }: PanelProperties) {
  return (
    <div class="scrolls padded halves">
      <table>
        <tbody>
          {Object.entries(cost.by_unit).map(([unit, cycles]) => (
            <tr>
              <th scope="row">
                <Term name={unit} />
              </th>
              <td class="number">{figure(cycles)}</td>
              <td class="wide">
                <Meter share={cost.share_of_bound[unit] ?? 0} strong={unit === cost.bound} />
              </td>
              <td class="number">
                {unit === cost.bound ? <b>bound</b> : percent(cost.share_of_bound[unit] ?? 0)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Facts
        facts={[
          ["Total", countedIn(cost.total, cost.unit)],
          ["64 invocations", figure(cost.total_per_64_invocations)],
          ["Shortest path", figure(cost.shortest_path)],
          ["Longest path", figure(cost.longest_path)],
          ["Stalls", `${figure(cost.stall)}, not in the total`],
          ["Preamble", cost.preamble > 0 && `${figure(cost.preamble)}, once a draw`],
          ["16-bit share", cost.share_16_bit !== null && percent(cost.share_16_bit)],
          ["Without pins", cost.unpinned && figure(cost.unpinned.total)],
        ]}
      />
    </div>
  );
}
