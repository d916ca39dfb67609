// Python for the page: PyScript, Pyodide, numpy, micropip and the engine, as bytecode.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { script } from "./bundling.mjs";
import {
  CACHE,
  DIST,
  MODULES,
  SOURCE,
  sha256,
  WEB,
  WHEELS,
  wheelIn,
  writeInSite,
} from "./paths.mjs";
import { leanPyScript } from "./pyscript-patches.mjs";
import { inPython } from "./python.mjs";

const SLIM = readFileSync(join(WEB, "tooling", "slim.py"), "utf8");
const CUSTOMISING = "sitecustomize.pyc";
const PYODIDE = join(MODULES, "pyodide");

/** @typedef {Awaited<ReturnType<typeof import("./python.mjs").startPython>>} Python */
/**
 * @typedef {object} Written
 * @property {typeof import("chalkmine:build").runtime} runtime
 * @property {Record<string, unknown>} constants Those that src/worker/boot.ts declares.
 * @property {string[]} archives The paths of Python's files.
 */

/**
 * A file slimmed, if it is Python, and gzipped whole: smaller than a zip's members one by one, and
 * independent of whether the host compresses.
 * @param {Python} python @param {string} file @returns {Buffer}
 */
function packed(python, file) {
  const cached = join(CACHE, "packed", basename(file), sha256(SLIM, readFileSync(file)));
  if (!existsSync(cached)) {
    const draft = `${cached}.draft`;
    rmSync(dirname(cached), { recursive: true, force: true });
    mkdirSync(dirname(cached), { recursive: true });
    const isPython = !file.endsWith(".wasm");
    if (isPython) python.runPython(`${SLIM}\nslim`)(inPython(file), inPython(draft));
    writeFileSync(draft, gzipSync(readFileSync(isPython ? draft : file), { level: 9 }));
    renameSync(draft, cached);
  }
  return readFileSync(cached);
}

/**
 * Writes files into a folder named after their content.
 * @param {string} name @param {[string, string | Uint8Array][]} files @returns {string}
 */
function publish(name, files) {
  const folder = `${name}-${sha256(...files.flat()).slice(0, 10)}`;
  for (const [file, content] of files) writeInSite(`${folder}/${file}`, content);
  return folder;
}

/**
 * Pyodide's list of packages. micropip leaves those to Pyodide, which neither hashes nor copies them.
 * @param {Python} python @param {string[]} wheels
 */
function lockFile(python, wheels) {
  const { info } = JSON.parse(readFileSync(join(PYODIDE, "pyodide-lock.json"), "utf8"));
  const packages = wheels.map((wheel) => {
    const [name, version] = basename(wheel).split("-");
    const about = { name, version, file_name: basename(wheel), depends: [], imports: [name] };
    const place = { install_dir: "site", package_type: "package" };
    return [name, { ...about, ...place, sha256: sha256(gunzipSync(packed(python, wheel))) }];
  });
  return JSON.stringify({ info, packages: Object.fromEntries(packages) });
}

/** @param {Python} python @param {string} rehearsed The page's `sitecustomize`. @returns {Promise<Written>} */
export async function writeRuntime(python, rehearsed) {
  const [numpy, micropip, engine] = [
    wheelIn(WHEELS, "numpy"),
    wheelIn(WHEELS, "micropip"),
    wheelIn(DIST, "chalkmine"),
  ];
  const [interpreter, library] = [
    join(PYODIDE, "pyodide.asm.wasm"),
    join(PYODIDE, "python_stdlib.zip"),
  ];
  /** @type {(file: string) => [string, Buffer]} */
  const archive = (file) => [`${basename(file)}.bin`, packed(python, file)];
  const pythonFolder = publish("python", [interpreter, library, micropip, numpy].map(archive));
  const customising = python.runPython(`${SLIM}\nbytecode`)(CUSTOMISING, rehearsed).toJs();
  const engineFolder = publish("engine", [
    [`${CUSTOMISING}.bin`, gzipSync(customising, { level: 9 })],
    archive(engine),
    ["worker.txt", readFileSync(join(SOURCE, "worker", "worker.py"))],
  ]);
  const inSite = (/** @type {string} */ file) =>
    `${[engine, CUSTOMISING].includes(file) ? engineFolder : pythonFolder}/${basename(file)}`;
  const files = [interpreter, library, CUSTOMISING, micropip, numpy, engine];
  const constants = {
    PYTHON_FOLDER: `../${pythonFolder}/`,
    SUPPLIED_NAMES: files.map((file) => basename(file)),
    RUNTIME_LOCK: lockFile(python, [micropip, numpy]),
  };
  const boot = await script("worker/boot.ts", constants, { format: "esm", keepNames: true });
  const pyscript = await script(
    "../node_modules/@pyscript/core/dist/core.js",
    {},
    { format: "esm", plugins: [leanPyScript] },
  );
  const runtime = {
    pyscript: `${publish("pyscript", [["core.js", pyscript]])}/core.js`,
    boot: `${publish("boot", [["boot.js", boot]])}/boot.js`,
    worker: `${engineFolder}/worker.txt`,
    interpreter: inSite(interpreter),
    library: [library, CUSTOMISING].map(inSite),
    wheels: [micropip, engine, numpy].map(inSite),
    engine: inSite(engine),
  };
  return { runtime, constants, archives: files.map((file) => `${inSite(file)}.bin`) };
}
