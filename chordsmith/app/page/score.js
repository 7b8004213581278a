// The score with its heading, notes and comparison of versions. Its chord symbols are buttons.

import { choose, closeChooser } from "./chooser.js";
import { find, make, messageOf, placeName, sentence } from "./dom.js";
import { onChange, refuse, settled, state, status } from "./state.js";

/** @import { ShownChord, View } from "./types.js" */

const SVG = "http://www.w3.org/2000/svg";
// The box behind a symbol, in the drawing's units; a staff is 720 high.
const BOX = { padding: 90, aboveBaseline: 400, height: 540 };

const music = find("#music", HTMLElement);

/** @type {View | undefined} */
let drawn;
/** @type {string | undefined} the place of the chord that gets the focus after the next drawing */
let placeToFocus;

/** @returns {SVGGElement[]} */
function symbols() {
  return [.../** @type {NodeListOf<SVGGElement>} */ (music.querySelectorAll(".harm"))];
}

/** @returns {SVGGElement[]} */
function bars() {
  return [.../** @type {NodeListOf<SVGGElement>} */ (music.querySelectorAll(".measure"))];
}

/** @param {SVGGElement} symbol @param {ShownChord} chord @param {DOMRect} box @returns {void} */
function mark(symbol, chord, box) {
  const backing = document.createElementNS(SVG, "rect");
  const baseline = Number(symbol.querySelector("text")?.getAttribute("y"));
  backing.setAttribute("x", `${box.x - BOX.padding}`);
  backing.setAttribute("y", `${baseline - BOX.aboveBaseline}`);
  backing.setAttribute("width", `${box.width + 2 * BOX.padding}`);
  backing.setAttribute("height", `${BOX.height}`);
  backing.setAttribute("rx", `${BOX.padding}`);
  symbol.prepend(backing);
  symbol.classList.toggle("pinned", chord.isPinned);
  symbol.classList.toggle("moved", Boolean(chord.move));
  symbol.style.setProperty("--heat", `${chord.heat}`);
  if (!chord.place) return;
  symbol.role = "button";
  symbol.tabIndex = -1;
  symbol.dataset.place = chord.place;
  symbol.ariaLabel = [chord.symbol, `in ${placeName(chord.place)}`, chord.move, chord.isPinned ? "pinned" : ""].join(" ");
}

/** @param {string | undefined} place @returns {SVGGElement | undefined} */
function symbolAt(place) {
  return symbols().find((symbol) => place && symbol.dataset.place === place);
}

/** @param {View} view @returns {void} */
function drawComparison({ comparison, versions }) {
  const numbers = Array.from({ length: versions }, (_, index) => make("th", {}, `${index + 1}`));
  const rows = comparison.map(([bar, ...chords]) => {
    const cells = chords.map((text) => make("td", { className: text === chords[0] ? "" : "differs" }, text));
    return make("tr", {}, make("th", {}, bar), ...cells);
  });
  find("#comparison", HTMLElement).replaceChildren(make("tr", {}, make("th", {}, "Bar"), ...numbers), ...rows);
}

/** They are said aloud, so they are left alone while they stay the same. @param {View} view */
function drawNotes({ notes }) {
  if (JSON.stringify(notes) === JSON.stringify(drawn?.notes)) return;
  find("#notes", HTMLElement).replaceChildren(...notes.map((note) => make("li", {}, sentence(note))));
}

/** The focus stays on the same chord, or else in the same bar. @param {View} view @returns {void} */
function drawMusic(view) {
  const focusedBar = bars().findIndex((bar) => bar.contains(document.activeElement));
  const focusedPlace = placeToFocus ?? symbolOf(document.activeElement)?.dataset.place;
  placeToFocus = undefined;

  music.innerHTML = view.score;
  const all = symbols().slice(0, view.chords.length);
  const boxes = all.map((symbol) => symbol.getBBox()); // all before any change, so that it is laid out once
  all.forEach((symbol, index) => mark(symbol, view.chords[index], boxes[index]));
  if (status.cause === "add") all.at(-1)?.scrollIntoView({ block: "nearest" });
  (symbolAt(focusedPlace) ?? bars()[focusedBar])?.focus({ preventScroll: true });
}

/** @returns {void} */
function draw() {
  const { view } = state;
  if (view === drawn) return;
  closeChooser();
  if (view.title !== drawn?.title) find("main", HTMLElement).scrollTop = 0;
  document.title = view.title ? `${view.title} · chordsmith` : "chordsmith";
  find("#title", HTMLElement).textContent = view.title;
  find("#facts", HTMLElement).textContent = view.facts;
  find("#composer", HTMLElement).textContent = view.composer;
  drawNotes(view);
  drawComparison(view);
  drawMusic(view);
  drawn = view;
}

/** The score may be drawn again first, for wishes that are on their way. @param {string} place */
async function openChooser(place) {
  try {
    await settled();
  } catch (error) {
    return refuse({ name: "pin" }, messageOf(error));
  }
  const symbol = symbolAt(place);
  const chord = state.view.chords.find((each) => each.place === place);
  if (symbol && chord) choose(symbol, chord, () => (placeToFocus = place));
}

/** @param {EventTarget | null} target @returns {SVGGElement | undefined} */
function symbolOf(target) {
  return symbols().find((symbol) => target instanceof Node && symbol.contains(target));
}

/** From a bar, the up arrow leads to its chords; from a chord, the down arrow leads back. @param {KeyboardEvent} event */
function onKey(event) {
  const symbol = symbolOf(event.target);
  const bar = event.target instanceof Element ? event.target.closest(".measure") : null;
  if (!(bar instanceof SVGElement) || event.altKey || event.ctrlKey || event.metaKey) return;
  const all = symbols();
  const index = symbol ? all.indexOf(symbol) : -1;
  if (!symbol && event.key === "ArrowUp") all.find((each) => bar.contains(each))?.focus();
  else if (symbol && event.key === "ArrowDown") bar.focus();
  else if (symbol && event.key === "ArrowLeft") all[index - 1]?.focus();
  else if (symbol && event.key === "ArrowRight") all[index + 1]?.focus();
  else if (symbol && ["Enter", " "].includes(event.key)) openChooser(symbol.dataset.place ?? "");
  else return;
  event.preventDefault();
  event.stopPropagation(); // or follow.js would take it for a key pressed on the bar
}

/** @returns {void} */
export function setUpScore() {
  music.addEventListener("click", (event) => {
    const place = symbolOf(event.target)?.dataset.place;
    if (!place) return;
    event.stopPropagation(); // or follow.js would play from its bar
    openChooser(place);
  });
  music.addEventListener("keydown", onKey);
  onChange(draw);
}
