import { type ComponentChildren, cloneElement, type VNode } from "preact";
import { useId } from "preact/hooks";
import "./Field.css";

/** A label and a hint for one input, select or textarea. */
export function Field(props: { label: string; hint?: ComponentChildren; children: VNode }) {
  const id = useId();
  const hint = props.hint ? `${id}-hint` : undefined;
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {cloneElement(props.children, { id, "aria-describedby": hint })}
      {hint && <small id={hint}>{props.hint}</small>}
    </div>
  );
}

interface ChoiceProps {
  type?: "checkbox" | "radio";
  name?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  hint?: ComponentChildren;
  children: ComponentChildren;
}

/** A checkbox or a radio button, with its words. */
export function Choice({ type, name, checked, onChange, hint, children }: ChoiceProps) {
  return (
    <label class="choice">
      <input
        type={(type ?? "checkbox") as "checkbox"}
        name={name}
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>
        {children}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
