// The columns of a table, by which its rows are sorted and searched.
import type { ComponentChildren } from "preact";

export interface Column<Row> {
  title: string;
  /** As a track of a CSS grid. */
  width: string;
  numeric?: boolean;
  /** If it is too long, its start is left out. */
  isPath?: boolean;
  /** Empty if the row has none. */
  value: (row: Row) => string | number;
  /** How a number is written, if not as a plain figure. */
  written?: (value: number) => string;
  /** What is drawn in place of the value, if it gives anything. */
  cell?: (row: Row) => ComponentChildren;
}

const collator = new Intl.Collator("en", { numeric: true });

/** Rows without a value come last, whichever way it goes. */
export function sorted<Row>(rows: Row[], column: Column<Row>, descending: boolean): Row[] {
  const sign = descending ? -1 : 1;
  return rows
    .map((row) => ({ row, key: column.value(row) }))
    .sort(({ key: left }, { key: right }) => {
      if (left === "" || right === "") return Number(left === "") - Number(right === "");
      return typeof left === "number" && typeof right === "number"
        ? sign * (Number(left > right) - Number(left < right))
        : sign * collator.compare(String(left), String(right));
    })
    .map(({ row }) => row);
}

/** The rows that have every word of the filter in some column of text. */
export function filtered<Row>(rows: Row[], columns: Column<Row>[], filter: string): Row[] {
  const words = filter.toLowerCase().replaceAll("\\", "/").split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  const textual = columns.filter((column) => !column.numeric);
  return rows.filter((row) => {
    const text = textual
      .map((column) => column.value(row))
      .join(" ")
      .toLowerCase();
    return words.every((each) => text.includes(each));
  });
}
