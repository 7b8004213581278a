// Running ONNX graphs without waiting. onnxruntime-web's `session.run` is asynchronous, and Python
// can wait for it only in some browsers. So this calls the C functions beneath it, which return at
// once. They are those of the pinned version: see its lib/wasm/wasm-types.ts.

/** @typedef {[name: string, type: number, shape: number[]]} Layout that of a tensor */
/** @typedef {{getBuffer: (type: "u8") => {data: Uint8Array, release: () => void}}} NumPyArray */
/**
 * The WebAssembly module. Its functions take and give addresses in its memory, and other numbers.
 * @typedef {Record<`_${string}`, (...numbers: number[]) => number>
 *   & {HEAPU8: Uint8Array, HEAPU32: Uint32Array, UTF8ToString: (address: number) => string}} Runtime
 */

const WORD = 4; // bytes in an address or a length
const ONE_THREAD = 1;
const ONLY_FATAL = 4; // of the log levels
const ALL_OPTIMIZATIONS = 99;
const ON = 1;
const OFF = 0;
const IN_MAIN_MEMORY = 1;
/** @type {Record<number, number>} bytes in an element, by ONNX's number for its type */
const ELEMENT_BYTES = { 1: 4, 6: 4, 7: 8, 9: 1 };

export class Graphs {
  /** @type {Map<string, number>} */
  #sessions = new Map();
  /** @type {(() => void)[]} what frees the memory of the present call */
  #releases = [];
  #runtime;
  #files;

  /**
   * @param {Runtime} runtime
   * @param {Map<string, Uint8Array>} files holds each graph by the time that it is opened
   */
  constructor(runtime, files) {
    this.#runtime = runtime;
    this.#files = files;
    this.#check(runtime._OrtInit(ONE_THREAD, ONLY_FATAL) === 0);
  }

  /** @param {boolean} hasWorked */
  #check(hasWorked) {
    if (hasWorked) return;
    const error = this.#putWords([0, 0]);
    this.#runtime._OrtGetLastError(error, error + WORD);
    const [, message] = this.#words(error, 2);
    throw new Error(`ONNX Runtime: ${this.#runtime.UTF8ToString(message)}`);
  }

  /**
   * The address of a copy, which lasts until `#release`.
   * @param {Uint8Array} bytes
   */
  #put(bytes) {
    const address = this.#runtime._malloc(bytes.length);
    if (!address) throw new Error("out of memory");
    this.#releases.push(() => this.#runtime._free(address));
    this.#runtime.HEAPU8.set(bytes, address);
    return address;
  }

  /** @param {number[]} words */
  #putWords(words) {
    return this.#put(new Uint8Array(Uint32Array.from(words).buffer));
  }

  /** @param {string[]} names */
  #putNames(names) {
    return this.#putWords(names.map((name) => this.#put(new TextEncoder().encode(`${name}\0`))));
  }

  /**
   * @param {Layout} layout
   * @param {NumPyArray} content
   */
  #putTensor([, type, shape], content) {
    const view = content.getBuffer("u8"); // of Python's own memory
    this.#releases.push(() => view.release());
    const data = [this.#put(view.data), view.data.length];
    const axes = [this.#putWords(shape), shape.length];
    const handle = this.#runtime._OrtCreateTensor(type, ...data, ...axes, IN_MAIN_MEMORY);
    this.#check(handle !== 0);
    this.#releases.push(() => this.#runtime._OrtReleaseTensor(handle));
    return handle;
  }

  /**
   * @param {number} address
   * @param {number} count
   */
  #words(address, count) {
    return [...this.#runtime.HEAPU32.subarray(address / WORD, address / WORD + count)];
  }

  /**
   * @param {string} name
   * @param {number} handle
   * @returns {[...Layout, Uint8Array]}
   */
  #takeTensor(name, handle) {
    this.#releases.push(() => this.#runtime._OrtReleaseTensor(handle));
    const about = this.#putWords([0, 0, 0, 0]);
    const fields = [0, 1, 2, 3].map((field) => about + field * WORD);
    this.#check(this.#runtime._OrtGetTensorData(handle, ...fields) === 0);
    const [type, data, axes, axisCount] = this.#words(about, fields.length);
    const shape = this.#words(axes, axisCount);
    this.#runtime._OrtFree(axes);
    const size = shape.reduce((product, length) => product * length, ELEMENT_BYTES[type]);
    return [name, type, shape, this.#runtime.HEAPU8.slice(data, data + size)];
  }

  #release() {
    for (const release of this.#releases.splice(0).reverse()) release();
  }

  /** @param {Uint8Array} graph */
  #createSession(graph) {
    const memory = [ON, OFF]; // an arena, but no patterns, as on a desktop
    const noParallelRunOrProfile = [OFF, OFF, OFF];
    const log = [OFF, ONLY_FATAL, OFF]; // its name, its level and its detail
    const settings = [ALL_OPTIMIZATIONS, ...memory, ...noParallelRunOrProfile, ...log];
    const options = this.#runtime._OrtCreateSessionOptions(...settings, OFF);
    this.#releases.push(() => this.#runtime._OrtReleaseSessionOptions(options));
    const session = this.#runtime._OrtCreateSession(this.#put(graph), graph.length, options);
    this.#check(session !== 0);
    return session;
  }

  /**
   * The session of the graph with this file name.
   * @param {string} name
   */
  open(name) {
    const graph = this.#files.get(name);
    if (graph) {
      try {
        this.#sessions.set(name, this.#createSession(graph));
        this.#files.delete(name); // the session has its own copy
      } finally {
        this.#release();
      }
    }
    return this.#sessions.get(name);
  }

  /**
   * @param {number} session
   * @param {string[]} names of the outputs that are wanted
   * @param {Layout[]} inputs
   * @param {NumPyArray[]} contents one for each input
   */
  run(session, names, inputs, ...contents) {
    try {
      const inputNames = this.#putNames(inputs.map(([name]) => name));
      const tensors = inputs.map((layout, index) => this.#putTensor(layout, contents[index]));
      const outputs = this.#putWords(names.map(() => 0));
      const given = [inputNames, this.#putWords(tensors), inputs.length];
      const wanted = [this.#putNames(names), names.length, outputs];
      this.#check(this.#runtime._OrtRun(session, ...given, ...wanted, OFF) === 0);
      const handles = this.#words(outputs, names.length);
      return handles.map((handle, index) => this.#takeTensor(names[index], handle));
    } finally {
      this.#release();
    }
  }
}
