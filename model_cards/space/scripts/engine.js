// The page's engine on the Space: chordsmith's Python runs in a web worker, in this browser.

/** @typedef {(text: string, share: number | null) => void} Listener */
/**
 * A request that is out.
 * @typedef {object} Waiter
 * @property {string} request
 * @property {(answer: object) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {boolean} hasSeenCrash
 */
/**
 * What the worker says: how loading goes, a request's outcome, or that it cannot go on.
 * @typedef {{kind: "progress", text: string, share: number | null}
 *   | {kind: "answer", id: number, answer: string}
 *   | {kind: "failure", id: number, message: string}
 *   | {kind: "crash", cause: string}
 *   | {kind: "unsupported"}} Message
 */

const UNSUPPORTED =
  "This browser cannot run chordsmith's models, which need WebAssembly. " +
  "Use a recent Chrome, Edge, Firefox or Safari, with WebAssembly turned on.";
const NOT_STARTED = "Could not start chordsmith. Check your connection and try again.";
const NEEDED = ["WebAssembly", "Worker", "DecompressionStream", "BigInt64Array"];

/** @type {Listener[]} */
const listeners = [];
/** @type {Map<number, Waiter>} the requests that are out, by their ids */
const waiting = new Map();
/** @type {Worker | null} */
let worker = null;
let lastId = 0;
let isSupported = NEEDED.every((name) => Reflect.get(globalThis, name));

/** @type {Listener} */
function tell(text, share) {
  for (const listener of listeners) listener(text, share);
}

/** Ends the worker, and gives the requests that were out. The next request starts a new worker. */
function stop() {
  worker?.terminate();
  worker = null;
  tell(isSupported ? "" : UNSUPPORTED, null);
  const waiters = [...waiting.values()];
  waiting.clear();
  return waiters;
}

/** @param {string} message */
function giveUp(message) {
  for (const waiter of stop()) waiter.reject(new Error(message));
}

/**
 * A new worker gets each request once more. One that meets a second crash is refused.
 * @param {string} cause
 */
function restart(cause) {
  const error = `this browser could not finish that, and may be short of memory (${cause})`;
  for (const waiter of stop()) {
    if (waiter.hasSeenCrash) waiter.resolve({ error });
    else send({ ...waiter, hasSeenCrash: true });
  }
}

/** @param {Waiter} waiter */
function send(waiter) {
  start();
  if (!worker) throw new Error(UNSUPPORTED);
  lastId += 1;
  waiting.set(lastId, waiter);
  worker.postMessage({ id: lastId, request: waiter.request });
}

/** @param {Message} message */
function receive(message) {
  if (message.kind === "progress") {
    tell(message.text, message.share);
  } else if (message.kind === "crash") {
    restart(message.cause);
  } else if (message.kind === "unsupported") {
    isSupported = false;
    giveUp(UNSUPPORTED);
  } else {
    const waiter = waiting.get(message.id);
    waiting.delete(message.id);
    if (message.kind === "answer") waiter?.resolve(JSON.parse(message.answer));
    else waiter?.reject(new Error(message.message));
  }
}

/** Keeps the page's own files for a visit without a network, where the browser allows it. */
async function keepPage() {
  try {
    await navigator.serviceWorker.register(new URL("offline.js", import.meta.url));
  } catch {
    // A frame in another site may be refused storage, and then all is fetched on each visit.
  }
}

/** Begins to load what nearly every request needs. */
export function start() {
  if (!isSupported) {
    tell(UNSUPPORTED, null);
  } else if (!worker) {
    worker = new Worker(new URL("engine/worker.js", import.meta.url), { type: "module" });
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = () => giveUp(NOT_STARTED);
    keepPage();
  }
}

/**
 * The answer of `chordsmith.app.answering.answer`.
 * It is rejected, with a message that is fit to show, if the engine cannot be loaded or run.
 * @param {object} request
 * @returns {Promise<object>}
 */
export function ask(request) {
  return new Promise((resolve, reject) => {
    send({ request: JSON.stringify(request), resolve, reject, hasSeenCrash: false });
  });
}

/**
 * The listener is told what is loading, or "" once nothing is, and which share of it has come.
 * @param {Listener} listener
 */
export function onProgress(listener) {
  listeners.push(listener);
}
