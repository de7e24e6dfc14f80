import { capitalised, countedIn, shareOf } from "../model/wording.ts";
import { Timeline } from "../profile/timeline.tsx";
import { Facts, type Fact } from "../widgets/facts.tsx";
import { Meter } from "../widgets/meter.tsx";
import type { PanelProperties } from "./panel.ts";
import { Term } from "./term.tsx";

export function OccupancyPanel({ shader, result }: PanelProperties) {
  const { waves, max_waves: most, unit, limiter, resources, next_step: step } = shader.occupancy;
  const pressures = shader.register_files
    .filter((file) => !file.special)
    .map(({ name, peak_live, allocated, demand_before_scheduling: demand }): Fact => {
      const earlier = demand === null ? "" : `, ${demand} before scheduling`;
      return [name, `${peak_live} live of ${allocated}${earlier}`];
    });
  return (
    <div class="scrolls padded halves">
      <div>
        <p>
          <b>{`${waves} of ${most} ${unit}`}</b>
          {limiter !== "none" && [", limited by ", <Term name={limiter} />]}
        </p>
        <div class="slots" aria-hidden>
          {Array.from({ length: most }, (_, slot) => (
            <span class={slot < waves ? "filled" : undefined} />
          ))}
        </div>
        <table>
          <tbody>
            {resources.map((resource) => {
              const limits = resource.limiter === limiter && resource.waves <= waves;
              return (
                <tr>
                  <th scope="row">{countedIn(resource.used, resource.name)}</th>
                  <td class="wide">
                    <Meter share={shareOf(resource.waves, most)} strong={limits} />
                  </td>
                  <td class="number">allow {resource.waves}</td>
                  <td>{limits && <b>limiter</b>}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <div>
        {result.profile && <Timeline profile={result.profile} stages={shader.stages} />}
        <Facts facts={[...pressures, ["Next step", step && capitalised(step.message)]]} />
      </div>
    </div>
  );
}
