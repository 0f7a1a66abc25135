import { useMemo, useState } from "preact/hooks";
import type { Schema } from "@/api/client";
import { Button } from "@/ui/Button";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { useAction } from "@/ui/useAction";
import { Disc } from "./Disc";
import { Heading } from "./Heading";
import { usePlayback } from "./usePlayback";

type Profile = Schema<"Profile">;

const COUNTS = [2, 3, 4, 5, 6];
const TRAININGS: [Profile["training"], string][] = [
  ["none", "None"],
  ["some", "Some lessons, or I play or sing for fun"],
  ["advanced", "Many years, a degree or a career"],
  [null, "I would rather not say"],
];

/** What comes before the trials: a sound check, then the question on musical training. */
export function Checks({ onDone }: { onDone: (profile: Profile) => Promise<void> }) {
  const [tries, setTries] = useState(1);
  const [passed, setPassed] = useState(false);
  const send = useAction((training: Profile["training"]) =>
    onDone({ training, sound_check_tries: tries }),
  );
  if (!passed) {
    const judge = (right: boolean) => (right ? setPassed(true) : setTries(tries + 1));
    return <SoundCheck key={tries} again={tries > 1} onAnswer={judge} />;
  }
  return (
    <>
      <Heading above="About you" title="How much musical training have you had?" />
      <div class="answers">
        {TRAININGS.map(([training, words]) => (
          <Button
            size="large"
            kind={training ? "plain" : "quiet"}
            onClick={() => send.run(training)}
          >
            {words}
          </Button>
        ))}
      </div>
      <ErrorNotice error={send.error} />
    </>
  );
}

function SoundCheck({ again, onAnswer }: { again: boolean; onAnswer: (right: boolean) => void }) {
  // The notes always fill the same time and share one sample, so only the ear can count them.
  const notes = useMemo(() => {
    const length = COUNTS[Math.floor(Math.random() * COUNTS.length)] ?? 0;
    const duration = 6 / length;
    return Array.from({ length }, (_, n) => ({
      pitch: 64 + 3 * (n % 2),
      onset: n * duration,
      duration,
    }));
  }, []);
  const { hearings, toggle, error } = usePlayback([notes], 120);
  return (
    <>
      <Heading above="Sound check" title="How many notes do you hear?">
        {again ? "That was not it, so here is another." : "Set a comfortable volume, and count."}
      </Heading>
      {again && (
        <Notice tone="warning">No sound? Turn the volume up and switch off silent mode.</Notice>
      )}
      {hearings.map((hearing) => (
        <Disc name="test sound" hearing={hearing} seconds={3} onClick={() => toggle(0)} />
      ))}
      <ErrorNotice error={error} />
      <fieldset class="answers across" disabled={!hearings[0]?.heard}>
        <legend class="visually-hidden">Number of notes</legend>
        {COUNTS.map((count) => (
          <Button size="large" onClick={() => onAnswer(count === notes.length)}>
            {count}
          </Button>
        ))}
      </fieldset>
    </>
  );
}
