import { useState } from "preact/hooks";
import type { Schema } from "@/api/client";
import { Choice } from "@/ui/Field";
import { words } from "@/ui/format";
import { TextInput } from "@/ui/inputs";
import { Checklist } from "../common/Checklist";
import { useCatalogue } from "../common/lists";
import { EvaluationForm, type FormProps, useFolds, useStyles } from "./EvaluationForm";

type Request = Required<Schema<"SweepRequest-Input">>;

const SWEPT = { k: "Values of k, for k-TSI", a: "Values of a, for ALERGIA" };

export function SweepForm({ corpora }: FormProps) {
  const catalogue = useCatalogue().data;
  const [styles, stylesField] = useStyles(corpora);
  const [folding, foldFields] = useFolds();
  const [algorithms, setAlgorithms] = useState<string[]>(["ktsi", "ecgi", "alergia"]);
  const [ticked, setTicked] = useState<string[]>();
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [nested, setNested] = useState(true);
  const allNotations = catalogue?.notations.map(({ name }) => name) ?? [];
  const notations = ticked ?? allNotations;

  function request() {
    const lists = Object.entries(typed).map(([name, text]) => [
      name,
      text.match(/[\d.]+/g)?.map(Number),
    ]);
    const cells = { algorithms, notations } as Pick<Request, "algorithms" | "notations">;
    const values = Object.fromEntries(lists);
    return { kind: "sweep" as const, corpus_ids: styles(), ...cells, values, nested, ...folding };
  }
  return (
    <EvaluationForm request={request}>
      {stylesField}
      <Checklist
        label="Algorithms"
        options={catalogue?.algorithms.map(({ name, title }) => [name, title]) ?? []}
        chosen={algorithms}
        onChange={setAlgorithms}
      />
      <Checklist
        label="Notations, for the algorithms that have them"
        options={allNotations.map((name) => [name, words(name)])}
        chosen={notations}
        onChange={setTicked}
      />
      <details>
        <summary>Advanced</summary>
        <div class="stack">
          <div class="columns narrow">
            {Object.entries(SWEPT).map(([name, label]) => (
              <TextInput
                label={label}
                placeholder="A usual few"
                hint="Numbers with commas between."
                pattern="[0-9., ]*"
                value={typed[name]}
                onChange={(text) => setTyped({ ...typed, [name]: text })}
              />
            ))}
          </div>
          <Choice
            checked={nested}
            onChange={setNested}
            hint="It takes longer, but choosing on the test folds makes errors look too low."
          >
            Choose each value inside the training folds
          </Choice>
          {foldFields}
        </div>
      </details>
    </EvaluationForm>
  );
}
