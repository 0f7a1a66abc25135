/** The one melody that the studio is playing, whichever page started it. */
import { computed, signal } from "@preact/signals";
import { DEFAULT_TEMPO_BPM, type Instrument, type Note, type Playback, play } from "@/audio";
import { remembered } from "../common/remembered";

export interface Track {
  /** Tells this melody from the others on the page. */
  id: string;
  title: string;
  notes: Note[];
  metre?: string | null;
  tempo_bpm?: number | null;
}

export const instrument = remembered<Instrument>("instrument", "piano");
export const loop = signal(false);
/** The user's tempo, as a multiple of each melody's own. */
export const pace = signal(1);

/** The latest track, which stays in the dock after it ends. */
export const track = signal<Track | undefined>(undefined);
export const state = signal<"stopped" | "loading" | "playing">("stopped");
export const failure = signal<Error | undefined>(undefined);
export const note = signal(0);
export const tempoBpm = computed(() => mannerOf(track.value).tempoBpm);

export const isActive = (id: string) => track.value?.id === id && state.value !== "stopped";
/** The note of this track that is sounding, if any. */
export const soundingIn = (id: string) => (isActive(id) ? note.value : undefined);

type Paced = Pick<Track, "metre" | "tempo_bpm">;

/** A tempo in quarter notes drags where the beat is longer than that, as in 2/2 and 6/8. */
const LONG_BEAT = /^(\d+\/2|(6|9|12)\/8)$/;
const LONG_BEAT_BPM = 150;

export const ownTempo = (chosen?: Paced) =>
  chosen?.tempo_bpm ?? (LONG_BEAT.test(chosen?.metre ?? "") ? LONG_BEAT_BPM : DEFAULT_TEMPO_BPM);

export function mannerOf(chosen?: Paced) {
  return { tempoBpm: Math.round(ownTempo(chosen) * pace.value), instrument: instrument.value };
}

let session = new AbortController();

export function stop() {
  session.abort();
  state.value = "stopped";
}

/** Play a track from one of its notes, in place of whatever is playing. */
export async function start(chosen: Track, from = 0) {
  stop();
  session = new AbortController();
  const stopped = session.signal;
  track.value = chosen;
  note.value = from;
  state.value = "loading";
  failure.value = undefined;
  try {
    await follow(await play(chosen.notes.slice(from), mannerOf(chosen)), from, stopped);
  } catch (error) {
    failure.value = error as Error;
  }
  if (stopped.aborted) return;
  if (loop.value && !failure.value) start(chosen);
  else state.value = "stopped";
}

/** Carry on from the present note, in a new tempo or on a new instrument. */
export function resume() {
  if (track.value && state.value !== "stopped") start(track.value, note.value);
}

async function follow(playback: Playback, from: number, stopped: AbortSignal) {
  if (stopped.aborted) return playback.stop();
  stopped.addEventListener("abort", playback.stop);
  state.value = "playing";
  const timer = setInterval(() => {
    note.value = from + playback.note();
  }, 20);
  await playback.finished;
  clearInterval(timer);
}
