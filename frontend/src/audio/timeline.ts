/** A note as the API gives it: MIDI pitch, and times in quarter notes. */
export interface Note {
  pitch: number;
  onset: number;
  duration: number;
  fermata?: boolean;
}

/** A note as it is played, with times in seconds. */
export interface Sound {
  pitch: number;
  start: number;
  end: number;
}

/** The share of its length that a fermata adds to a note. */
const FERMATA_HOLD = 0.5;

/** When each note sounds. The silence before a pickup is skipped. */
export function timeline(notes: readonly Note[], tempoBpm: number): Sound[] {
  const seconds = 60 / tempoBpm;
  let shift = -(notes[0]?.onset ?? 0);
  return notes.map(({ pitch, onset, duration, fermata }) => {
    const start = (onset + shift) * seconds;
    if (fermata) shift += duration * FERMATA_HOLD;
    return { pitch, start, end: (onset + duration + shift) * seconds };
  });
}
