// The values live at the highest pressure. While it is in front, their lines are lit.
import { useLayoutEffect, useMemo } from "preact/hooks";
import { chosenPeakRow, goToMaxPressure, registerFile } from "../disassembly/state.ts";
import { linesOfEnd, peakRows, type PeakEnd, type PeakRow } from "../model/peak.ts";
import type { RegisterFile } from "../model/types.ts";
import { peakPlaces, revealSource, selectInstruction } from "../state/selection.ts";
import type { PanelProperties } from "./panel.ts";

/** The focus stays in the panel, so that a repeated key cannot reach the source. */
function leadTo(parts: PeakEnd["parts"]): void {
  const place = parts.find((part) => part.place)?.place;
  const instruction = parts.find((part) => part.instruction !== undefined)?.instruction;
  if (place) revealSource(place);
  else if (instruction !== undefined) selectInstruction(instruction);
}

function EndCell({ end, choose }: { end: PeakEnd; choose: () => void }) {
  return (
    <td>
      {end.parts.map((part, index) => [
        index > 0 && ", ",
        part.place || part.instruction !== undefined ? (
          <button
            class="link"
            onClick={(event) => {
              event.stopPropagation();
              choose();
              leadTo([part]);
            }}
          >
            {part.text}
          </button>
        ) : (
          part.text
        ),
      ])}
    </td>
  );
}

function ValuesRow({ row, id }: { row: PeakRow; id: string }) {
  const isChosen = chosenPeakRow.value === id;
  const choose = () => (chosenPeakRow.value = id);
  const toggle = () => {
    chosenPeakRow.value = isChosen ? undefined : id;
    if (!isChosen) leadTo([...row.made.parts, ...row.lastUsed.parts]);
  };
  return (
    <tr class={isChosen ? "chosen" : undefined} onClick={toggle}>
      <th scope="row">
        <button class="link" aria-pressed={isChosen}>
          <code>{row.registers}</code>
        </button>
      </th>
      <EndCell end={row.made} choose={choose} />
      <EndCell end={row.lastUsed} choose={choose} />
    </tr>
  );
}

function Values({ result, shader, file }: PanelProperties & { file: RegisterFile }) {
  const rows = useMemo(() => peakRows(result, shader, file), [result, shader, file]);
  const idOf = (row: PeakRow) => `${shader.code_hash} ${row.registers}`;
  const chosen = rows.find((row) => idOf(row) === chosenPeakRow.value);
  useLayoutEffect(() => {
    const shown = chosen ? [chosen] : rows;
    peakPlaces.value = {
      made: shown.flatMap((row) => linesOfEnd(row.made)),
      lastUsed: shown.flatMap((row) => linesOfEnd(row.lastUsed)),
    };
    return () => void (peakPlaces.value = { made: [], lastUsed: [] });
  }, [rows, chosen]);

  if (rows.length === 0) return <p class="empty">No {file.name} register is ever live.</p>;
  return (
    <div class="scrolls peak-values">
      <table aria-label="Values live at the peak">
        <thead>
          <tr class="heading">
            <th>
              <button class="link" onClick={goToMaxPressure}>
                {`${file.peak_live} ${file.name} at instruction ${file.peak_at}`}
              </button>
            </th>
            <th class="made">made at</th>
            <th class="last-used">last used at</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <ValuesRow key={row.registers} row={row} id={idOf(row)} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function PeakPanel(properties: PanelProperties) {
  return registerFile.value ? <Values {...properties} file={registerFile.value} /> : null;
}
