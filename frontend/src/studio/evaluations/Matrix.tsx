import type { ComponentChildren } from "preact";
import "./Matrix.css";

export interface Cell {
  content: ComponentChildren;
  /** How strongly to tint it, from 0 to 1. */
  weight: number;
  colour: string;
}

interface Props {
  caption: string;
  rows: string[];
  columns: string[];
  cell: (row: number, column: number) => Cell | undefined;
}

/** A heat map that is also a table, so that its numbers can be read and copied. */
export function Matrix({ caption, rows, columns, cell }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section class="matrix" aria-label={caption} tabIndex={0}>
      <table>
        <caption class="muted small">{caption}</caption>
        <thead>
          <tr>
            <td />
            {columns.map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((name, row) => (
            <tr>
              <th scope="row">{name}</th>
              {columns.map((_, column) => {
                const { content, weight = 0, colour } = cell(row, column) ?? {};
                return (
                  <td style={{ "--tint": colour, "--weight": `${weight * 50}%` }}>{content}</td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
