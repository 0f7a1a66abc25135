import { ChevronLeft } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import "./Page.css";

interface Props {
  title: string;
  lead?: ComponentChildren;
  /** The list that this page belongs to. */
  parent?: { title: string; href: string };
  actions?: ComponentChildren;
  /** For a form, which is read from top to bottom. */
  narrow?: boolean;
  children?: ComponentChildren;
}

/** A page of the studio: it names the browser's tab and stacks its children under a heading. */
export function Page({ title, lead, parent, actions, narrow, children }: Props) {
  useEffect(() => {
    document.title = `${title} · Cantilena`;
  }, [title]);
  return (
    <div class={narrow ? "page stack narrow" : "page stack"}>
      <header>
        <div>
          {parent && (
            <a class="page-parent" href={parent.href}>
              <ChevronLeft size={16} aria-hidden />
              {parent.title}
            </a>
          )}
          <h1>{title}</h1>
          {lead && <p class="muted">{lead}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}
