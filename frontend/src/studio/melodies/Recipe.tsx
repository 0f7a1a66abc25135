import { Facts } from "@/ui/Facts";
import { count, date, list, percent, words } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { durationName } from "../music/durations";
import { keyName, pitchName } from "../music/pitches";
import type { Generation } from "./composing";

/** How a melody came about: all that is needed to compose it again. */
export function Recipe({ melody }: { melody: Generation }) {
  const { model_id, model_name, controls, seed } = melody;
  const { opening, pins, rework, pickup, temperature } = controls;
  const note = (pitch: number | null) => pitch !== null && pitchName(pitch, melody.key);
  const facts = {
    Style: model_id ? <a href={`/models/${model_id}`}>{model_name}</a> : `${model_name} (deleted)`,
    Composed: date(melody.created_at),
    Seed: `${seed}`,
    Reworked: rework && `${reworked(rework)} of ${rework.melody.title}`,
    Bars: controls.bars,
    Notes: controls.notes,
    "Quarter notes": controls.quarters,
    Key: controls.key ? keyName(controls.key) : controls.mode && words(controls.mode),
    Metre: controls.metre,
    Pickup: pickup !== null && (pickup ? durationName(pickup) : "None"),
    Form: controls.form,
    "Lowest note": note(controls.lowest),
    "Highest note": note(controls.highest),
    "Last note": note(controls.final_pitch),
    "Last note value": controls.final_duration && durationName(controls.final_duration),
    Temperature: temperature !== 1 && temperature,
    Opening:
      typeof opening === "string" ? (
        <code>{opening}</code>
      ) : (
        opening && count(opening.length, "note")
      ),
    "Pinned notes": list(pins.map(({ pitch }) => pitchName(pitch, melody.key))),
    "Most notes to borrow": controls.max_borrowed,
    Sampler: controls.preset === "paper" && "The paper’s plain sampler",
  };
  return (
    <Panel
      title="Recipe"
      lead="The same style, seed and controls give this melody again. The style chose whatever is not listed."
    >
      <Facts facts={facts} />
    </Panel>
  );
}

function reworked({ bars, notes, change }: NonNullable<Generation["controls"]["rework"]>) {
  if (bars.length) return `${bars.length > 1 ? "Bars" : "Bar"} ${list(bars.map(String))}`;
  return notes.length ? count(notes.length, "note") : `Up to ${percent(change)}`;
}
