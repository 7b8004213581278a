// The web worker that answers the page's requests, and installs each part when it is needed.

import { DownloadError, fetchPart, listParts } from "./downloads.js";
import { Graphs } from "./graphs.js";
import { finished, loading } from "./progress.js";
import { addPackages, startOnnxRuntime, startPython, startVerovio } from "./runtimes.js";

/** The parts that nearly every request needs. Models, sounds and the PDF writer wait to be asked. */
const FIRST = ["python", "libraries", "chordsmith", "verovio", "onnxruntime"];
const ATTEMPTS = "model_cards.space.stand_ins.attempts";
/** Python's errors after which a runtime's memory cannot be trusted. */
const FATAL = ["JsException", "MemoryError"];

/** @type {Record<string, import("./downloads.js").Part>} */
let parts = {};
/** @type {Map<string, Promise<void>>} the work that is begun or done, by its name */
const begun = new Map();
/** @type {Set<string>} */
const installed = new Set();
/** @type {Map<string, Uint8Array>} */
const graphFiles = new Map();
/** @type {import("./runtimes.js").Pyodide} */
let pyodide;
/** @type {Function} */
let attempt;

/** What the stand-ins import as `worker`. The runtimes are added once they have started. */
const bridge = {
  isInstalled: (/** @type {string} */ name) => installed.has(name),
  partWithModule: (/** @type {string} */ module) =>
    Object.keys(parts).find((name) => parts[name].modules.includes(module)),
  parseJson: JSON.parse,
  /** @type {Graphs | null} */
  graphs: null,
  /** @type {object | null} */
  engraver: null,
};

/**
 * Does the work once. If it fails, the next call tries it again.
 * @param {string} name
 * @param {() => Promise<void>} work
 */
function once(name, work) {
  if (!begun.has(name)) {
    const promise = work();
    promise.catch(() => begun.delete(name));
    begun.set(name, promise);
  }
  return begun.get(name);
}

/**
 * @param {string} name
 * @param {import("./downloads.js").Files} files
 */
async function startRuntime(name, files) {
  if (name === "python") {
    pyodide = await startPython(files);
    pyodide.registerJsModule("worker", bridge);
  } else if (name === "onnxruntime") {
    bridge.graphs = new Graphs(await startOnnxRuntime(files), graphFiles);
  } else if (name === "verovio") {
    bridge.engraver = await startVerovio(files);
  } else {
    for (const [file, graph] of files) graphFiles.set(file, graph);
  }
}

/** @param {string} name */
async function fetchAndInstall(name) {
  const part = parts[name];
  try {
    loading(part, 0);
    const { forPython, forWorker } = await fetchPart(part, (bytes) => loading(part, bytes));
    loading(part, part.bytes);
    await once(`starting ${name}`, () => startRuntime(name, forWorker));
    if (name !== "python") await install("python");
    addPackages(pyodide, forPython);
    if (name === "chordsmith") {
      await install("libraries");
      const attempts = pyodide.pyimport(ATTEMPTS);
      attempts.start();
      attempt = attempts.attempt;
    }
    installed.add(name);
  } finally {
    finished(part);
  }
}

/** @param {string} name */
function install(name) {
  return once(name, () => fetchAndInstall(name));
}

/** Waits until Python can be asked. The other first parts go on loading meanwhile. */
async function start() {
  await once("the list", async () => {
    parts = await listParts();
  });
  FIRST.forEach(install);
  await install("chordsmith");
}

/**
 * @param {string} request
 * @returns {Promise<string>}
 */
async function answerTo(request) {
  await once("the start", start);
  for (;;) {
    const [answer, missingPart] = attempt(request);
    if (!missingPart) return answer;
    await install(missingPart);
  }
}

/**
 * Tells the page of an error, and whether this worker can go on.
 * @param {unknown} error
 * @param {number} [id] the request that met it
 */
function report(error, id) {
  if (error instanceof DownloadError) {
    postMessage({ kind: "failure", id, message: error.message });
    return;
  }
  console.error(error); // with Python's traceback
  const pythonError = error instanceof Error && Reflect.get(error, "type"); // the name of its class
  if (error instanceof WebAssembly.CompileError) {
    postMessage({ kind: "unsupported" });
  } else if (pythonError && !FATAL.includes(pythonError)) {
    const refusal = { error: `chordsmith met a fault of its own (${pythonError})` };
    postMessage({ kind: "answer", id, answer: JSON.stringify(refusal) });
  } else {
    postMessage({ kind: "crash", cause: pythonError || String(error) });
  }
}

self.onmessage = async (/** @type {MessageEvent<{id: number, request: string}>} */ event) => {
  const { id, request } = event.data;
  try {
    postMessage({ kind: "answer", id, answer: await answerTo(request) });
  } catch (error) {
    report(error, id);
  }
};

once("the start", start)?.catch(report);
