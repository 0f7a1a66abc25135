export { INSTRUMENTS, type Instrument } from "./instruments";
export type { Manner, Playback } from "./player";
export { DEFAULT_TEMPO_BPM, play, preload, render, unlock } from "./player";
export type { Note } from "./timeline";
export { wav } from "./wav";
