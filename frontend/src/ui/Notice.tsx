import type { ComponentChildren } from "preact";
import "./Notice.css";

export type Tone = "info" | "good" | "warning" | "danger";

/** A message in a box. Screen readers announce it. */
export function Notice({ tone = "info", children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <div class={`notice tone-${tone}`} role={tone === "danger" ? "alert" : "status"}>
      {children}
    </div>
  );
}

/** What went wrong, if anything did. */
export function ErrorNotice({ error }: { error: Error | undefined }) {
  return error ? <Notice tone="danger">{error.message}</Notice> : null;
}

/** A word on the state of something. */
export function Badge({ tone, children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge tone-${tone ?? "none"}`}>{children}</span>;
}
