import { barY, gridY, ruleY } from "@observablehq/plot";
import type { Schema } from "@/api/client";
import { Chart } from "@/ui/Chart";
import { series } from "@/ui/colours";
import { percent } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { durationName } from "../music/durations";
import { pitchName } from "../music/pitches";

type Distributions = Schema<"Distributions">;
type Share = Schema<"Share">;

/** Single values run from low to high; runs of notes are ranked by how common they are. */
const FEATURES = [
  { feature: "pitches", title: "Pitches", shown: 26, name: pitchName },
  { feature: "durations", title: "Note values", shown: 10, name: durationName },
  { feature: "pairs", title: "Commonest pairs of notes", shown: 11, name: pitchName },
  { feature: "triples", title: "Commonest triples", shown: 11, name: pitchName },
] as const;

/** What one set of melodies is made of, or several side by side. The first chooses what is shown. */
export function DistributionCharts({ sets }: { sets: Record<string, Distributions> }) {
  return (
    <div class="columns wide">
      {FEATURES.map((feature) => (
        <Panel title={feature.title}>
          <Shares {...feature} sets={sets} />
        </Panel>
      ))}
    </div>
  );
}

function Shares(props: (typeof FEATURES)[number] & { sets: Record<string, Distributions> }) {
  const { feature, title, shown, name, sets } = props;
  const names = Object.keys(sets);
  const labelOf = ({ values }: Share) => values.map((value) => name(value)).join("\n");
  const commonest = Object.values(sets)[0]?.[feature].slice(0, shown) ?? [];
  const rank = ({ values: [value = 0, more] }: Share) => (more === undefined ? value : 0);
  const labels = commonest.toSorted((a, b) => rank(a) - rank(b)).map(labelOf);
  const data = Object.entries(sets)
    .flatMap(([set, all]) =>
      all[feature].map((one) => ({ set, label: labelOf(one), share: one.share })),
    )
    .filter(({ label }) => labels.includes(label));
  const top = data[0];
  return (
    <Chart
      label={`${title}: a bar chart, led by ${top?.label ?? "nothing"} with ${percent(top?.share ?? 0)}`}
      legend={names.length > 1 ? names : undefined}
      options={{
        marginBottom: 46,
        marginRight: 0,
        fx: {
          label: null,
          domain: labels,
          axis: "bottom",
          tickRotate: feature === "pitches" ? -90 : 0,
          padding: 0.2,
        },
        x: { axis: null, domain: names, padding: 0 },
        y: { label: null, tickFormat: "%", ticks: 5, tickSize: 0 },
        marks: [
          gridY({ ticks: 5 }),
          barY(data, {
            fx: "label",
            x: "set",
            y: "share",
            fill: names.length > 1 ? "set" : series(0),
            title: (row) => `${row.label.replaceAll("\n", " ")}: ${percent(row.share, 1)}`,
          }),
          ruleY([0]),
        ],
      }}
    />
  );
}
