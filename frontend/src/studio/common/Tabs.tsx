import type { ComponentChildren } from "preact";
import { useLocation } from "preact-iso";
import "./Tabs.css";

interface Props {
  label: string;
  /** By the name that each has in the address. The first is the default. */
  tabs: Record<string, [title: string, content: ComponentChildren]>;
}

/** Views of one thing, each with a link of its own. */
export function Tabs({ label, tabs }: Props) {
  const { path, query } = useLocation();
  const names = Object.keys(tabs);
  const current = names.find((name) => name === query.tab) ?? names[0] ?? "";
  return (
    <div class="stack">
      <nav class="tabs" aria-label={label}>
        {Object.entries(tabs).map(([name, [title]]) => (
          <a href={`${path}?tab=${name}`} aria-current={name === current ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      {tabs[current]?.[1]}
    </div>
  );
}
