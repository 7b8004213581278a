// Starts the page: from the stored work, or else from the ready-made example.

import { setUpControls } from "./controls.js";
import { find, messageOf } from "./dom.js";
import { onProgress, start } from "./engine.js";
import { followLink, setUpFiles } from "./files.js";
import { setUpKeyboard } from "./keyboard.js";
import { setUpPlayer } from "./player.js";
import { setUpScore } from "./score.js";
import { begin, narrow, onChange, state, status, wish } from "./state.js";
import { load } from "./storage.js";

/** @import { About, State, View, Work } from "./types.js" */

const NOT_STORED = "This browser does not let the page keep your work. Download it or copy a link before you leave.";

/** @param {string} name @returns {Promise<any>} */
async function fetched(name) {
  const response = await fetch(name);
  return response.json();
}

/** Stored work is drawn again if its drawing is from another edition. @param {About} about @returns {Promise<State>} */
async function firstState({ edition }) {
  const stored = await load();
  if (stored?.edition === edition) return stored;
  /** @type {{ work: Work, view: View }} */
  const { work, view } = await fetched(narrow.matches ? "opening-narrow.json" : "opening-wide.json");
  if (stored) return { ...stored, view, edition, pending: [{ name: "draw" }, ...stored.pending] };
  return { work, view, edition, refused: {}, pending: [], past: [], future: [], book: [] };
}

/** @returns {void} */
function showStatus() {
  document.body.ariaBusy = `${state.pending.length > 0}`;
  find("#trouble", HTMLElement).textContent = status.trouble || (status.isStored ? "" : NOT_STORED);
}

/** @param {string} text @param {number | null} share @returns {void} */
function showProgress(text, share) {
  const bar = find("#loading progress", HTMLProgressElement);
  find("#loading", HTMLElement).hidden = !text;
  find("#loading span", HTMLElement).textContent = text;
  bar.hidden = share === null;
  bar.value = share ?? 0;
}

/** @returns {void} */
function fitTheWidth() {
  if (state.view.isNarrow !== narrow.matches) wish("draw");
}

/** @returns {Promise<void>} */
async function main() {
  /** @type {About} */
  const about = await fetched("about.json");
  const first = await firstState(about);
  setUpControls(about);
  setUpScore();
  setUpPlayer(about);
  setUpFiles(about);
  setUpKeyboard();
  onChange(showStatus);
  onProgress(showProgress);
  narrow.addEventListener("change", fitTheWidth);

  document.body.classList.remove("starting");
  begin(first);
  fitTheWidth();
  await followLink();
  start();
}

// Browsers that lack these also lack much else that the page uses.
if ("togglePopover" in document.body && "checkVisibility" in document.body) {
  main().catch((error) => {
    document.body.classList.add("starting");
    find("#starting", HTMLElement).textContent = `chordsmith could not start. ${messageOf(error)}`;
  });
}
