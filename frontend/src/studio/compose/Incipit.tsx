import { api, ok } from "@/api/client";
import { series } from "@/ui/colours";
import { useLoad } from "@/ui/useLoad";
import { fetchMelody } from "../corpora/melodies";
import "./Incipit.css";

const NOTES = 26;
const [WIDTH, HEIGHT] = [360, 96];

/** A style's emblem: the opening of its corpus's first melody, as a ribbon of notes on a stave. */
export function Incipit({ corpusId, index }: { corpusId: string | null; index: number }) {
  const notes = useLoad(() => opening(corpusId), [corpusId]).data ?? [];
  const pitches = notes.map((note) => note.pitch);
  const [low, high] = [Math.min(...pitches), Math.max(...pitches)];
  const start = notes[0]?.onset ?? 0;
  const stretch = WIDTH / (Math.max(...notes.map((note) => note.onset + note.duration)) - start);
  const rise = Math.min(6, (HEIGHT - 16) / (high - low));
  return (
    <svg class="incipit" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true">
      <path d={[16, 32, 48, 64, 80].map((y) => `M0 ${y}H${WIDTH}`).join("")} />
      {notes.map(({ pitch, onset, duration }) => (
        <rect
          x={(onset - start) * stretch}
          y={HEIGHT / 2 - 4 - (pitch - (low + high) / 2) * rise}
          width={Math.max(duration * stretch - 2, 2)}
          height={8}
          rx={3}
          fill={series(index)}
        />
      ))}
    </svg>
  );
}

async function opening(id: string | null) {
  if (!id) return [];
  const params = { path: { id }, query: { limit: 1 } };
  const [first] = (await ok(api.GET("/api/corpora/{id}/melodies", { params }))).items;
  return first ? (await fetchMelody(id, first.id)).notes.slice(0, NOTES) : [];
}
