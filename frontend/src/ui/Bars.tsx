import { percent } from "./format";
import "./Bars.css";

export interface Bar {
  name: string;
  /** From 0 to 1. */
  share: number;
  colour?: string;
  marked?: boolean;
}

/** Probabilities, one to a line. None is shown as certain or impossible by rounding. */
export function Bars({ bars }: { bars: Bar[] }) {
  return (
    <dl class="bars">
      {bars.map(({ name, share, colour, marked }) => (
        <div class={marked ? "marked" : undefined}>
          <dt>{name}</dt>
          <dd style={{ "--share": `${share * 100}%`, "--bar": colour }}>{chance(share)}</dd>
        </div>
      ))}
    </dl>
  );
}

export function chance(share: number) {
  if (share > 0 && share < 0.001) return "< 0.1%";
  return share > 0.999 ? "> 99.9%" : percent(share, 1);
}
