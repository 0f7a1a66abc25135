import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { api, ok, type Schema } from "@/api/client";
import { Button } from "@/ui/Button";
import { Select, TextInput } from "@/ui/inputs";
import { ErrorNotice } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { useAction } from "@/ui/useAction";
import { byName, useAlgorithmTitle } from "../common/lists";
import { NeedsCorpus } from "../common/NeedsCorpus";
import { type Recipe, RecipeFields } from "./RecipeFields";

export function NewModelPage() {
  return (
    <Page title="Train a model" parent={{ title: "Models", href: "/models" }} narrow>
      <Panel>
        <NeedsCorpus>{(corpora) => <Form corpora={corpora} />}</NeedsCorpus>
      </Panel>
    </Page>
  );
}

function Form({ corpora }: { corpora: Schema<"CorpusView">[] }) {
  const { query, route } = useLocation();
  const [corpusId, setCorpusId] = useState(query.corpus);
  const [recipe, setRecipe] = useState<Recipe>({});
  const [name, setName] = useState("");
  const algorithmTitle = useAlgorithmTitle();
  const corpus = corpora.find(({ id }) => id === corpusId) ?? corpora[0];
  const suggested = `${corpus?.name}${recipe.algorithm ? ` (${algorithmTitle(recipe.algorithm)})` : ""}`;

  const train = useAction(async () => {
    const body = { ...recipe, corpus_id: corpus?.id ?? "", name: name.trim() || suggested };
    route(`/models/${(await ok(api.POST("/api/models", { body }))).id}`, true);
  });
  return (
    <form class="stack" onSubmit={train.onSubmit}>
      <Select label="Corpus" options={byName(corpora)} value={corpus?.id} onChange={setCorpusId} />
      <TextInput label="Name" placeholder={suggested} value={name} onChange={setName} />
      <RecipeFields recipe={recipe} onChange={setRecipe} />
      <ErrorNotice error={train.error} />
      <div>
        <Button type="submit" kind="primary" busy={train.busy}>
          Train
        </Button>
      </div>
    </form>
  );
}
