// The one player. It asks for sound when that is wanted, and follow.js marks the bar that it plays.

import { bytesOf, find, messageOf } from "./dom.js";
import { dismiss, onChange, question, refuse, settled, state } from "./state.js";

/** @import { About, Cue } from "./types.js" */
/** @typedef {{ id: string, title: string, url: string, cues: Cue[] }} Sound */

const audio = find("audio", HTMLAudioElement);
const button = find("#play", HTMLButtonElement);

/** @type {About["openingSound"]} */
let opening;
/** @type {Sound | undefined} */
let loaded;
let turn = 0; // counts the presses of Play and Pause, since only the last one counts
let isWaiting = false;

/** @returns {void} */
function showButton() {
  const isOn = isWaiting || !audio.paused;
  button.textContent = isOn ? "Pause" : "Play";
  button.classList.toggle("on", isOn);
  button.ariaBusy = `${isWaiting}`;
}

/** The sound of what is on the screen. @returns {Promise<Sound>} */
async function soundOfView() {
  const { soundId: id, title } = state.view;
  if (id === opening.id) {
    const response = await fetch("opening.wav");
    return { id, title, url: URL.createObjectURL(await response.blob()), cues: opening.cues };
  }
  const { data, cues } = await question("sound");
  return { id, title, url: URL.createObjectURL(new Blob([bytesOf(data)], { type: "audio/wav" })), cues };
}

/** A new sound of the same tune goes on from the bar that was playing. @param {Sound} sound */
function load(sound) {
  const playing = loaded?.cues.findLastIndex(([seconds]) => seconds <= audio.currentTime) ?? -1;
  const goesOn = loaded?.title === sound.title && !audio.ended;
  if (loaded) URL.revokeObjectURL(loaded.url);
  loaded = sound;
  document.body.dataset.cues = JSON.stringify(sound.cues);
  audio.src = sound.url;
  if (goesOn && sound.cues[playing]) audio.currentTime = sound.cues[playing][0];
}

/** @param {number} [bar] the index of the written bar to play from @returns {Promise<void>} */
async function play(bar) {
  const own = ++turn;
  isWaiting = true;
  showButton();
  if (!loaded) audio.load(); // Safari plays later only if the element was touched during the tap
  try {
    await settled();
    while (own === turn && loaded?.id !== state.view.soundId) {
      const sound = await soundOfView();
      await settled();
      if (own === turn && sound.id === state.view.soundId) load(sound);
      else URL.revokeObjectURL(sound.url);
    }
    if (own !== turn) return;
    const cue = loaded?.cues.find(([, writtenBar]) => writtenBar === bar);
    if (cue) audio.currentTime = cue[0];
    await audio.play();
    dismiss("play");
  } catch (error) {
    if (own !== turn) return;
    audio.pause();
    refuse({ name: "play" }, messageOf(error));
  }
  if (own !== turn) return;
  isWaiting = false;
  showButton();
  followTheTune(); // it may have changed while the sound was starting
}

/** @returns {void} */
export function pause() {
  turn++;
  isWaiting = false;
  audio.pause();
  showButton();
}

/** While it plays, a change of the tune is heard at once, and another tune stops it. */
function followTheTune() {
  if (!loaded || isWaiting || loaded.id === state.view.soundId) return;
  if (!audio.paused && loaded.title === state.view.title) {
    play();
    return;
  }
  pause();
  URL.revokeObjectURL(loaded.url);
  loaded = undefined;
  document.body.dataset.cues = "[]";
  audio.removeAttribute("src");
  audio.load();
}

/** @param {About} about @returns {void} */
export function setUpPlayer(about) {
  opening = about.openingSound;
  button.onclick = () => (isWaiting || !audio.paused ? pause() : play());
  find("#rewind", HTMLButtonElement).onclick = () => (audio.currentTime = 0);
  document.addEventListener("playfrom", (event) => {
    event.preventDefault();
    if (event instanceof CustomEvent) play(event.detail);
  });
  for (const name of ["play", "pause", "ended"]) audio.addEventListener(name, showButton);
  onChange(followTheTune);
}
