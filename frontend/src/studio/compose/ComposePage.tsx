import { Music } from "lucide-preact";
import type { Schema } from "@/api/client";
import { Button, LinkButton } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { Select } from "@/ui/inputs";
import { Loaded } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { useAction } from "@/ui/useAction";
import { isActive } from "../common/JobProgress";
import { byName, useModels } from "../common/lists";
import { useQuery } from "../common/useQuery";
import { Candidate } from "../melodies/Candidate";
import { useCandidates } from "../melodies/composing";
import { ControlFields } from "./ControlFields";
import { draft, isBlank, request } from "./draft";
import { StyleGallery } from "./StyleGallery";

const WIDE = "(width >= 60rem)";

export function ComposePage() {
  return (
    <Page title="Compose" lead="New melodies, in a style learned from real ones.">
      <Loaded load={useModels()}>
        {(models) => {
          const usable = models.filter((model) => model.ready || isActive(model.job));
          return usable.length > 0 ? <Workbench models={usable} /> : <NoStyles />;
        }}
      </Loaded>
    </Page>
  );
}

function Workbench({ models }: { models: Schema<"ModelView">[] }) {
  const { query, change } = useQuery();
  const { candidates, compose, any } = useCandidates();
  const ready = models.filter((model) => model.ready);
  const chosen = ready.find((model) => model.id === query.model) ?? ready[0];
  const composing = useAction((model: string = chosen?.id ?? "") =>
    compose(model, request(), { model }),
  );
  const reset = () => {
    draft.value = {};
  };
  return (
    <div class="workbench">
      <Panel>
        <form class="stack" onSubmit={composing.onSubmit}>
          <Select
            label="Style"
            options={chosen ? byName(ready) : [["", "Still learning…"]]}
            value={chosen?.id}
            onChange={(model) => change({ model }, true)}
          />
          <Button
            type="submit"
            kind="primary"
            size="large"
            icon={Music}
            busy={composing.busy}
            disabled={!chosen}
          >
            Compose
          </Button>
          <ErrorNotice error={composing.error} />
          <details open={matchMedia(WIDE).matches}>
            <summary>Shape the melody</summary>
            <ControlFields />
          </details>
          {!isBlank() && (
            <Button kind="quiet" size="small" onClick={reset}>
              Leave everything to the style
            </Button>
          )}
        </form>
      </Panel>
      <div class="stack">
        {any ? (
          <Loaded load={candidates}>
            {(melodies) => melodies.map((melody) => <Candidate key={melody.id} melody={melody} />)}
          </Loaded>
        ) : (
          <StyleGallery models={models} onChoose={composing.run} />
        )}
      </div>
    </div>
  );
}

function NoStyles() {
  const action = (
    <LinkButton kind="primary" href="/corpora">
      Add music
    </LinkButton>
  );
  return (
    <Panel>
      <Empty title="No style has been learned yet" action={action}>
        Give Cantilena some melodies, and it will compose in their style.
      </Empty>
    </Panel>
  );
}
