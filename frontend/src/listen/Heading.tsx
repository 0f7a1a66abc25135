import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  /** A few words above the title, on where the listener is. */
  above?: string;
  children?: ComponentChildren;
}

/** The top of a step. It takes the focus, so that a screen reader announces each new step. */
export function Heading({ title, above, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${above ?? title} · Cantilena`;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [title, above]);
  return (
    <div class="heading stack tight">
      <h1 ref={heading} tabIndex={-1}>
        {above && <span>{above} </span>}
        {title}
      </h1>
      {children && <p class="muted">{children}</p>}
    </div>
  );
}
