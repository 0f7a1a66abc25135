import type { Schema } from "@/api/client";
import { LinkButton } from "@/ui/Button";
import { count, percent } from "@/ui/format";
import { Heading } from "./Heading";

interface Props {
  study: Schema<"Invitation">;
  debrief: Schema<"Debrief">;
}

export function Debrief({ study, debrief }: Props) {
  const { score, crowd_score, crowd_listeners, completion_url } = debrief;
  const rating = study.kind === "rating";
  const title = rating
    ? `You preferred the real melodies ${percent(score)} of the time`
    : `You got ${Math.round(score * study.trials)} of ${study.trials} right`;
  return (
    <>
      <Heading above="Thank you" title={title}>
        All your answers are saved.
      </Heading>
      {completion_url && (
        <LinkButton kind="primary" size="large" href={completion_url}>
          Complete the study
        </LinkButton>
      )}
      <dl class="scores">
        <Score who="You" score={score} own />
        {crowd_score !== null && (
          <Score who={count(crowd_listeners, "other listener")} score={crowd_score} />
        )}
        <Score who={rating ? "No preference" : "Guessing"} score={0.5} />
      </dl>
      <p class="muted">
        {crowd_score === null && "You are the first to finish. "}
        Half of the melodies were by people. The rest were composed by a model that had learned
        their style from other tunes. A few answers owe much to luck, so it is the whole group’s
        result that tells us whether the difference can be heard.
      </p>
    </>
  );
}

function Score({ who, score, own }: { who: string; score: number; own?: boolean }) {
  return (
    <div class={own ? "own" : undefined} style={{ "--score": percent(score) }}>
      <dt>{who}</dt>
      <dd>{percent(score)}</dd>
    </div>
  );
}
