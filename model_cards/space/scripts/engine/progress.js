// Telling the page what is loading.

/** @typedef {import("./downloads.js").Part} Part */

const MEGABYTE = 1e6;

/** @type {Map<Part, number>} how many bytes have come of each part since all was last loaded */
const received = new Map();
/** @type {Set<Part>} those that are not yet ready for use */
const unready = new Set();
let lastReport = "";

/** @param {Iterable<number>} numbers */
function sum(numbers) {
  return [...numbers].reduce((total, number) => total + number, 0);
}

/** @returns {{text: string, share: number | null}} */
function state() {
  const coming = [...unready].find((part) => received.get(part) !== part.bytes);
  if (coming) {
    const total = sum([...received.keys()].map((part) => part.bytes));
    const percent = Math.floor((100 * sum(received.values())) / total);
    const size = Math.ceil(total / MEGABYTE);
    return { text: `Loading ${coming.label} (${size} MB in all)`, share: percent / 100 };
  }
  const [starting] = unready;
  return { text: starting ? `Starting ${starting.label}` : "", share: null };
}

function report() {
  const message = { kind: "progress", ...state() };
  if (JSON.stringify(message) !== lastReport) postMessage(message);
  lastReport = JSON.stringify(message);
}

/**
 * @param {Part} part
 * @param {number} bytes how many of its bytes have come
 */
export function loading(part, bytes) {
  unready.add(part);
  received.set(part, bytes);
  report();
}

/**
 * The part is ready, or has failed.
 * @param {Part} part
 */
export function finished(part) {
  unready.delete(part);
  if (unready.size === 0) received.clear();
  report();
}
