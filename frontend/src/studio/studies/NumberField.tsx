import { Field } from "@/ui/Field";

interface Props {
  label: string;
  hint?: string;
  value: number | null | undefined;
  onChange: (value: number | null) => void;
  range: [least: number, most: number];
  /** What an empty field stands for. Without it, the field is required. */
  placeholder?: string;
  /** The value is a fraction, and is typed as a percentage. */
  percent?: boolean;
}

export function NumberField({ label, hint, value, onChange, range, placeholder, percent }: Props) {
  const scale = percent ? 100 : 1;
  return (
    <Field label={label} hint={hint}>
      <input
        type="number"
        defaultValue={typeof value === "number" ? Number((value * scale).toFixed(6)) : ""}
        min={range[0]}
        max={range[1]}
        step={percent ? "any" : 1}
        placeholder={placeholder}
        required={!placeholder}
        onInput={({ currentTarget: input }) => {
          if (input.validity.valid) onChange(input.value ? input.valueAsNumber / scale : null);
        }}
      />
    </Field>
  );
}
