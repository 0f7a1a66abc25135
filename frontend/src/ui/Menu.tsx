import { ChevronDown, type LucideIcon } from "lucide-preact";
import { useId, useRef } from "preact/hooks";
import { Button } from "./Button";
import { ErrorNotice } from "./Notice";
import { useAction } from "./useAction";
import "./Menu.css";

export interface MenuItem {
  title: string;
  hint?: string;
  run: () => unknown;
}

interface Props {
  title: string;
  icon: LucideIcon;
  size?: "small";
  items: MenuItem[];
}

/** A button that offers a few actions. It stays open while one runs, and if it fails. */
export function Menu({ title, icon, size, items }: Props) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const choose = useAction(async (item: MenuItem) => {
    await item.run();
    list.current?.hidePopover();
  });
  function place({ currentTarget }: Event) {
    const { bottom, right } = (currentTarget as Element).getBoundingClientRect();
    list.current?.style.setProperty("--top", `${bottom + scrollY}px`);
    list.current?.style.setProperty("--right", `${right + scrollX}px`);
  }
  return (
    <>
      <Button icon={icon} size={size} busy={choose.busy} popovertarget={id} onClick={place}>
        {title}
        <ChevronDown aria-hidden />
      </Button>
      <div ref={list} id={id} class="menu" popover="auto">
        {items.map((item) => (
          <button type="button" onClick={() => choose.run(item)}>
            {item.title} <small>{item.hint}</small>
          </button>
        ))}
        <ErrorNotice error={choose.error} />
      </div>
    </>
  );
}
