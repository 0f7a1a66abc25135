import "./Progress.css";

/** A bar filled to `value`, from 0 to 1. Without one, it shows only that work is going on. */
export function Progress({ label, value }: { label: string; value?: number }) {
  return (
    <div
      class="progress"
      role="progressbar"
      aria-label={label}
      aria-valuenow={value === undefined ? undefined : Math.round(value * 100)}
    >
      <div style={{ width: value === undefined ? undefined : `${value * 100}%` }} />
    </div>
  );
}
