// Pyodide under Node, for the build, the reference tests and the benchmark.
import { readFileSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { loadPyodide } from "pyodide";
import { ROOT } from "./paths.mjs";

// Node would print the failing line, which in Pyodide is a megabyte long.
process.on("uncaughtException", (error) => {
  console.error(error.stack);
  process.exit(1);
});

/** The checkout's parent folder appears here, so that files beside the checkout are in reach. */
const MOUNT = "/host";

/** @param {string} path @returns {string} The same file as Python sees it. */
export function inPython(path) {
  return [MOUNT, ...relative(dirname(ROOT), path).split(sep)].join("/");
}

/** @param {string[]} wheels @param {string} customising The source of `sitecustomize`. */
export async function startPython(wheels, customising = "") {
  // Without column ranges, bytecode is a tenth smaller and still has its line numbers.
  const env = { PYTHONDONTWRITEBYTECODE: "1", PYTHONNODEBUGRANGES: "1" };
  const python = await loadPyodide({
    env,
    fsInit: async (FS, { sitePackages }) =>
      FS.writeFile(`${sitePackages}/sitecustomize.py`, customising),
  });
  python.mountNodeFS(MOUNT, dirname(ROOT));
  for (const wheel of wheels)
    python.unpackArchive(new Uint8Array(readFileSync(wheel)), "wheel", {
      extractDir: python.runPython("import site; site.getsitepackages()[0]"),
    });
  return python;
}
