// Each function's total, then the call tree.
import type { ComponentChildren } from "preact";
import { locationAt } from "../model/lookup.ts";
import type { FunctionCost } from "../model/types.ts";
import { figure, percent, shareOf } from "../model/wording.ts";
import { PlaceLink } from "../source/place-link.tsx";
import { Meter } from "../widgets/meter.tsx";
import type { PanelProperties } from "./panel.ts";

export function FunctionsPanel({ shader }: PanelProperties) {
  const { functions, calls, total, unattributed } = shader.cost;
  const row = ({ self, inclusive }: Omit<FunctionCost, "name">, name: ComponentChildren) => (
    <tr>
      <th scope="row">{name}</th>
      <td class="number">{figure(self)}</td>
      <td class="number">{figure(inclusive)}</td>
      <td class="number">{percent(shareOf(inclusive, total))}</td>
      <td class="wide">
        <Meter share={shareOf(inclusive, total)} />
      </td>
    </tr>
  );
  const heading = (title: string) => (
    <tr class="heading">
      <th>{title}</th>
      {["Self", "With calls", "Share"].map((name) => (
        <th class="number">{name}</th>
      ))}
      <th />
    </tr>
  );
  return (
    <div class="scrolls padded">
      <table>
        <tbody>
          {heading("Function")}
          {functions.map((each) => row(each, <code>{each.name}</code>))}
          {row({ self: unattributed, inclusive: unattributed }, "With no line")}
        </tbody>
        <tbody>
          {heading("Call tree")}
          {calls.map((call) => {
            const site = locationAt(shader, call.site);
            return row(
              call,
              <span style={{ paddingLeft: `${call.depth}em` }}>
                <code>{call.name}</code> {site && <PlaceLink places={[site]} />}
              </span>,
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
