// Finding and making elements. Text is always set as text.

/**
 * @template {Element} Kind
 * @param {string} selector @param {new () => Kind} kind @returns {Kind}
 */
export function find(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} text @returns {string} */
export function sentence(text) {
  const stop = /[.?!]$/.test(text) ? "" : ".";
  const startsWithFileName = /^\S+\.\w+:/.test(text);
  return (startsWithFileName ? text : text.charAt(0).toUpperCase() + text.slice(1)) + stop;
}

/** "5:3" is "bar 5, beat 3", and "5:1" is "bar 5". @param {string} place @returns {string} */
export function placeName(place) {
  const [bar, beat] = place.split(":");
  return beat === "1" ? `bar ${bar}` : `bar ${bar}, beat ${beat}`;
}

/** @param {unknown} error @returns {string} */
export function messageOf(error) {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** @param {import("./types.js").Offer} offer @param {() => void} choose @returns {HTMLElement} */
export function offerButton({ symbol, about }, choose) {
  const parts = [make("b", {}, symbol), make("small", {}, about)];
  return make("button", { type: "button", className: "offer", onclick: choose }, ...parts);
}

/** A popover closes when the focus goes to something outside it. @param {HTMLElement} popover */
export function closeWhenLeft(popover) {
  document.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof Element) || popover.contains(target)) return;
    const isItsButton = target.getAttribute("popovertarget") === popover.id;
    if (!isItsButton) popover.togglePopover(false);
  });
}

/** @param {string} base64 @returns {Uint8Array<ArrayBuffer>} */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** @param {Blob} blob @returns {Promise<string>} */
export function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
