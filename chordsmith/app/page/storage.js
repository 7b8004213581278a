// Keeps the state in the browser between visits. Each tab has its own, and a new tab starts from
// the latest. A browser may refuse storage, as some do in another site's frame.

/** @import { State } from "./types.js" */
/** @typedef {{ tab: string, time: number, state: State }} Saved */

const STORE = "tabs";
const TAB_NAME = "chordsmith-tab";
const MOST_TABS = 10;

/** @type {{ database: IDBDatabase, tab: string } | undefined} */
let opened;

/** @template Result @param {IDBRequest<Result>} request @returns {Promise<Result>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The id is put down only while the page is away, so a duplicate of this tab gets its own. */
function tabId() {
  const tab = sessionStorage.getItem(TAB_NAME) ?? String(Math.random());
  const takeUp = () => sessionStorage.removeItem(TAB_NAME);
  takeUp();
  addEventListener("pageshow", takeUp);
  addEventListener("pagehide", () => sessionStorage.setItem(TAB_NAME, tab));
  return tab;
}

/** @returns {Promise<State | undefined>} */
async function openAndLoad() {
  const tab = tabId();
  const opening = indexedDB.open("chordsmith", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "tab" });
  const database = await resultOf(opening);
  opened = { database, tab };

  const store = database.transaction(STORE, "readwrite").objectStore(STORE);
  /** @type {Saved[]} */
  const all = await resultOf(store.getAll());
  all.sort((first, second) => second.time - first.time);
  for (const old of all.slice(MOST_TABS)) store.delete(old.tab);
  return (all.find((saved) => saved.tab === tab) ?? all[0])?.state;
}

/** @returns {Promise<State | undefined>} */
export function load() {
  return openAndLoad().catch(() => undefined);
}

/** @param {State} state @returns {Promise<boolean>} whether it is stored */
export function save(state) {
  return new Promise((resolve) => {
    if (!opened) throw new Error("there is no storage");
    const transaction = opened.database.transaction(STORE, "readwrite");
    transaction.oncomplete = () => resolve(true);
    transaction.onabort = () => resolve(false);
    transaction.objectStore(STORE).put({ tab: opened.tab, time: Date.now(), state });
    transaction.commit(); // at once, so that a reload does not cut it off
  }).catch(() => false);
}
