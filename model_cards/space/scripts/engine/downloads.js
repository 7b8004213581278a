// Fetching the Space's parts, and keeping them for the next visit. staging.py packs them.

/** @typedef {{label: string, path: string, bytes: number, modules: string[]}} Part */
/** @typedef {Map<string, Uint8Array<ArrayBuffer>>} Files contents, by their names */

const CACHE = "chordsmith-parts";
const NOT_FOUND = 404;
const NEWLINE = 10;

/** Its message is fit to show, and the download can be tried again. */
export class DownloadError extends Error {}

/** @param {string} path from the Space's top folder */
function addressOf(path) {
  return new URL(`../${path}`, import.meta.url).href;
}

/** @param {string} label */
function failure(label) {
  return new DownloadError(`Could not download ${label}. Check your connection and try again.`);
}

/**
 * What `use` gives, or nothing where storage is refused or full.
 * @template T
 * @param {(cache: Cache) => Promise<T>} use
 */
async function withCache(use) {
  try {
    return await use(await caches.open(CACHE));
  } catch {
    return undefined;
  }
}

/**
 * @param {Cache} cache
 * @param {Part[]} parts those of the present upload
 */
async function forgetOthers(cache, parts) {
  const current = parts.map((part) => addressOf(part.path));
  for (const request of await cache.keys()) {
    if (!current.includes(request.url)) await cache.delete(request);
  }
}

/** @returns {Promise<Record<string, Part>>} the parts, by their names */
export async function listParts() {
  try {
    const response = await fetch(addressOf("engine/manifest.json"), { cache: "no-cache" });
    const { parts } = await response.json();
    await withCache((cache) => forgetOthers(cache, Object.values(parts)));
    return parts;
  } catch {
    throw failure("chordsmith");
  }
}

/**
 * A part's files. A damaged part fails here, since gzip has a checksum.
 * @param {Blob} packed
 */
async function unpack(packed) {
  const stream = packed.stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let start = bytes.indexOf(NEWLINE) + 1;
  /** @type {[name: string, isForPython: boolean, size: number][]} */
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  /** @type {{forPython: Files, forWorker: Files}} */
  const files = { forPython: new Map(), forWorker: new Map() };
  for (const [name, isForPython, size] of index) {
    const group = isForPython ? files.forPython : files.forWorker;
    group.set(name, bytes.subarray(start, start + size));
    start += size;
  }
  return files;
}

/**
 * @param {Part} part
 * @param {(bytes: number) => void} onBytes
 */
async function download(part, onBytes) {
  const response = await fetch(addressOf(part.path));
  if (response.status === NOT_FOUND) {
    throw new DownloadError("chordsmith has been updated. Reload the page to go on.");
  }
  if (!response.ok || !response.body) throw failure(part.label);
  const reader = response.body.getReader();
  const chunks = [];
  let received = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
    received += next.value.length;
    onBytes(received);
  }
  return new Blob(chunks);
}

/**
 * The part's files, from an earlier visit or else from the Space.
 * @param {Part} part
 * @param {(bytes: number) => void} onBytes is told how many have come so far
 */
export async function fetchPart(part, onBytes) {
  const address = addressOf(part.path);
  const kept = await withCache(async (cache) => {
    const response = await cache.match(address);
    return response && unpack(await response.blob());
  });
  if (kept) return kept;
  try {
    const packed = await download(part, onBytes);
    const files = await unpack(packed);
    await withCache((cache) => cache.put(address, new Response(packed)));
    return files;
  } catch (error) {
    throw error instanceof DownloadError ? error : failure(part.label);
  }
}
