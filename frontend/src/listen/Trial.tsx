import { useMemo, useState } from "preact/hooks";
import type { Schema } from "@/api/client";
import { Button } from "@/ui/Button";
import { Choice } from "@/ui/Field";
import { ErrorNotice } from "@/ui/Notice";
import { Progress } from "@/ui/Progress";
import { Disc } from "./Disc";
import { Heading } from "./Heading";
import { usePlayback } from "./usePlayback";

const TASKS = {
  pair: {
    question: "Which one is real?",
    lead: "A person wrote one of these, and a computer the other.",
    answers: ["Melody 1 is real", "Melody 2 is real"],
  },
  single: {
    question: "Real, or a computer’s?",
    lead: "Either a person or a computer wrote this melody.",
    answers: ["A person wrote it", "A computer wrote it"],
  },
  rating: {
    question: "How good is this melody?",
    lead: "Very good means that it could pass for an original in its style.",
    answers: ["Very good", "Good", "Not very good", "Bad"],
  },
};

interface Props {
  study: Schema<"Invitation">;
  trial: Schema<"Trial">;
  onAnswer: (reply: Schema<"Reply">) => void;
}

export function Trial({ study, trial, onAnswer }: Props) {
  const task = TASKS[study.kind];
  const melodies = trial.options.map((option) => option.notes);
  const { hearings, toggle, stop, error } = usePlayback(melodies, trial.tempo_bpm);
  const [known, setKnown] = useState(false);
  const [chosen, setChosen] = useState<number>();
  const shownAt = useMemo(() => performance.now(), []);
  const two = melodies.length > 1;
  const unheard = hearings.map((one) => !(study.require_full_playback ? one.heard : one.plays));
  const ready = !unheard.includes(true);

  function answer(choice: number) {
    if (chosen !== undefined) return;
    stop();
    setChosen(choice);
    const seconds = Math.round(performance.now() - shownAt) / 1000;
    onAnswer({ choice, known, seconds, plays: hearings.map((one) => one.plays) });
  }

  function seconds(index: number) {
    const last = melodies[index]?.at(-1);
    return last ? ((last.onset + last.duration) * 60) / trial.tempo_bpm : 0;
  }

  const left = unheard.every(Boolean)
    ? two
      ? "both"
      : "it"
    : `melody ${unheard.indexOf(true) + 1}`;
  const wait = `Listen to ${left}${study.require_full_playback ? " to the end" : ""}`;
  return (
    <>
      <Progress label="Questions answered" value={(trial.number - 1) / study.trials} />
      <Heading above={`Question ${trial.number} of ${study.trials}`} title={task.question}>
        {task.lead}
      </Heading>
      <div class="answers across">
        {hearings.map((hearing, index) => (
          <Disc
            name={two ? `melody ${index + 1}` : "the melody"}
            hearing={hearing}
            seconds={seconds(index)}
            onClick={() => toggle(index)}
          />
        ))}
      </div>
      <ErrorNotice error={error} />
      <Choice checked={known} onChange={setKnown}>
        {two ? "I know one of these tunes" : "I know this tune"}
      </Choice>
      <fieldset class={`answers ${two ? "across" : ""}`} disabled={!ready}>
        <legend class="visually-hidden">Your answer</legend>
        {task.answers.map((words, choice) => (
          <Button
            size="large"
            kind={ready && (chosen ?? choice) === choice ? "primary" : "plain"}
            busy={chosen === choice}
            onClick={() => answer(choice)}
          >
            {words}
          </Button>
        ))}
      </fieldset>
      <p class="prompt muted small" role="status">
        {chosen !== undefined
          ? "Saving your answer…"
          : ready
            ? "Now choose. You may listen again first."
            : `${wait}, and then choose.`}
      </p>
    </>
  );
}
