import { Music } from "lucide-preact";
import { api, ok } from "@/api/client";
import { LinkButton } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Panel";
import { useLoad } from "@/ui/useLoad";
import { JobBadge } from "../common/JobProgress";
import { whileWorking } from "../common/lists";

const MOST_SHOWN = 5;

/** The newest models of a corpus, and the way to another. */
export function CorpusModels({ corpusId }: { corpusId: string }) {
  const query = { corpus_id: corpusId, limit: MOST_SHOWN };
  const models = useLoad(
    () => ok(api.GET("/api/models", { params: { query } })),
    [corpusId],
    whileWorking,
  );
  const train = (
    <LinkButton href={`/models/new?corpus=${corpusId}`} size="small">
      Train a model
    </LinkButton>
  );
  return (
    <Panel title="Its models" actions={train}>
      <Loaded load={models}>
        {({ items }) =>
          items.length === 0 ? (
            <p class="muted">None yet. A model is what composes, recognises and explains.</p>
          ) : (
            items.map(({ id, name, ready, job }) => (
              <div class="row spread">
                <a href={`/models/${id}`}>{name}</a>
                <JobBadge job={job} />
                {ready && (
                  <LinkButton href={`/?model=${id}`} kind="primary" size="small" icon={Music}>
                    Compose in this style
                  </LinkButton>
                )}
              </div>
            ))
          )
        }
      </Loaded>
    </Panel>
  );
}
