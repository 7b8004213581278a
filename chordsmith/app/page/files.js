// Music on its way in and out: opening a file, downloads, and a link that holds the work.

import { base64Of, bytesOf, closeWhenLeft, find, make, messageOf, sentence } from "./dom.js";
import { onChange, question, refuse, settled, state, wish } from "./state.js";

/** @import { About } from "./types.js" */

const LINK_START = "#tune=";
const LONGEST_LINK = 200_000; // characters
const MOST_UNPACKED_BYTES = 20_000_000;
const KEEP_DOWNLOAD_MS = 60_000;
const NEW_TUNES = ["open", "example", "tune", "text", "played"];

/** @type {File | undefined} the file that is being read, until another tune is wished for */
let reading;

/** @param {File | undefined} file @param {number} mostBytes @returns {Promise<void>} */
async function open(file, mostBytes) {
  if (!file) return;
  reading = file;
  try {
    if (file.size > mostBytes) throw new Error(`too large: the limit is ${mostBytes / 1e6} MB`);
    const data = await base64Of(file);
    if (reading === file) wish("open", { name: file.name, data });
  } catch (error) {
    refuse({ name: "open" }, `${file.name}: ${error instanceof Error ? error.message : error}`);
  }
}

/** @param {number} mostBytes @returns {void} */
function setUpOpening(mostBytes) {
  const picker = find("#file", HTMLInputElement);
  find("[data-opens=open]", HTMLButtonElement).onclick = () => picker.click();
  picker.onchange = () => {
    open(picker.files?.[0], mostBytes);
    picker.value = ""; // so that the same file can be chosen again
  };
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    open(event.dataTransfer.files[0], mostBytes);
  });

  /** @type {import("./types.js").Wish | undefined} */
  let lastWish;
  onChange(() => {
    const last = state.pending.at(-1);
    if (last && last !== lastWish && NEW_TUNES.includes(last.name)) reading = undefined;
    lastWish = last;
  });
}

/** @returns {Promise<void>} */
async function download() {
  const told = find("#download-notes", HTMLElement);
  const format = find("#format", HTMLSelectElement).value;
  told.replaceChildren(make("p", {}, "Writing it…"));
  try {
    const { name, data, notes } = await question("download", { format });
    const href = URL.createObjectURL(new Blob([bytesOf(data)], { type: "application/octet-stream" }));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
    told.replaceChildren(...[`wrote ${name}`, ...notes].map((note) => make("p", {}, sentence(note))));
  } catch (error) {
    told.replaceChildren(make("p", { className: "message" }, messageOf(error)));
  }
}

/** The part of an address after # is never sent to a server. @returns {Promise<string>} */
async function link() {
  await settled();
  const packed = new Blob([JSON.stringify(state.work)]).stream().pipeThrough(new CompressionStream("deflate"));
  const base64 = await base64Of(await new Response(packed).blob());
  if (base64.length > LONGEST_LINK) throw new Error("this tune's file is too large for a link; download it instead");
  const safe = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return location.origin + location.pathname + LINK_START + safe;
}

/** @param {string} safe what follows `LINK_START` @returns {Promise<unknown>} */
function unpacked(safe) {
  let size = 0;
  const limited = new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_UNPACKED_BYTES) throw new Error("too large");
      controller.enqueue(chunk);
    },
  });
  const packed = new Blob([bytesOf(safe.replaceAll("-", "+").replaceAll("_", "/"))]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limited)).json();
}

/** A link is a wish like any other, so undo brings back the work that was here. */
export async function followLink() {
  if (!location.hash.startsWith(LINK_START)) return;
  const safe = location.hash.slice(LINK_START.length);
  try {
    wish("link", await unpacked(safe));
  } catch {
    refuse({ name: "link" }, "the link is cut off or damaged");
  }
  history.replaceState(null, "", location.pathname + location.search);
}

/** @returns {void} */
function setUpLink() {
  const box = find("#link", HTMLInputElement);
  const told = find("#link-notes", HTMLElement);
  const copyButton = find("#copy", HTMLButtonElement);
  find("#sharing", HTMLElement).addEventListener("beforetoggle", async (event) => {
    if (event.newState !== "open") return;
    box.value = "";
    copyButton.disabled = true;
    told.textContent = "";
    try {
      box.value = await link();
      copyButton.disabled = false;
    } catch (error) {
      told.textContent = messageOf(error);
    }
  });
  copyButton.onclick = async () => {
    box.select();
    try {
      await navigator.clipboard.writeText(box.value);
      told.textContent = "Copied.";
    } catch {
      told.textContent = "The browser would not copy it. It is selected, so copy it yourself.";
    }
  };
  addEventListener("hashchange", followLink);
}

/** @param {About} about @returns {void} */
export function setUpFiles(about) {
  setUpOpening(about.mostBytes);
  setUpLink();
  find("#download", HTMLButtonElement).onclick = download;
  closeWhenLeft(find("#downloading", HTMLElement));
  closeWhenLeft(find("#sharing", HTMLElement));
}
