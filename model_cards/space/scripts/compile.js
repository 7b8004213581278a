// Run by Node.js while staging: compiles FOLDER/sources.zip into FOLDER/bytecode.zip.
// The arguments are FOLDER, which also holds Pyodide and this script, and a level of optimization.

const COMPILE = `
import py_compile, zipfile
from pathlib import Path

mode = py_compile.PycInvalidationMode.UNCHECKED_HASH  # which holds no date
with zipfile.ZipFile("/work/sources.zip") as sources:
    with zipfile.ZipFile("/work/bytecode.zip", "w") as bytecode:
        for name in sources.namelist():
            Path("source.py").write_bytes(sources.read(name))
            py_compile.compile("source.py", "source.pyc", name, True, level, mode)
            bytecode.write("source.pyc", name + "c")
`;

/** @type {string[]} */
const [folder, level] = Reflect.get(globalThis, "process").argv.slice(2);
const { loadPyodide } = await import(new URL("pyodide.mjs", import.meta.url).href);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/work", folder);
pyodide.globals.set("level", Number(level));
pyodide.runPython(COMPILE);
