import "./Legend.css";

/** What each colour means. */
export function Legend({ entries }: { entries: [name: string, colour: string][] }) {
  return (
    <ul class="legend">
      {entries.map(([name, colour]) => (
        <li style={{ "--swatch": colour }}>{name}</li>
      ))}
    </ul>
  );
}
