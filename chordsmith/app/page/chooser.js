// The alternatives to a chord, which open at its symbol, and pinning one of them.

import { closeWhenLeft, find, messageOf, offerButton, placeName, sentence } from "./dom.js";
import { question, settled, state, wish } from "./state.js";

/** @import { ShownChord } from "./types.js" */

const GAP = 8; // pixels between it and the symbol, or the window's edge

const chooser = find("#chooser", HTMLElement);
const offers = find("#offers", HTMLElement);
const message = find("#chooser .message", HTMLElement);
const typed = find("#other-chord", HTMLInputElement);
const startMenu = find("#other-start", HTMLSelectElement);
const pinButton = find("#pin", HTMLButtonElement);

/** @type {SVGGElement | undefined} the symbol at which it is open */
let anchor;

/** Under the symbol, or over it if there is more room, and always within the window. */
function position() {
  if (!anchor) return;
  const symbol = anchor.getBoundingClientRect();
  const { width, height } = chooser.getBoundingClientRect();
  const fitsBelow = symbol.bottom + height + 2 * GAP < innerHeight;
  const top = fitsBelow ? symbol.bottom + GAP : symbol.top - GAP - height;
  chooser.style.top = `${Math.max(top, GAP)}px`;
  chooser.style.left = `${Math.max(Math.min(symbol.left, innerWidth - width - GAP), GAP)}px`;
}

/** @returns {void} */
export function closeChooser() {
  chooser.togglePopover(false);
}

/**
 * @param {SVGGElement} symbol
 * @param {ShownChord} chord
 * @param {() => void} beforeChange is called if the musician changes anything
 */
export async function choose(symbol, chord, beforeChange) {
  const { place } = chord;
  /** It stays open until the score is drawn again, so that a refusal is read at the chord. */
  const change = async (/** @type {string} */ name, /** @type {unknown} */ value) => {
    beforeChange();
    wish(name, value);
    try {
      await settled();
      message.textContent = name in state.refused ? sentence(state.refused[name].message) : "";
    } catch (error) {
      message.textContent = messageOf(error);
    }
    position();
  };

  anchor = symbol;
  find("#chosen", HTMLElement).textContent = chord.symbol;
  find("#chosen-place", HTMLElement).textContent = [placeName(place), chord.move].filter(Boolean).join(" · ");
  pinButton.textContent = chord.isPinned ? "Unpin" : "Pin";
  pinButton.onclick = () => (chord.isPinned ? change("unpin", place) : change("pin", { place, typed: chord.symbol }));
  find("#chooser form", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    change("pin", { place: startMenu.value, typed: typed.value });
  };
  typed.value = "";
  startMenu.replaceChildren(new Option("in its place", place));
  message.textContent = "";
  offers.replaceChildren("Looking for other chords…");
  symbol.focus({ preventScroll: true }); // the focus comes back here when it closes
  chooser.togglePopover(true);
  position();
  pinButton.focus();

  try {
    const answer = await question("alternatives", { place });
    if (anchor !== symbol) return;
    const buttons = answer.offers.map((offer) => offerButton(offer, () => change("pin", { place, value: offer.value })));
    offers.replaceChildren(...(buttons.length ? buttons : ["No other chord is on offer here, but you can type one."]));
    startMenu.append(...answer.laterBeats.map((beat) => new Option(`from ${placeName(beat)}`, beat)));
  } catch (error) {
    if (anchor === symbol) offers.replaceChildren(messageOf(error));
  }
  position();
}

closeWhenLeft(chooser);
addEventListener("resize", position);
document.addEventListener("scroll", position, { capture: true });
