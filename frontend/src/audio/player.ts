import { Gain, getContext, OfflineContext, start } from "tone";
import { INSTRUMENTS, type Instrument, type Voice } from "./instruments";
import { type Note, type Sound, timeline } from "./timeline";

export interface Manner {
  tempoBpm?: number;
  instrument?: Instrument;
}

export interface Playback {
  /** True once the last note has ended; false if it was stopped first. */
  finished: Promise<boolean>;
  /** The index of the latest note to have started. */
  note(): number;
  /** Silence, at once. */
  stop(): void;
}

export const DEFAULT_TEMPO_BPM = 96;
const LEAD_IN_SECONDS = 0.06;
const LOOK_AHEAD_SECONDS = 2;
const RING_SECONDS = 0.4;
const MAX_RENDER_MINUTES = 15;
/** A breath between notes, without which a repeated pitch on a pipe is one long note. */
const BREATH_SECONDS = 0.03;

/** Fetch the samples that these notes need, so that playing them starts at once. */
export function preload(notes: readonly Note[], { instrument = "piano" }: Manner = {}) {
  return INSTRUMENTS[instrument].load(notes.map((note) => note.pitch));
}

/** Let the page make sound. Browsers allow this only from within a click or a key press. */
export function unlock(): Promise<void> {
  // Without this, an iPhone's silent switch mutes us.
  if ("audioSession" in navigator)
    Object.assign(navigator.audioSession ?? {}, { type: "playback" });
  return start();
}

/** Play a melody. Call this from within a click, or after `unlock`. */
export async function play(notes: readonly Note[], manner: Manner = {}): Promise<Playback> {
  const [makeVoice] = await Promise.all([preload(notes, manner), unlock()]);
  const context = getContext();
  const sounds = timeline(notes, manner.tempoBpm ?? DEFAULT_TEMPO_BPM);
  // A sampler cannot release the notes that it has scheduled, so we stop by closing this gate.
  const gate = new Gain().toDestination();
  const voice = makeVoice(context).connect(gate);
  const origin = context.currentTime + LEAD_IN_SECONDS;
  const elapsed = () => context.currentTime - origin;

  let settle: (whole: boolean) => void;
  const finished = new Promise<boolean>((resolve) => {
    settle = resolve;
  });
  let scheduled = 0;
  const tick = () => {
    for (const sound of sounds.slice(scheduled)) {
      if (sound.start > elapsed() + LOOK_AHEAD_SECONDS) break;
      // Notes that a stalled page has missed would all sound at once.
      if (sound.end > elapsed()) strike(voice, sound, origin);
      scheduled += 1;
    }
    if (elapsed() >= (sounds.at(-1)?.end ?? 0)) settle(true);
  };
  const timer = setInterval(tick, 25);
  tick();
  finished.then((whole) => {
    clearInterval(timer);
    if (!whole) gate.gain.setTargetAtTime(0, context.currentTime, 0.005);
    setTimeout(() => [voice, gate].map((node) => node.dispose()), RING_SECONDS * 1000);
  });

  return {
    finished,
    note: () =>
      Math.max(
        0,
        sounds.findLastIndex((sound) => sound.start <= elapsed()),
      ),
    stop: () => settle(false),
  };
}

/** The sound that `play` makes, rendered faster than it could be heard. */
export async function render(notes: readonly Note[], manner: Manner = {}) {
  const makeVoice = await preload(notes, manner);
  const sounds = timeline(notes, manner.tempoBpm ?? DEFAULT_TEMPO_BPM);
  const seconds = (sounds.at(-1)?.end ?? 0) + RING_SECONDS;
  if (seconds > MAX_RENDER_MINUTES * 60) {
    throw new Error(`A recording can last ${MAX_RENDER_MINUTES} minutes, and this is longer.`);
  }
  const context = new OfflineContext(2, seconds, 44_100);
  const voice = makeVoice(context).toDestination();
  for (const sound of sounds) strike(voice, sound, 0);
  return context.render(false);
}

function strike(voice: Voice, { pitch, start, end }: Sound, origin: number) {
  const hertz = 440 * 2 ** ((pitch - 69) / 12);
  const seconds = Math.max(end - start - BREATH_SECONDS, (end - start) / 2);
  voice.triggerAttackRelease(hertz, seconds, origin + start);
}
