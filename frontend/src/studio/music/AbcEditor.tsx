import { Delete } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api, ok } from "@/api/client";
import { Button } from "@/ui/Button";
import { Field } from "@/ui/Field";
import { ErrorNotice } from "@/ui/Notice";
import { useLoad } from "@/ui/useLoad";
import { PlayButton } from "../playback/PlayButton";
import { withNote, withoutLastNote } from "./abc";
import { durationName } from "./durations";
import { Keyboard } from "./Keyboard";
import { MelodyScore } from "./MelodyScore";
import "./AbcEditor.css";

const QUARTERS = [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4];

export const parseAbc = (abc: string) => ok(api.POST("/api/melodies/parse", { body: { abc } }));

/** A few notes, played on a keyboard or typed. The keys type too, so the text is all there is. */
export function AbcEditor({ abc, onChange }: { abc: string; onChange: (abc: string) => void }) {
  const [quarters, setQuarters] = useState(1);
  const add = (pitch?: number) => onChange(withNote(abc, pitch, quarters));
  return (
    <div class="abc-editor stack">
      <Preview abc={abc} />
      <div class="row spread">
        <fieldset class="row" aria-label="Note value">
          {QUARTERS.map((value) => (
            <Button
              size="small"
              aria-pressed={value === quarters}
              onClick={() => setQuarters(value)}
            >
              {durationName(value)}
            </Button>
          ))}
        </fieldset>
        <div class="row">
          <Button size="small" onClick={() => add()}>
            Rest
          </Button>
          <Button size="small" icon={Delete} onClick={() => onChange(withoutLastNote(abc))}>
            Undo
          </Button>
        </div>
      </div>
      <Keyboard onPress={add} />
      <Field
        label="ABC"
        hint="Letters are eighth notes, and G2 is twice as long. Lines such as M:3/4 and K:D set the metre and key; otherwise they are guessed."
      >
        <textarea
          rows={3}
          spellcheck={false}
          autocapitalize="off"
          value={abc}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      </Field>
    </div>
  );
}

function Preview({ abc }: { abc: string }) {
  const [settled, setSettled] = useState(abc);
  useEffect(() => {
    const timer = setTimeout(setSettled, 200, abc);
    return () => clearTimeout(timer);
  }, [abc]);
  const { data, error } = useLoad(
    async () => (settled.trim() ? { id: settled, melody: await parseAbc(settled) } : null),
    [settled],
    { keep: true },
  );
  return (
    <div class="abc-preview">
      {data && <PlayButton {...data} title="your notes" />}
      {data && <MelodyScore {...data} />}
      {!data && !error && <p class="muted">Press the keys, or type below.</p>}
      <ErrorNotice error={error} />
    </div>
  );
}
