/** What PyScript imports in place of Pyodide: the same, made to start on any static host. */
// First, so that the page unpacks while the rest is being evaluated.
import "./supplied";
import { loadPyodide as load, version } from "pyodide";
// @ts-expect-error: the package has no types for its Emscripten module.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { standInForStorage } from "./storage";
import { unpackWheelsQuickly } from "./unpacking";

// The build fills these in.
declare const PYTHON_FOLDER: string;
declare const RUNTIME_LOCK: string;

standInForStorage();

// A worker that the browser kills sends no word, but its locks are released.
const lock = `chalkmine-${Math.random()}`;
navigator.locks
  ?.request(lock, () => new Promise(() => postMessage({ alive: lock })))
  .catch(() => {});

export { version };

export async function loadPyodide(options: Parameters<typeof load>[0]) {
  const folder = new URL(PYTHON_FOLDER, import.meta.url).href;
  const python = await load({
    ...options,
    createPyodideModule,
    lockFileContents: RUNTIME_LOCK,
    packageBaseUrl: folder,
    indexURL: folder,
    async fsInit(FS, { sitePackages }) {
      const rehearsed = await (await fetch(`${folder}sitecustomize.pyc`)).arrayBuffer();
      FS.writeFile(`${sitePackages}/sitecustomize.pyc`, new Uint8Array(rehearsed));
    },
  });
  unpackWheelsQuickly(python);
  return python;
}
