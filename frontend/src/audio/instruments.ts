import { type BaseContext, Sampler, Synth, ToneAudioBuffer } from "tone";

export type Voice = Sampler | Synth;

/** Fetches what these pitches need, and gives a way to play them in any context. */
type Load = (pitches: number[]) => Promise<(context: BaseContext) => Voice>;

const samples = new Map<number, Promise<ToneAudioBuffer>>();

function sample(pitch: number): Promise<ToneAudioBuffer> {
  const loading =
    samples.get(pitch) ??
    ToneAudioBuffer.fromUrl(`/assets/piano-${pitch}.mp3`).catch(() => {
      samples.delete(pitch);
      throw new Error("The piano’s sound could not be loaded. Check the connection and try again.");
    });
  samples.set(pitch, loading);
  return loading;
}

/** The samples lie a tritone apart, from C2 to F♯7. */
const nearestSample = (pitch: number) => Math.min(Math.max(Math.round(pitch / 6) * 6, 36), 102);

const piano: Load = async (pitches) => {
  const needed = [...new Set(pitches.map(nearestSample))];
  const loaded = await Promise.all(needed.map(async (pitch) => [pitch, await sample(pitch)]));
  const urls = Object.fromEntries(loaded);
  return (context) => new Sampler({ context, urls, release: 0.25, volume: 4 });
};

const pipe =
  (partials: number[], attack: number): Load =>
  async () =>
  (context) =>
    new Synth({
      context,
      oscillator: { type: "custom", partials },
      envelope: { attack, decay: 0.2, sustain: 0.75, release: 0.12 },
      volume: -13,
    });

export const INSTRUMENTS = {
  piano: { title: "Piano", load: piano },
  flute: { title: "Flute", load: pipe([1, 0.22, 0.12, 0.03], 0.05) },
  organ: { title: "Organ", load: pipe([1, 0.55, 0.25, 0.35, 0, 0.1, 0, 0.12], 0.02) },
};

export type Instrument = keyof typeof INSTRUMENTS;
