import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { api, ok, type Schema } from "@/api/client";
import { Button, LinkButton } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { Choice } from "@/ui/Field";
import { Select, TextInput } from "@/ui/inputs";
import { Loaded } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { useAction } from "@/ui/useAction";
import { Checklist } from "../common/Checklist";
import { byName, useCorpora, useModels } from "../common/lists";
import { BoundedNumber } from "./BoundedNumber";
import { Planner } from "./Planner";
import { RulesFields } from "./RulesFields";
import { defaultName } from "./StartStudyButton";
import { KINDS, STUDIES } from "./study";
import "./studies.css";

type Named = { id: string; name: string };
type Draft = Partial<Schema<"NewStudy">>;

export function NewStudyPage() {
  return (
    <Page
      title="New listening test"
      parent={STUDIES}
      lead="Real tunes are set aside, the model is trained again without them, and it composes a matching twin for each."
    >
      <Loaded load={useModels()}>
        {([first, ...rest]) =>
          first ? (
            <Form models={[first, ...rest]} />
          ) : (
            <Empty
              title="No model to test yet"
              action={<LinkButton href="/models">Go to the models</LinkButton>}
            >
              A listening test needs a trained model.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Form({ models }: { models: [Named, ...Named[]] }) {
  const { query, route } = useLocation();
  const [draft, setDraft] = useState<Draft>({ model_id: query.model, kind: "pair", trials: 10 });
  const change = (changes: Draft) => setDraft((before) => ({ ...before, ...changes }));
  const model = models.find(({ id }) => id === draft.model_id) ?? models[0];
  const create = useAction(async () => {
    const body = {
      ...draft,
      model_id: model.id,
      name: draft.name?.trim() || defaultName(model.name),
    };
    route(`/studies/${(await ok(api.POST("/api/studies", { body }))).id}`);
  });
  return (
    <div class="columns study-columns">
      <Panel>
        <form class="stack" onSubmit={create.onSubmit}>
          <Select
            label="Model"
            value={model.id}
            options={byName(models)}
            onChange={(model_id) => change({ model_id })}
          />
          <TextInput
            label="Name"
            hint="Listeners see it."
            placeholder={defaultName(model.name)}
            value={draft.name}
            onChange={(name) => change({ name })}
          />
          <fieldset>
            <legend>What listeners are asked</legend>
            {Object.entries(KINDS).map(([kind, [title, hint]]) => (
              <Choice
                type="radio"
                name="kind"
                hint={hint}
                checked={draft.kind === kind}
                onChange={() => change({ kind: kind as Draft["kind"] })}
              >
                {title}
              </Choice>
            ))}
          </fieldset>
          <div class="columns narrow">
            <BoundedNumber
              label="Trials for each listener"
              value={draft.trials}
              range={[1, 100]}
              onChange={(trials) => change({ trials: trials ?? undefined })}
            />
            <BoundedNumber
              label="Seconds a melody"
              value={15}
              range={[3, 120]}
              onChange={(seconds) => change({ seconds: seconds ?? undefined })}
            />
          </div>
          <details>
            <summary>Advanced</summary>
            <div class="stack">
              <Sources
                others={models.filter((other) => other !== model)}
                draft={draft}
                onChange={change}
              />
              <RulesFields rules={draft} onChange={change} />
            </div>
          </details>
          <ErrorNotice error={create.error} />
          <div>
            <Button type="submit" kind="primary" busy={create.busy}>
              Prepare the test
            </Button>
          </div>
        </form>
      </Panel>
      <Planner {...draft} />
    </div>
  );
}

interface SourcesProps {
  others: Named[];
  draft: Draft;
  onChange: (changes: Draft) => void;
}

/** Where the melodies come from. */
function Sources({ others, draft, onChange }: SourcesProps) {
  const corpora = byName(useCorpora().data ?? []);
  return (
    <>
      {others.length > 0 && (
        <Checklist
          label="Rank it against other models"
          options={byName(others)}
          chosen={draft.other_model_ids ?? []}
          onChange={(other_model_ids) => onChange({ other_model_ids })}
        />
      )}
      <Select
        label="Real melodies"
        value={draft.corpus_id ?? null}
        options={[[null, "The model’s own corpus"], ...corpora]}
        onChange={(corpus_id) => onChange({ corpus_id })}
      />
      <div class="columns narrow">
        <BoundedNumber
          label="Pairs to draw"
          placeholder="Automatic"
          value={draft.pairs}
          range={[1, 200]}
          onChange={(pairs) => onChange({ pairs })}
        />
        <BoundedNumber
          label="Tempo"
          placeholder="Each tune’s"
          value={draft.tempo_bpm}
          range={[30, 400]}
          onChange={(tempo_bpm) => onChange({ tempo_bpm })}
        />
        <BoundedNumber
          label="Seed"
          placeholder="Random"
          value={draft.seed}
          range={[0, 2 ** 32 - 1]}
          onChange={(seed) => onChange({ seed })}
        />
      </div>
    </>
  );
}
