// @ts-check
// Colours and follows the bar that is playing, and plays from a bar that is clicked or chosen by key.
// The app uses it too. It listens on the document, since the app replaces its score while it is open.
(() => {
  /** @typedef {[seconds: number, writtenBar: number]} Cue */

  const LOOK_AHEAD_SECONDS = 0.1;
  const HANDS_OFF_MS = 4000; // how long the page stays put after the reader scrolls or types

  let handsOffUntil = 0;

  /** @param {HTMLElement} sheet @returns {Cue[]} */
  function cuesOf(sheet) {
    return JSON.parse(sheet.dataset.cues ?? "[]");
  }

  /** @param {Element} score @returns {SVGElement[]} */
  function barsOf(score) {
    return [.../** @type {NodeListOf<SVGElement>} */ (score.querySelectorAll(".measure"))];
  }

  /** @param {Element} element @returns {boolean} */
  function isOnScreen(element) {
    const box = element.getBoundingClientRect();
    return box.height > 0 && box.bottom > 0 && box.top < innerHeight;
  }

  /** @param {Element} line @param {ScrollBehavior} behavior @returns {void} */
  function centre(line, behavior) {
    line.scrollIntoView({ block: "center", behavior });
  }

  /**
   * Whether a line is in view and clear of the player above it, and the next can be read too.
   * @param {Element} line @param {HTMLAudioElement} audio @returns {boolean}
   */
  function isReadable(line, audio) {
    const belowPlayer = { top: Math.max(0, audio.getBoundingClientRect().bottom), bottom: innerHeight };
    const { top, bottom } = line.closest("[data-scrolls]")?.getBoundingClientRect() ?? belowPlayer;
    const next = line.nextElementSibling ?? line;
    return line.getBoundingClientRect().top >= top && next.getBoundingClientRect().bottom <= bottom;
  }

  /** @param {Element} score @param {Element} bar @param {HTMLAudioElement} audio @returns {void} */
  function follow(score, bar, audio) {
    const line = bar.closest(".score > svg");
    if (!line || performance.now() < handsOffUntil) return;
    if (!isOnScreen(score) || isReadable(line, audio)) return;
    centre(line, matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth");
  }

  /** @param {Event} event @returns {void} */
  function showPlayingBar({ target: audio }) {
    if (!(audio instanceof HTMLAudioElement)) return;
    const sheet = audio.closest("[data-cues]");
    if (!(sheet instanceof HTMLElement)) return;
    const now = audio.currentTime + LOOK_AHEAD_SECONDS;
    const cue = audio.ended ? undefined : cuesOf(sheet).findLast(([seconds]) => seconds <= now);
    for (const score of sheet.querySelectorAll(".score")) {
      const before = score.querySelector(".playing");
      const bar = cue && barsOf(score)[cue[1]];
      if (bar === before) continue;
      before?.classList.remove("playing");
      if (!bar) continue;
      bar.classList.add("playing");
      follow(score, bar, audio);
    }
  }

  /** @typedef {{ sheet: HTMLElement, audio: HTMLAudioElement, bars: SVGElement[], index: number }} Place */

  /** The bar in which an event happened. @param {Event} event @returns {Place | undefined} */
  function placeOf({ target }) {
    if (!(target instanceof Element)) return;
    const sheet = target.closest("[data-cues]");
    const score = target.closest(".score");
    const bar = target.closest(".measure");
    const audio = sheet?.querySelector("audio");
    if (!(sheet instanceof HTMLElement && bar instanceof SVGElement && score && audio)) return;
    const bars = barsOf(score);
    return { sheet, audio, bars, index: bars.indexOf(bar) };
  }

  /** The app cancels the event, and plays once it has the sound. @param {Place} place @returns {void} */
  function playFrom({ sheet, audio, index }) {
    handsOffUntil = 0;
    if (!document.dispatchEvent(new CustomEvent("playfrom", { detail: index, cancelable: true }))) return;
    const cue = cuesOf(sheet).find(([, writtenBar]) => writtenBar === index);
    if (!cue) return; // the form never leads to this bar
    audio.currentTime = cue[0];
    audio.play();
  }

  /** @param {MouseEvent} event @returns {void} */
  function onClick(event) {
    const place = placeOf(event);
    if (place) playFrom(place);
  }

  /** Gives a bar the focus and the score's one Tab stop. @param {Place} place @param {number} index @returns {void} */
  function moveTo({ bars, audio }, index) {
    const bar = bars[index];
    const line = bar?.closest(".score > svg");
    if (!bar || !line) return;
    for (const other of bars) other.tabIndex = other === bar ? 0 : -1;
    bar.focus({ preventScroll: true });
    if (!isReadable(line, audio)) centre(line, "instant");
    keepHandsOff();
  }

  /** @param {KeyboardEvent} event @returns {void} */
  function onKey(event) {
    const place = placeOf(event);
    if (!place || event.altKey || event.ctrlKey || event.metaKey) return;
    switch (event.key) {
      case "Enter":
        playFrom(place);
        break;
      case " ":
        if (place.audio.paused) playFrom(place);
        else place.audio.pause();
        break;
      case "ArrowLeft":
        moveTo(place, place.index - 1);
        break;
      case "ArrowRight":
        moveTo(place, place.index + 1);
        break;
      case "Home":
        moveTo(place, 0);
        break;
      case "End":
        moveTo(place, place.bars.length - 1);
        break;
      default:
        return;
    }
    event.preventDefault();
  }

  /** @returns {void} */
  function keepHandsOff() {
    handsOffUntil = performance.now() + HANDS_OFF_MS;
  }

  // An audio element's events do not bubble.
  document.addEventListener("timeupdate", showPlayingBar, { capture: true });
  document.addEventListener("emptied", showPlayingBar, { capture: true });
  document.addEventListener("seeking", showPlayingBar, { capture: true });
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  document.addEventListener("wheel", keepHandsOff, { passive: true });
  document.addEventListener("touchmove", keepHandsOff, { passive: true });
  document.addEventListener("input", keepHandsOff);
})();
