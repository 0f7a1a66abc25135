import type { ComponentChildren } from "preact";
import "./Empty.css";

interface Props {
  title: string;
  /** What to do about it. */
  action?: ComponentChildren;
  children?: ComponentChildren;
}

/** A blank stave, where there is nothing to show yet. */
export function Empty({ title, action, children }: Props) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children && <p class="muted">{children}</p>}
      {action && <div class="row">{action}</div>}
    </div>
  );
}
