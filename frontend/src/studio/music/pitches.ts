const SHARPS = "C C♯ D D♯ E F F♯ G G♯ A A♯ B".split(" ");
const FLATS = "C D♭ D E♭ E F G♭ G A♭ A B♭ B".split(" ");
export const PITCH_CLASSES = "C C♯ D E♭ E F F♯ G A♭ A B♭ B".split(" ");

/** Modes in the order of the circle of fifths: each has one flat more than the last. */
export const MODES = ["lydian", "major", "mixolydian", "dorian", "minor", "phrygian", "locrian"];

/** The sharps in a key such as "Bb minor", negative for flats. */
function signature(key: string): number {
  const [tonic = "C", mode = "major"] = key.split(" ");
  const accidental = { "#": 7, b: -7 }[tonic.charAt(1)] ?? 0;
  return "FCGDAEB".indexOf(tonic.charAt(0)) + accidental - MODES.indexOf(mode);
}

/** "F♯4" for MIDI 66, or "G♭4" in a key of several flats. */
export function pitchName(pitch: number, key?: string | null): string {
  const sharps = key ? signature(key) : 0;
  const names = sharps > 1 ? SHARPS : sharps < -1 ? FLATS : PITCH_CLASSES;
  return `${names[pitch % 12]}${Math.floor(pitch / 12) - 1}`;
}

export const isBlackKey = (pitch: number) => PITCH_CLASSES[pitch % 12]?.length === 2;

/** "B♭ minor" for "Bb minor". */
export const keyName = (key: string) => key.replace(/^(.)b/, "$1♭").replace("#", "♯");
