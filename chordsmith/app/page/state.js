// The one state, with its queue of wishes and its undo.
// Wishes are sent one at a time and in order, each with the work that the last one left.

import { messageOf } from "./dom.js";
import { ask } from "./engine.js";
import { save } from "./storage.js";

/** @import { Answers, Refusal, State, Step, Wish } from "./types.js" */

const TYPING_PAUSE_MS = 250;
const ONE_STEP_MS = 1500; // changes of one control with shorter pauses are undone together
const RETRY_MS = 3000;
const MOST_STEPS = 100;
const NOT_UNDONE = ["draw", "tool"];
const EACH_COUNTS = ["add", "pin", "unpin", "another", "generate", "finish"];

export const narrow = matchMedia("(max-width: 640px)");

/** @type {State} */
export let state;
/** What is not stored. `cause` is the name of the last wish that was answered. */
export const status = { cause: "", trouble: "", isStored: true };

/** @type {(() => void)[]} */
const listeners = [];
/** @type {Promise<void> | undefined} */
let sending;
/** @type {Wish | undefined} */
let sent;
let timer = 0;
let lastStepTime = 0;

/** @param {() => void} listener @returns {void} */
export function onChange(listener) {
  listeners.push(listener);
}

/** @returns {void} */
function tell() {
  for (const listener of listeners) listener();
}

/** @returns {Promise<void>} */
async function changed() {
  tell();
  const isStored = await save(state);
  if (isStored === status.isStored) return;
  status.isStored = isStored;
  tell();
}

/** @returns {Step} */
function currentStep() {
  return { work: state.work, refused: state.refused, book: state.book };
}

/** @param {string} name of the wish that is about to change the state @returns {void} */
function remember(name) {
  const now = performance.now();
  const isControl = name in state.view.controls;
  const goesOn = isControl && name === status.cause && now - lastStepTime < ONE_STEP_MS;
  lastStepTime = now;
  if (goesOn || NOT_UNDONE.includes(name)) return;
  state.past = [...state.past, currentStep()].slice(-MOST_STEPS);
  state.future = [];
}

/** The refused wishes whose text still stands in a control. @param {string} except */
function draftsBut(except) {
  const entries = Object.entries(state.refused);
  return Object.fromEntries(entries.filter(([name, { value }]) => name !== except && value !== undefined));
}

/** Says beside its control why a wish cannot be granted. @param {Wish} wish @param {string} message */
export function refuse({ name, value, isTyped }, message) {
  if (isTyped) remember(name);
  state.refused = { ...draftsBut(name), [name]: { value: isTyped ? value : undefined, message } };
  status.cause = name;
  changed();
}

/** Takes back the message of a refusal that no longer holds. @param {string} name @returns {void} */
export function dismiss(name) {
  if (!(name in state.refused)) return;
  state.refused = draftsBut(name);
  changed();
}

/** Takes an answer into the state. A new source ends all drafts. @param {Wish} wish @param {Answers["wish"]} answer @returns {void} */
function grant({ name }, { changes, view, book }) {
  const replacesDraft = state.refused[name]?.value !== undefined;
  if (Object.keys(changes).length || replacesDraft) remember(name);
  state.work = { ...state.work, ...changes };
  state.view = view;
  if (name !== "draw") state.refused = changes.source ? {} : draftsBut(name);
  if (book.length || name === "open") state.book = book;
  status.cause = name;
  changed();
}

/**
 * @template {keyof Answers} Kind
 * @param {Kind} kind @param {object} details @returns {Promise<Answers[Kind] | Refusal>}
 */
function askAboutWork(kind, details) {
  const answer = ask({ ask: kind, work: state.work, ...details });
  return /** @type {Promise<Answers[Kind] | Refusal>} */ (answer);
}

/** @returns {Promise<void>} */
async function sendAll() {
  while ((sent = state.pending[0])) {
    const { name, value } = sent;
    const answer = await askAboutWork("wish", { wish: { name, value }, isNarrow: narrow.matches });
    status.trouble = "";
    if (state.pending[0] !== sent) continue; // it was undone meanwhile
    state.pending = state.pending.slice(1);
    if ("error" in answer) refuse(sent, answer.error);
    else grant(sent, answer);
  }
}

/** If the engine cannot be reached, the wishes wait and are sent again. @returns {Promise<void>} */
function send() {
  clearTimeout(timer);
  sending ??= sendAll()
    .catch((error) => {
      sent = undefined;
      status.trouble = messageOf(error);
      timer = setTimeout(send, RETRY_MS);
      tell();
    })
    .finally(() => (sending = undefined));
  return sending;
}

/**
 * @param {string} name
 * @param {unknown} [value]
 * @param {boolean} [isTyped] if so, it waits a moment for more of the same
 */
export function wish(name, value, isTyped = false) {
  const last = state.pending.at(-1);
  const replacesLast = last?.name === name && last !== sent && !EACH_COUNTS.includes(name);
  const before = replacesLast ? state.pending.slice(0, -1) : state.pending;
  state.pending = [...before, { name, value, isTyped }];
  changed();
  clearTimeout(timer);
  timer = setTimeout(send, isTyped ? TYPING_PAUSE_MS : 0);
}

/** Waits until every wish has been answered and drawn. @returns {Promise<void>} */
export async function settled() {
  while (state.pending.length) {
    await send();
    if (status.trouble) throw new Error(status.trouble);
  }
}

/**
 * A question about the tune as it is once every wish has been answered. A refusal is thrown.
 * @template {Exclude<keyof Answers, "wish">} Kind
 * @param {Kind} kind @param {object} [details] @returns {Promise<Answers[Kind]>}
 */
export async function question(kind, details = {}) {
  await settled();
  const answer = await askAboutWork(kind, details);
  if ("error" in answer) throw new Error(answer.error);
  return answer;
}

/** @param {"past" | "future"} from @param {"past" | "future"} to @returns {void} */
function travel(from, to) {
  const step = state[from].at(-1);
  if (!step) return;
  state[to] = [...state[to], currentStep()];
  state[from] = state[from].slice(0, -1);
  Object.assign(state, step);
  state.pending = [];
  status.cause = "";
  wish("draw");
}

/** @returns {Wish | undefined} */
function lastUnanswered() {
  return state.pending.findLast(({ name }) => !NOT_UNDONE.includes(name));
}

/** @returns {boolean} */
export function canUndo() {
  return Boolean(state.past.length || lastUnanswered());
}

/** A wish that has not been answered yet is simply withdrawn. @returns {void} */
export function undo() {
  const last = lastUnanswered();
  if (!last) return travel("past", "future");
  state.pending = state.pending.filter((each) => each !== last);
  if (!state.pending.length) status.trouble = ""; // nothing waits for the engine any more
  status.cause = "";
  changed();
}

/** @returns {void} */
export function redo() {
  if (!lastUnanswered()) travel("future", "past");
}

/** @param {State} first @returns {void} */
export function begin(first) {
  state = first;
  tell();
  send();
}
