import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { api, ok, type Schema } from "@/api/client";
import { Button, LinkButton } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { Choice, Field } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { useAction } from "@/ui/useAction";
import { useLoad } from "@/ui/useLoad";
import { NumberField } from "./NumberField";
import { Planner } from "./Planner";
import { RulesFields } from "./RulesFields";
import { defaultName } from "./StartStudyButton";
import { KINDS, STUDIES } from "./study";
import "./studies.css";

type Named = { id: string; name: string };
type Draft = Partial<Schema<"NewStudy">>;

async function choices() {
  const all = { params: { query: { limit: 1000 } } };
  const [models, corpora] = await Promise.all([
    ok(api.GET("/api/models", all)),
    ok(api.GET("/api/corpora", all)),
  ]);
  return { models: models.items.filter((model) => model.ready), corpora: corpora.items };
}

export function NewStudyPage() {
  return (
    <Page
      title="New listening test"
      parent={STUDIES}
      lead="Real tunes are set aside, the model is trained again without them, and it composes a matching twin for each."
    >
      <Loaded load={useLoad(choices, [])}>
        {({ models: [first, ...rest], corpora }) =>
          first ? (
            <Form models={[first, ...rest]} corpora={corpora} />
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

function Form({ models, corpora }: { models: [Named, ...Named[]]; corpora: Named[] }) {
  const { query, route } = useLocation();
  const [draft, setDraft] = useState<Draft>({ model_id: query.model, kind: "pair", trials: 10 });
  const change = (changes: Draft) => setDraft((before) => ({ ...before, ...changes }));
  const model = models.find(({ id }) => id === draft.model_id) ?? models[0];
  const create = useAction(async () => {
    const body = { ...draft, model_id: model.id, name: draft.name || defaultName(model.name) };
    route(`/studies/${(await ok(api.POST("/api/studies", { body }))).id}`);
  });
  return (
    <div class="columns study-columns">
      <Panel>
        <form class="stack" onSubmit={create.onSubmit}>
          <Field label="Model">
            <select
              value={model.id}
              onChange={(event) => change({ model_id: event.currentTarget.value })}
            >
              {models.map(option)}
            </select>
          </Field>
          <Field label="Name" hint="Listeners see it.">
            <input
              placeholder={defaultName(model.name)}
              onInput={(event) => change({ name: event.currentTarget.value.trim() })}
            />
          </Field>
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
            <NumberField
              label="Trials for each listener"
              value={draft.trials}
              range={[1, 100]}
              onChange={(trials) => change({ trials: trials ?? undefined })}
            />
            <NumberField
              label="Seconds a melody, about"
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
                corpora={corpora}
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

const option = ({ id, name }: Named) => <option value={id}>{name}</option>;

interface SourcesProps {
  others: Named[];
  corpora: Named[];
  draft: Draft;
  onChange: (changes: Draft) => void;
}

/** Where the melodies come from. */
function Sources({ others, corpora, draft, onChange }: SourcesProps) {
  const ranked = draft.other_model_ids ?? [];
  const rank = (id: string) => (chosen: boolean) =>
    onChange({ other_model_ids: chosen ? [...ranked, id] : ranked.filter((one) => one !== id) });
  return (
    <>
      {others.length > 0 && (
        <fieldset>
          <legend>Rank it against other models</legend>
          {others.map(({ id, name }) => (
            <Choice checked={ranked.includes(id)} onChange={rank(id)}>
              {name}
            </Choice>
          ))}
        </fieldset>
      )}
      <Field label="Real melodies">
        <select onChange={(event) => onChange({ corpus_id: event.currentTarget.value || null })}>
          <option value="">The model’s own corpus</option>
          {corpora.map(option)}
        </select>
      </Field>
      <div class="columns narrow">
        <NumberField
          label="Pairs to draw"
          placeholder="Automatic"
          value={draft.pairs}
          range={[1, 200]}
          onChange={(pairs) => onChange({ pairs })}
        />
        <NumberField
          label="Tempo"
          placeholder="Each tune’s"
          value={draft.tempo_bpm}
          range={[30, 400]}
          onChange={(tempo_bpm) => onChange({ tempo_bpm })}
        />
        <NumberField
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
