// Playing a melody in, to a click: on the screen, on the computer's keys or on a MIDI keyboard.
// It only notes when each key goes down and up; `recording.py` writes the notes down.

import { find, make } from "./dom.js";
import { pause } from "./player.js";
import { wish } from "./state.js";

/** @typedef {[startClick: number, endClick: number, pitch: number]} Press */
/** @typedef {{ start: number, clickMs: number, presses: Press[], timer: number }} Recording */

const KEY_CODES = "KeyA KeyW KeyS KeyE KeyD KeyF KeyT KeyG KeyY KeyH KeyU KeyJ KeyK KeyO KeyL KeyP Semicolon".split(" ");
const KEY_NAMES = "C C♯ D E♭ E F F♯ G A♭ A B♭ B C C♯ D E♭ E".split(" ");
const A4 = { pitch: 69, hertz: 440 };
const CLICK = { seconds: 0.04, firstHertz: 1760, otherHertz: 1175 };
const VOLUME = 0.2;
const RELEASE_SECONDS = 0.03;
const LOOK_AHEAD_SECONDS = 0.3;
const SCHEDULE_MS = 50;
const MIDI = { kindBits: 0xf0, noteOn: 0x90, noteOff: 0x80 };

const dialog = find("#playing-in", HTMLDialogElement);
const tempoBox = find("#click-tempo", HTMLInputElement);
const metreMenu = find("#click-metre", HTMLSelectElement);
const octaveMenu = find("#octave", HTMLSelectElement);
const recordButton = find("#record", HTMLButtonElement);
const counter = find("#counter", HTMLElement);
const keys = KEY_NAMES.map((name) => make("button", { type: "button", tabIndex: -1, className: name[1] ? "black" : "white" }, name));

/** @type {AudioContext} */
let context;
/** @type {Recording | undefined} */
let recording;
/** @type {Map<number, { time: number, release: () => void }>} the keys that are down, by pitch */
const held = new Map();

/** @param {number} hertz @param {number} start @returns {(end: number) => void} ends the tone */
function tone(hertz, start) {
  const oscillator = new OscillatorNode(context, { type: "triangle", frequency: hertz });
  const volume = new GainNode(context, { gain: VOLUME });
  oscillator.connect(volume).connect(context.destination);
  oscillator.start(start);
  return (end) => {
    volume.gain.setTargetAtTime(0, end, RELEASE_SECONDS / 3);
    oscillator.stop(end + RELEASE_SECONDS);
  };
}

/** @param {number} pitch @param {number} time as in an event's `timeStamp` @returns {void} */
function keyDown(pitch, time) {
  if (held.has(pitch) || !dialog.open) return;
  const end = tone(A4.hertz * 2 ** ((pitch - A4.pitch) / 12), context.currentTime);
  held.set(pitch, { time, release: () => end(context.currentTime) });
  keys[pitch - Number(octaveMenu.value)]?.classList.add("down");
}

/** @param {number} pitch @param {number} time @returns {void} */
function keyUp(pitch, time) {
  const down = held.get(pitch);
  if (!down) return;
  held.delete(pitch);
  down.release();
  keys[pitch - Number(octaveMenu.value)]?.classList.remove("down");
  if (!recording || time < recording.start) return;
  const { start, clickMs, presses } = recording;
  presses.push([(down.time - start) / clickMs, (time - start) / clickMs, pitch]);
}

/** @returns {void} */
function releaseAll() {
  for (const pitch of [...held.keys()]) keyUp(pitch, performance.now());
}

/** @returns {void} */
function startRecording() {
  if (!tempoBox.reportValidity()) return;
  const clickSeconds = 60 / tempoBox.valueAsNumber;
  const clicksInBar = Number(metreMenu.selectedOptions[0].dataset.clicks);
  const first = context.currentTime + LOOK_AHEAD_SECONDS;
  // A musician plays to the click as it is heard, which is a little after it is made.
  const start = performance.now() + 1000 * (LOOK_AHEAD_SECONDS + (context.outputLatency || 0));
  let scheduled = 0;

  const schedule = () => {
    for (; first + scheduled * clickSeconds < context.currentTime + LOOK_AHEAD_SECONDS; scheduled++) {
      const time = first + scheduled * clickSeconds;
      tone(scheduled % clicksInBar ? CLICK.otherHertz : CLICK.firstHertz, time)(time + CLICK.seconds);
    }
    const click = Math.max(Math.floor((performance.now() - start) / (1000 * clickSeconds)), 0);
    const bar = Math.floor(click / clicksInBar);
    counter.textContent = `${bar ? `Bar ${bar}` : "Count-in"}, beat ${(click % clicksInBar) + 1}`;
  };
  recording = { start, clickMs: 1000 * clickSeconds, presses: [], timer: setInterval(schedule, SCHEDULE_MS) };
  recordButton.textContent = "Stop and write it down";
  tempoBox.disabled = metreMenu.disabled = true;
}

/** Whatever was played is kept, however the dialog is closed. @returns {void} */
function stopRecording() {
  releaseAll();
  if (!recording) return;
  const { presses, timer } = recording;
  clearInterval(timer);
  recording = undefined;
  recordButton.textContent = "Record";
  tempoBox.disabled = metreMenu.disabled = false;
  counter.textContent = presses.length ? "" : "No note was played.";
  if (!presses.length) return;
  wish("played", { presses, metre: metreMenu.value, tempo: tempoBox.valueAsNumber });
  dialog.close();
}

/** @param {MIDIMessageEvent} event @returns {void} */
function onMidi({ data, timeStamp }) {
  const [kindAndChannel, pitch, velocity] = data ?? [];
  const kind = kindAndChannel & MIDI.kindBits;
  if (kind === MIDI.noteOn && velocity > 0) keyDown(pitch, timeStamp);
  else if (kind === MIDI.noteOn || kind === MIDI.noteOff) keyUp(pitch, timeStamp);
}

/** @returns {Promise<void>} */
async function connectMidi() {
  try {
    const access = await navigator.requestMIDIAccess();
    const listen = () => {
      const inputs = [...access.inputs.values()];
      for (const input of inputs) input.onmidimessage = onMidi;
      const names = inputs.map(({ name }) => name).join(", ");
      counter.textContent = names ? `Listening to ${names}.` : "No MIDI keyboard is plugged in yet.";
    };
    access.onstatechange = listen;
    listen();
  } catch {
    counter.textContent = "The browser allows no MIDI here. Try Chrome or Firefox, with this page in a tab of its own.";
  }
}

/** @param {KeyboardEvent} event @returns {void} */
function onKey(event) {
  const index = KEY_CODES.indexOf(event.code);
  if (!dialog.open || index < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const press = event.type === "keydown" ? keyDown : keyUp;
  press(Number(octaveMenu.value) + index, event.timeStamp);
}

/** @returns {void} */
export function setUpKeyboard() {
  keys.forEach((key, index) => {
    key.onpointerdown = ({ timeStamp }) => keyDown(Number(octaveMenu.value) + index, timeStamp);
    key.onpointerup = key.onpointerleave = ({ timeStamp }) => keyUp(Number(octaveMenu.value) + index, timeStamp);
  });
  find("#keys", HTMLElement).append(...keys);
  find("[data-opens=played]", HTMLButtonElement).onclick = () => {
    pause();
    context ??= new AudioContext();
    dialog.showModal();
  };
  recordButton.onclick = () => (recording ? stopRecording() : startRecording());
  find("#midi", HTMLButtonElement).onclick = connectMidi;
  find("#close-keyboard", HTMLButtonElement).onclick = () => dialog.close();
  dialog.onclose = stopRecording;
  octaveMenu.oninput = releaseAll;
  addEventListener("blur", releaseAll);
  document.addEventListener("keydown", onKey);
  document.addEventListener("keyup", onKey);
}
