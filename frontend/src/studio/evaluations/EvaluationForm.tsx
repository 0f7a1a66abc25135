import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { api, ok, type Schema } from "@/api/client";
import { Button } from "@/ui/Button";
import { NumberInput, Select } from "@/ui/inputs";
import { ErrorNotice } from "@/ui/Notice";
import { useAction } from "@/ui/useAction";
import { Checklist } from "../common/Checklist";
import { byName } from "../common/lists";

export interface FormProps {
  corpora: Schema<"CorpusView">[];
}

type Request = Schema<`${"Recognition" | "Sweep" | "Prediction" | "Generation"}Request-Input`>;

/** Starts the evaluation that `request` describes, and goes to its page. */
export function EvaluationForm(props: { request: () => Request; children: ComponentChildren }) {
  const { route } = useLocation();
  const start = useAction(async () => {
    const { id } = await ok(api.POST("/api/evaluations", { body: props.request() }));
    route(`/evaluations/${id}`, true);
  });
  return (
    <form class="stack" onSubmit={start.onSubmit}>
      {props.children}
      <ErrorNotice error={start.error} />
      <div>
        <Button type="submit" kind="primary" busy={start.busy}>
          Evaluate
        </Button>
      </div>
    </form>
  );
}

/** The corpora to tell apart, and the field that chooses them. */
export function useStyles(corpora: FormProps["corpora"]) {
  const [ids, setIds] = useState(corpora.slice(0, 3).map(({ id }) => id));
  function chosen() {
    if (ids.length < 2) throw new Error("Choose at least two corpora to tell apart.");
    return ids;
  }
  const field = (
    <Checklist
      label="Corpora, each one a style"
      options={byName(corpora)}
      chosen={ids}
      onChange={setIds}
    />
  );
  return [chosen, field] as const;
}

const GROUPS = [
  ["tune", "Together, so that none is seen in training"],
  ["file", "Apart, as in most published figures"],
] as const;

/** How melodies are dealt into folds, and the fields that say so. */
export function useFolds() {
  const [folds, setFolds] = useState<number>();
  const [seed, setSeed] = useState<number>();
  const [group, setGroup] = useState<"tune" | "file">("tune");
  const fields = (
    <>
      <div class="columns narrow">
        <NumberInput
          label="Folds"
          placeholder="Default: 10"
          min={2}
          value={folds}
          onChange={setFolds}
        />
        <NumberInput
          label="Seed"
          placeholder="Default: 0"
          min={0}
          value={seed}
          onChange={setSeed}
        />
      </div>
      <Select
        label="Variants and passages of one tune"
        options={GROUPS}
        value={group}
        onChange={setGroup}
      />
    </>
  );
  return [{ folds, seed, group }, fields] as const;
}
