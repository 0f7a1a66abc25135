import { Empty } from "@/ui/Empty";
import { Choice } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { useQuery } from "../common/useQuery";
import { Findings } from "./Findings";
import { isLive, type Study, useResults } from "./study";

export function ResultsTab({ study }: { study: Study }) {
  const { query, change } = useQuery();
  const pilot = study.status === "pilot" || Boolean(query.pilot);
  const results = useResults(study, pilot);
  return (
    <>
      {pilot && <Notice tone="warning">These are the pilot’s answers, not the study’s.</Notice>}
      <Loaded load={results}>
        {(data) =>
          data.without_exclusions.answers ? (
            <Findings study={study} results={data} />
          ) : (
            <Empty title="No answers yet">
              {isLive(study) && "They will appear here as they come in."}
            </Empty>
          )
        }
      </Loaded>
      {study.opened_at && (
        <Choice checked={pilot} onChange={(shown) => change({ pilot: shown ? "1" : undefined })}>
          Show the pilot’s answers instead
        </Choice>
      )}
    </>
  );
}
