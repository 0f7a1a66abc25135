import type { ComponentChildren } from "preact";
import "./Table.css";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** Numbers are set to the right. So are controls, whose title is only read aloud. */
  kind?: "number" | "controls";
  /** Left out on a phone. */
  minor?: boolean;
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
}

export function Table<Row>({ label, columns, rows }: Props<Row>) {
  const classes = columns.map(({ kind, minor }) => `${kind ?? ""} ${minor ? "minor" : ""}`);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section class="table" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map(({ title, kind }, index) => (
              <th class={classes[index]} scope="col">
                <span class={kind === "controls" ? "visually-hidden" : undefined}>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {columns.map(({ cell }, index) => (
                <td class={classes[index]}>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
