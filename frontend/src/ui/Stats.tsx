import type { ComponentChildren } from "preact";
import "./Stats.css";

/** A row of headline figures, each a `Stat`. */
export function Stats({ children }: { children: ComponentChildren }) {
  return <dl class="stats">{children}</dl>;
}

export function Stat(props: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    <div>
      <dt>{props.label}</dt>
      <dd class="stat-value">{props.children}</dd>
      {props.hint && <dd>{props.hint}</dd>}
    </div>
  );
}
