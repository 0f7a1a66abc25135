import { Piano, Pin } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button } from "@/ui/Button";
import { Choice } from "@/ui/Field";
import { count } from "@/ui/format";
import { NumberInput, Select, Slider, TextInput } from "@/ui/inputs";
import { ANY_PITCH, METRES, MODES, PICKUPS, TONICS, UNITS } from "./choices";
import { DEFAULT_COUNT, type Draft, draft, edit } from "./draft";
import { OpeningDialog } from "./OpeningDialog";
import { PinsDialog } from "./PinsDialog";

/** Ties an input to one entry of the draft. */
function bound<Name extends keyof Draft>(name: Name) {
  return {
    value: (draft.value[name] ?? undefined) as NonNullable<Draft[Name]> | undefined,
    onChange: (value: Draft[Name]) => edit({ [name]: value === "" ? undefined : value }),
  };
}

/** Every control on a new melody. Whatever is left open is learned from the style. */
export function ControlFields() {
  const { paper, tonic, temperature = 1 } = draft.value;
  return (
    <div class="stack">
      <fieldset class="stack" disabled={paper}>
        <div class="columns narrow">
          <NumberInput label="Length" placeholder="Any" min={1} {...bound("length")} />
          <Select label="Counted in" options={UNITS} {...bound("unit")} />
          <Select label="Key" options={TONICS} {...bound("tonic")} />
          <Select label="Mode" options={tonic ? MODES.slice(1) : MODES} {...bound("mode")} />
          <Select label="Metre" options={METRES} {...bound("metre")} />
          <TextInput
            label="Form"
            placeholder="Such as AABA"
            pattern="[A-Za-z]{1,16}"
            {...bound("form")}
          />
          <Select label="Lowest note" options={ANY_PITCH} {...bound("lowest")} />
          <Select label="Highest note" options={ANY_PITCH} {...bound("highest")} />
        </div>
        <Slider
          label={`Daring: ${daring(temperature)}`}
          min={0.4}
          max={1.6}
          step={0.1}
          {...bound("temperature")}
          value={temperature}
        />
        <OwnNotes />
      </fieldset>
      <details>
        <summary>Advanced</summary>
        <div class="stack">
          <div class="columns narrow">
            <NumberInput
              label="Candidates"
              placeholder={`${DEFAULT_COUNT}`}
              min={1}
              max={12}
              {...bound("count")}
            />
            <NumberInput label="Seed" placeholder="Random" min={0} {...bound("seed")} />
          </div>
          <fieldset class="stack" disabled={paper}>
            <div class="columns narrow">
              <Select label="Pickup" options={PICKUPS} {...bound("pickup")} />
              <Select label="Last note" options={ANY_PITCH} {...bound("final_pitch")} />
            </div>
            <NumberInput
              label="Most notes to borrow in a row"
              placeholder="As real tunes do"
              min={3}
              {...bound("max_borrowed")}
            />
          </fieldset>
          <Choice
            checked={paper ?? false}
            onChange={(checked) => edit({ paper: checked || undefined })}
            hint="As the algorithm’s paper composes: no plan and no controls."
          >
            Plain sampler
          </Choice>
        </div>
      </details>
    </div>
  );
}

function daring(temperature: number) {
  if (temperature === 1) return "true to the style";
  return `${temperature < 1 ? "safer" : "bolder"} (temperature ${temperature})`;
}

function OwnNotes() {
  const [open, setOpen] = useState<"opening" | "pins">();
  const { opening, pins } = draft.value;
  const close = () => setOpen(undefined);
  return (
    <div class="columns narrow">
      <Button icon={Piano} size="small" aria-pressed={!!opening} onClick={() => setOpen("opening")}>
        {opening ? "Your opening" : "Opening"}
      </Button>
      <Button icon={Pin} size="small" aria-pressed={!!pins} onClick={() => setOpen("pins")}>
        {pins ? count(pins.length, "pin") : "Pin notes"}
      </Button>
      {open === "opening" && <OpeningDialog onClose={close} />}
      {open === "pins" && <PinsDialog onClose={close} />}
    </div>
  );
}
