// Starting Pyodide, onnxruntime-web and verovio from files that are in memory.

/** @typedef {import("./downloads.js").Files} Files */
/**
 * What is used of Pyodide.
 * @typedef {object} Pyodide
 * @property {(name: string, module: object) => void} registerJsModule
 * @property {(name: string) => Record<string, Function>} pyimport
 * @property {{
 *   mkdirTree: (path: string) => void,
 *   writeFile: (path: string, data: Uint8Array, options: {canOwn: boolean}) => void,
 * }} FS
 */

const PACKAGES = "/packages";

/**
 * @param {Files} files
 * @param {string} name
 */
function contentOf(files, name) {
  const content = files.get(name);
  if (!content) throw new Error(`${name} is missing`);
  return content;
}

/**
 * @param {Files} files
 * @param {string} name
 * @param {string} type
 */
function addressOf(files, name, type) {
  return URL.createObjectURL(new Blob([contentOf(files, name)], { type }));
}

/**
 * @param {Files} files
 * @param {string} name
 */
async function importFile(files, name) {
  const address = addressOf(files, name, "text/javascript");
  try {
    return await import(address);
  } finally {
    URL.revokeObjectURL(address);
  }
}

/**
 * @param {Files} files
 * @returns {Promise<Pyodide>}
 */
export async function startPython(files) {
  // Pyodide would wait for ever on a browser that lacks one of the WebAssembly features it needs.
  if (!WebAssembly.validate(contentOf(files, "pyodide.asm.wasm"))) {
    throw new WebAssembly.CompileError("Python does not compile");
  }
  const { loadPyodide } = await importFile(files, "pyodide.mjs");
  const wasm = addressOf(files, "pyodide.asm.wasm", "application/wasm");
  const standardLibrary = addressOf(files, "python_stdlib.zip", "application/zip");
  const pyodide = await loadPyodide({
    indexURL: `${wasm}#`, // Pyodide adds the file's name, which means nothing after a "#"
    stdLibURL: standardLibrary,
    createPyodideModule: (await importFile(files, "pyodide.asm.mjs")).default,
    lockFileContents: new TextDecoder().decode(contentOf(files, "pyodide-lock.json")),
    env: { HOME: PACKAGES, PYTHONPATH: PACKAGES, PYTHONDONTWRITEBYTECODE: "1" },
  });
  URL.revokeObjectURL(wasm);
  URL.revokeObjectURL(standardLibrary);
  return pyodide;
}

/**
 * Puts files where Python finds its packages.
 * @param {Pyodide} pyodide
 * @param {Files} files
 */
export function addPackages(pyodide, files) {
  for (const [name, content] of files) {
    const path = `${PACKAGES}/${name}`;
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, content.slice(), { canOwn: true });
  }
  pyodide.pyimport("importlib").invalidate_caches();
}

/**
 * @param {Files} files
 * @returns {Promise<import("./graphs.js").Runtime>}
 */
export async function startOnnxRuntime(files) {
  const { default: create } = await importFile(files, "ort-wasm-simd-threaded.mjs");
  const module = await WebAssembly.compile(contentOf(files, "ort-wasm-simd-threaded.wasm"));
  return new Promise((resolve, reject) => {
    /** @type {(imports: WebAssembly.Imports, done: Function) => void} */
    const instantiateWasm = (imports, done) => {
      WebAssembly.instantiate(module, imports)
        .then((instance) => done(instance, module))
        .catch(reject);
    };
    // With one thread it needs no SharedArrayBuffer, which a frame in the Hub's page lacks.
    create({ numThreads: 1, instantiateWasm }).then(resolve, reject);
  });
}

/**
 * @param {Files} files
 * @returns {Promise<object>} verovio's toolkit
 */
export async function startVerovio(files) {
  const { default: create } = await importFile(files, "verovio-module.mjs");
  const { VerovioToolkit, enableLog, LOG_OFF } = await importFile(files, "verovio.mjs");
  const module = await create();
  enableLog(LOG_OFF, module);
  return new VerovioToolkit(module);
}
