// Two short signals, made by the browser so that there is nothing to download.

import { isOn } from "./options.js";

const NOTES_HZ = { turn: [660, 880], tick: [990] };
const NOTE_SECONDS = 0.12;

/** @type {AudioContext | undefined} */
let audio;

/** Plays a signal, if the player has turned sound on. */
export function play(/** @type {keyof typeof NOTES_HZ} */ signal) {
  if (!isOn("sound")) return;
  audio ??= new AudioContext();
  audio.resume();
  for (const [index, frequency] of NOTES_HZ[signal].entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + NOTE_SECONDS);
  }
}
