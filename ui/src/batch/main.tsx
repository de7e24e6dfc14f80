// The report of `batch`: its shaders in the order of the text report, and those that gave no result.
import { render } from "preact";
import { useState } from "preact/hooks";
import { embeddedData } from "../model/embedded.ts";
import { counted, figure } from "../model/wording.ts";
import "../style/base.css";
import "../style/batch.css";
import "../style/controls.css";
import "../style/table.css";
import { Table } from "../widgets/table.tsx";
import { Tabs } from "../widgets/tabs.tsx";
import { ThemePicker } from "../widgets/theme.tsx";
import type { BatchItem } from "../model/types.ts";
import { Details } from "./details.tsx";
import { columnsFor, failureColumns, shaderColumns, type Row } from "./rows.ts";

const items = embeddedData<{ items: BatchItem[] }>()?.items ?? [];
const shaderRows: Row[] = items.flatMap((item) => item.shaders.map((shader) => ({ item, shader })));

const tables = [
  {
    name: "Shaders",
    rows: shaderRows,
    columns: shaderColumns,
  },
  ...Object.entries({ failed: "Failed", unsupported: "Unsupported", skipped: "Skipped" }).map(
    ([status, name]) => ({
      name,
      rows: items.filter((item) => item.status === status).map((item): Row => ({ item })),
      columns: failureColumns,
    }),
  ),
].map((table) => ({ ...table, columns: columnsFor(table.rows, table.columns) }));

function Report() {
  const [front, setFront] = useState(tables.find((each) => each.rows.length > 0)?.name);
  const [filter, setFilter] = useState("");
  const [opened, setOpened] = useState<Row | undefined>(undefined);
  const [count, setCount] = useState(0);
  const table = tables.find((each) => each.name === front);
  const tabs = tables.map(({ name, rows }) => ({
    id: name,
    label: [name, " ", <span class="count">{figure(rows.length)}</span>],
  }));
  return (
    <div class="page">
      <header class="bar toolbar">
        <h1>shaderlens</h1>
        <Tabs name="Outcomes" tabs={tabs} selected={front} select={setFront} />
        <span class="spacer" />
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter by file, define, card, stage…"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <ThemePicker />
      </header>
      {table ? (
        <>
          <Table
            key={front}
            {...table}
            filter={filter}
            isSelected={(row) => row === opened}
            open={(row) => setOpened(row === opened ? undefined : row)}
            inView={(_, shown) => setCount(shown)}
          />
          {opened && table.rows.includes(opened) && <Details row={opened} />}
          <div class="bar tally faint" role="status">
            {`${figure(count)} of ${counted(table.rows.length, "row")}`}
          </div>
        </>
      ) : (
        <p class="empty">No shaders.</p>
      )}
    </div>
  );
}

document.title = "shaderlens batch";
render(<Report />, document.body.appendChild(document.createElement("div")));
