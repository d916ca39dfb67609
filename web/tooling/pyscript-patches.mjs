// Every change that we make to PyScript.
import { readFileSync } from "node:fs";

/** @typedef {[what: string, pattern: RegExp, replacement: string]} Patch */

/**
 * Its editor, terminal, list of packages and Python helpers for the DOM are of no use here, and
 * each delays the start.
 * @type {Patch[]}
 */
const NO_EXTRAS = [
  ["its extras", /import\("\.\/[\w-]+\.js"\)/g, "Promise.resolve({default:{}})"],
  ["how it writes its helpers", /\w+\("\.",\{pyscript:\{/g, "false&&$&"],
  ["how it imports its helpers", /"import pyscript as _pyscript"/g, '"_pyscript = None"'],
];

/**
 * From a single file it can fetch and import nothing. `standIns` is set in src/single-file.
 * @type {Patch[]}
 */
const FOR_ONE_FILE = [
  ["its own address", /import\.meta/g, "({url:standIns.location.href})"],
  ["the page's address", /(?<![.\w])location\.href/g, "standIns.location.href"],
  ["how it loads Pyodide", /module:import\(o\)/g, "module:Promise.resolve(standIns.boot)"],
  ["its kind of worker", /,Worker:(\w+)\}=globalThis;/g, "}=globalThis,$1=standIns.Worker;"],
  [
    "its worker's source",
    /new Blob\(\["\/\*@\*\/"\+('(?:[^'\\]|\\.)*'(?:\.replace\(\w+,\w+\))?)/g,
    "new Blob([standIns.wrap($1)",
  ],
];

/** @param {Patch[]} patches @returns {import("esbuild").Plugin} */
const patching = (patches) => ({
  name: "patched PyScript",
  setup(bundler) {
    bundler.onLoad({ filter: /@pyscript.core.dist.core-[\w-]+\.js$/ }, ({ path }) => {
      let contents = readFileSync(path, "utf8");
      for (const [what, pattern, replacement] of patches) {
        const patched = contents.replace(pattern, replacement);
        if (patched === contents)
          throw new Error(`PyScript has changed ${what}: update this patch.`);
        contents = patched;
      }
      return { contents };
    });
  },
});

export const leanPyScript = patching(NO_EXTRAS);
export const patchedPyScript = patching([...NO_EXTRAS, ...FOR_ONE_FILE]);
