import type { ComponentChildren } from "preact";
import "./Panel.css";

interface Props {
  title?: ComponentChildren;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** A sheet of paper on the page. Its children are stacked. */
export function Panel({ title, lead, actions, children }: Props) {
  return (
    <section class="panel stack">
      {title && (
        <header class="row spread">
          <div>
            <h2>{title}</h2>
            {lead && <p class="muted small">{lead}</p>}
          </div>
          {actions && <div class="row">{actions}</div>}
        </header>
      )}
      {children}
    </section>
  );
}
