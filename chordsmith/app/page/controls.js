// The controls: each input becomes a wish, and each shows the last thing that was wished of it.

import { find, make, offerButton, placeName, sentence } from "./dom.js";
import { canUndo, onChange, redo, state, status, undo, wish } from "./state.js";

/** @import { About, Entry, Options, Source, View } from "./types.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

const TYPED = ["text", "textarea", "number", "range"];

const undoButton = find("#undo", HTMLButtonElement);
const redoButton = find("#redo", HTMLButtonElement);
const exampleMenu = find("[data-opens=example]", HTMLSelectElement);
const tuneMenu = find("[data-opens=tune]", HTMLSelectElement);
const textBox = find("[name=text]", HTMLTextAreaElement);
const textHint = textBox.placeholder;

/** @type {WeakMap<Element, unknown>} what each list was last made from */
const shownIn = new WeakMap();
/** @type {Map<string, HTMLElement>} the message that is shown for each refused wish, by its name */
const messages = new Map();

/** @returns {Field[]} */
function fields() {
  return [.../** @type {NodeListOf<Field>} */ (document.querySelectorAll("body [name]"))];
}

/** @param {string} name @returns {unknown} */
function lastWished(name) {
  const unanswered = state.pending.findLast((each) => each.name === name);
  return unanswered?.value ?? state.refused[name]?.value ?? state.view.controls[name];
}

/** Boxes that share a name are one control, which lists those that are ticked. @param {Field} field */
function valueOf(field) {
  if (field.type !== "checkbox") return field.value;
  const ticked = fields().filter((each) => each.name === field.name && each.matches(":checked"));
  return ticked.map((each) => each.value).join(" ");
}

/** @param {Field} field @returns {void} */
function showValue(field) {
  const value = String(lastWished(field.name) ?? "");
  if (field instanceof HTMLInputElement && ["checkbox", "radio"].includes(field.type)) {
    field.checked = value.split(" ").includes(field.value);
    return;
  }
  // The answer may spell what was typed in another way, which must not disturb the typing.
  const isBeingTyped = TYPED.includes(field.type) && field === document.activeElement;
  if (isBeingTyped && (status.cause === field.name || field.validity.badInput)) return;
  if (field.value !== value) field.value = value;
}

/**
 * Makes a list's children anew only if what it shows has changed, so that the focus stays in it.
 * @param {Element} list @param {unknown} content @param {() => Node[]} children @returns {void}
 */
function showList(list, content, children) {
  if (shownIn.get(list) === content) return;
  shownIn.set(list, content);
  const focused = [...list.children].findIndex((child) => child === document.activeElement);
  list.replaceChildren(...list.querySelectorAll("[data-stays]"), ...children());
  const successor = list.children[focused];
  if (successor instanceof HTMLElement) successor.focus();
}

/** @param {HTMLSelectElement} menu @param {Options} options @returns {void} */
function showOptions(menu, options) {
  showList(menu, JSON.stringify(options), () => options.map(([value, label]) => new Option(label, value)));
}

/** @param {HTMLSelectElement} menu @param {Entry[]} entries @returns {void} */
function showTunes(menu, entries) {
  const options = () => entries.map(({ title }, index) => new Option(title || `Tune ${index + 1}`, `${index}`));
  showList(menu, entries, options);
  const unanswered = state.pending.findLast(({ name }) => name === menu.dataset.opens);
  const wanted = /** @type {Source} */ (unanswered?.value ?? state.work.source);
  const index = entries.findIndex(({ source }) => source.text === wanted.text && source.data === wanted.data);
  menu.value = index < 0 ? "" : `${index}`;
}

/** @param {View} view @returns {void} */
function showVersions({ versions }) {
  const chip = (/** @type {number} */ index) =>
    make("label", {}, make("input", { type: "radio", name: "version", value: `${index}` }), `${index + 1}`);
  const list = find("#version-list", HTMLElement);
  showList(list, versions, () => Array.from({ length: versions }, (_, index) => chip(index)));
}

/** @param {View} view @returns {void} */
function showPins({ pins }) {
  const chip = (/** @type {[string, string]} */ [place, symbol]) => {
    const pin = `${symbol} in ${placeName(place)}`;
    return make("button", { ariaLabel: `Unpin ${pin}`, onclick: () => wish("unpin", place) }, `${pin} ×`);
  };
  showList(find("#pin-list", HTMLElement), pins, () => pins.map(chip));
}

/** @param {View} view @returns {void} */
function showLists(view) {
  showOptions(find("#key", HTMLSelectElement), view.keys);
  showOptions(find("[name=part]", HTMLSelectElement), view.parts);
  showVersions(view);
  showPins(view);
  showList(find("#suggestions", HTMLElement), view.suggestions, () =>
    view.suggestions.map((offer) => offerButton(offer, () => wish("add", offer.value))),
  );
  showList(find("#analysis", HTMLElement), view.analysis, () =>
    view.analysis.map((line) => make("p", {}, sentence(line))),
  );
  const moved = view.chords.filter(({ move }) => move);
  showList(find("#moves", HTMLElement), view.chords, () =>
    moved.map(({ place, symbol, move }) => make("li", {}, make("b", {}, symbol), ` in ${placeName(place)}: ${move}`)),
  );
}

/** Shows the parts of the page that belong to the tool and suit the tune. @returns {void} */
function showWhatApplies() {
  const { view, book } = state;
  /** @type {Record<string, boolean>} */
  const has = {
    ...view.has,
    book: book.length > 0,
    parts: view.parts.length > 0,
    pins: view.pins.length > 0,
    versions: view.versions > 1,
  };
  const tool = String(lastWished("tool"));
  for (const element of document.querySelectorAll("[data-tools], [data-if], [data-unless]")) {
    if (!(element instanceof HTMLElement)) continue;
    const { tools = tool, if: needed, unless = "" } = element.dataset;
    element.hidden = !tools.split(" ").includes(tool) || has[needed ?? ""] === false || has[unless];
  }
}

/** Under its control, or over the score if that is out of sight. @param {string} name @param {HTMLElement} message */
function placeMessage(name, message) {
  const selector = `[name="${name}"], [data-wish="${name}"], [data-opens="${name}"]`;
  const cause = [...document.querySelectorAll(selector)].findLast((each) => each.checkVisibility());
  const place = cause?.closest(".row") ?? cause?.closest("aside label");
  const alerts = find("#alerts", HTMLElement);
  if (place && message.previousElementSibling !== place) place.after(message);
  if (!place && message.parentElement !== alerts) alerts.append(message);
}

/** A message that still holds is left alone, or a screen reader would say it at every key. */
function showMessages() {
  for (const field of fields()) field.ariaInvalid = state.refused[field.name]?.value === undefined ? null : "true";
  for (const [name, old] of messages) {
    if (name in state.refused && old.textContent === sentence(state.refused[name].message)) continue;
    old.remove();
    messages.delete(name);
  }
  for (const [name, { message }] of Object.entries(state.refused)) {
    const paragraph = messages.get(name) ?? make("p", { className: "refusal message", role: "alert" }, sentence(message));
    messages.set(name, paragraph);
    placeMessage(name, paragraph);
    if (name === status.cause && !state.pending.length) paragraph.scrollIntoView({ block: "nearest" });
  }
}

/** @param {About} about @returns {void} */
function show(about) {
  const { view } = state;
  showLists(view);
  showTunes(exampleMenu, about.examples);
  showTunes(tuneMenu, state.book);
  showWhatApplies();
  fields().forEach(showValue);
  find("[name=tempo]", HTMLInputElement).placeholder = view.tempo;
  textBox.placeholder = view.fileName ? `From ${view.fileName}. Type or paste here to replace it.` : textHint;
  undoButton.disabled = !canUndo();
  redoButton.disabled = !state.future.length;
  showMessages();
}

/** A text box has an undo of its own. @param {KeyboardEvent} event @returns {void} */
function onShortcut(event) {
  const isInText = event.target instanceof Element && event.target.matches("textarea, [type=text], [type=number]");
  if (isInText || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  if (event.shiftKey) redo();
  else undo();
}

/** @param {About} about @returns {void} */
export function setUpControls(about) {
  for (const [name, options] of Object.entries(about.options)) {
    const menu = find(`select[name=${name}], select#${name}`, HTMLSelectElement);
    menu.append(...options.map(([value, label]) => new Option(label, value)));
  }
  document.addEventListener("input", ({ target }) => {
    const field = fields().find((each) => each === target);
    if (field && !field.validity.badInput) wish(field.name, valueOf(field), TYPED.includes(field.type));
  });
  for (const button of document.querySelectorAll("[data-wish]")) {
    button.addEventListener("click", () => wish(button.getAttribute("data-wish") ?? ""));
  }
  // The tabs stay in view as the panel scrolls, and a tool's own controls are at its top.
  find(".tabs", HTMLElement).oninput = () => find("aside", HTMLElement).scrollTo(0, 0);
  find("#clear", HTMLButtonElement).onclick = () => wish("example", { text: "" });
  exampleMenu.oninput = () => wish("example", about.examples[Number(exampleMenu.value)].source);
  tuneMenu.oninput = () => wish("tune", state.book[Number(tuneMenu.value)].source);
  undoButton.onclick = undo;
  redoButton.onclick = redo;
  document.addEventListener("keydown", onShortcut);
  onChange(() => show(about));
}
