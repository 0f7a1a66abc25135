import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { Choice } from "@/ui/Field";
import { NumberInput, Select } from "@/ui/inputs";
import { byName, useModels } from "../common/lists";
import { type Recipe, RecipeFields } from "../models/RecipeFields";
import { EvaluationForm, type FormProps, useFolds, useStyles } from "./EvaluationForm";

export function RecognitionForm({ corpora }: FormProps) {
  const [styles, stylesField] = useStyles(corpora);
  const [folding, foldFields] = useFolds();
  const [recipe, setRecipe] = useState<Recipe>({});
  return (
    <EvaluationForm
      request={() => ({ kind: "recognition", corpus_ids: styles(), ...recipe, ...folding })}
    >
      {stylesField}
      <RecipeFields recipe={recipe} onChange={setRecipe}>
        {foldFields}
      </RecipeFields>
    </EvaluationForm>
  );
}

export function PredictionForm({ corpora }: FormProps) {
  const [corpus_id, setCorpusId] = useState(corpora[0]?.id ?? "");
  const [surprise, setSurprise] = useState(true);
  const [folding, foldFields] = useFolds();
  const [recipe, setRecipe] = useState<Recipe>({});
  return (
    <EvaluationForm
      request={() => ({ kind: "prediction", corpus_id, surprise, ...recipe, ...folding })}
    >
      <Select label="Corpus" options={byName(corpora)} value={corpus_id} onChange={setCorpusId} />
      <Choice
        checked={surprise}
        onChange={setSurprise}
        hint="Each melody is heard by a model that was trained without it."
      >
        Make a CSV of every note’s surprise
      </Choice>
      <RecipeFields recipe={recipe} onChange={setRecipe}>
        {foldFields}
      </RecipeFields>
    </EvaluationForm>
  );
}

export function GenerationForm({ corpora }: FormProps) {
  const models = useModels().data?.filter((model) => model.ready) ?? [];
  const [modelId, setModelId] = useState(useLocation().query.model);
  const [corpus_id, setCorpusId] = useState<string>();
  const [count, setCount] = useState<number>();
  const [seed, setSeed] = useState<number>();
  const model = models.find(({ id }) => id === modelId) ?? models[0];
  function request() {
    if (!model) throw new Error("Train a model first.");
    return { kind: "generation" as const, model_id: model.id, corpus_id, count, seed };
  }
  return (
    <EvaluationForm request={request}>
      <Select label="Model" options={byName(models)} value={model?.id} onChange={setModelId} />
      <Select
        label="Real melodies to compare with"
        hint={
          corpus_id
            ? "They should be ones that the model has not seen."
            : "Its recipe is trained again on the other half."
        }
        options={[[undefined, "Half of its own tunes"], ...byName(corpora)]}
        value={corpus_id}
        onChange={setCorpusId}
      />
      <details>
        <summary>Advanced</summary>
        <div class="columns narrow">
          <NumberInput
            label="Melodies to compose"
            placeholder="As many as are real"
            min={2}
            value={count}
            onChange={setCount}
          />
          <NumberInput
            label="Seed"
            placeholder="Default: 0"
            min={0}
            value={seed}
            onChange={setSeed}
          />
        </div>
      </details>
    </EvaluationForm>
  );
}
