import { Play, Plus } from "lucide-preact";
import type { Schema } from "@/api/client";
import { Button, LinkButton } from "@/ui/Button";
import { count, dotted } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Progress } from "@/ui/Progress";
import { useCorpora } from "../common/lists";
import { Incipit } from "./Incipit";
import "./StyleGallery.css";

type Model = Schema<"ModelView">;

const MOST_SHOWN = 5;

/** The first screen: each style, one click from being heard, or how far it has been learned. */
export function StyleGallery(props: { models: Model[]; onChoose: (id: string) => void }) {
  return (
    <div class="gallery">
      {props.models.slice(0, MOST_SHOWN).map((model, index) => (
        <Panel key={model.id}>
          <Incipit corpusId={model.ready ? model.corpus_id : null} index={index} />
          <div>
            <h2>{model.name}</h2>
            <p class="muted small">{background(model)}</p>
          </div>
          {model.ready ? (
            <Button
              icon={Play}
              aria-label={`Hear a new melody: ${model.name}`}
              onClick={() => props.onChoose(model.id)}
            >
              Hear a new melody
            </Button>
          ) : (
            <Learning model={model} />
          )}
        </Panel>
      ))}
      <Panel>
        <Incipit corpusId={null} index={0} />
        <div>
          <h2>Your own music</h2>
          <p class="muted small">Drop in MIDI files or scores, and compose in their style.</p>
        </div>
        <LinkButton href="/corpora" icon={Plus}>
          Add music
        </LinkButton>
      </Panel>
    </div>
  );
}

function background({ trained_on: corpus }: Model) {
  if (!corpus) return "It will be ready in a moment.";
  const [metre] = Object.keys(corpus.metres);
  return dotted(
    `Learned from ${count(corpus.melodies, "melody", "melodies")}`,
    metre && `most often in ${metre}`,
  );
}

/** The reading of a style's music and then its training, as one bar. */
function Learning({ model }: { model: Model }) {
  const reading = useCorpora().data?.find(({ id }) => id === model.corpus_id)?.job;
  const training = model.job;
  const [doing, done] =
    training?.status === "running"
      ? ["Learning the style…", 0.5 + training.progress / 2]
      : reading?.status === "running"
        ? ["Reading the music…", reading.progress / 2]
        : ["Waiting its turn…", reading?.status === "succeeded" ? 0.5 : 0];
  return (
    <div class="stack tight small">
      {doing}
      <Progress label={`Learning ${model.name}`} value={done} />
    </div>
  );
}
