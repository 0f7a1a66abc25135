import { barY, gridY, ruleY } from "@observablehq/plot";
import type { Schema } from "@/api/client";
import { Chart, series } from "@/ui/Chart";
import { percent } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { durationName } from "../music/durations";
import { pitchName } from "../music/pitches";

type Distributions = Schema<"Distributions">;

/** Single values run from low to high; runs of notes are ranked by how common they are. */
const FEATURES = [
  { feature: "pitches", title: "Pitches", shown: 26, name: pitchName },
  { feature: "durations", title: "Note values", shown: 10, name: durationName },
  { feature: "pairs", title: "Commonest pairs of notes", shown: 14, name: pitchName },
  { feature: "triples", title: "Commonest triples", shown: 14, name: pitchName },
] as const;

/** What one set of melodies is made of, or several side by side. The first sets the order. */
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
  const rows = Object.entries(sets).flatMap(([set, distributions]) =>
    distributions[feature].slice(0, 200).map(({ values, share }) => ({
      set,
      share,
      order: values.length === 1 ? (values[0] ?? 0) : 0,
      label: values.map((value) => name(value)).join("\n"),
    })),
  );
  const commonest = rows.toSorted((a, b) => b.share - a.share);
  const kept = new Set([...new Set(commonest.map((row) => row.label))].slice(0, shown));
  const data = rows.filter((row) => kept.has(row.label)).sort((a, b) => a.order - b.order);
  const top = commonest[0];
  return (
    <Chart
      label={`${title}: a bar chart, led by ${top?.label ?? "nothing"} with ${percent(top?.share ?? 0)}`}
      legend={names.length > 1 ? names : undefined}
      options={{
        marginBottom: 52,
        fx: {
          label: null,
          domain: [...new Set(data.map((row) => row.label))],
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
