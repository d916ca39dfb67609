/** PyScript and Python out of the page itself. It stands in for `engine/pyscript.ts`. */
import { fromBase64 } from "../engine/base64";
import type { PyScript } from "../engine/pyscript";
import { PRETEND_SITE } from "./pretence";

/** The build fills them in. */
declare const WORKER_PRELUDE: string;
declare const WORKER_PYTHON: string;

export const address = (path: string) => PRETEND_SITE + path;
export const workerAddress = () => URL.createObjectURL(new Blob([WORKER_PYTHON]));

export async function download(path: string): Promise<Response> {
  const holder = document.querySelector(`script[data-path="${path}"]`);
  return new Response(fromBase64(holder?.textContent ?? ""));
}

/** From `file://`, a module worker hangs with no error, so PyScript's must be a classic one. */
class ClassicWorker extends Worker {
  constructor(source: string) {
    super(source);
  }
}

/** `tooling/pyscript-patches.mjs` makes PyScript call these. */
const standIns = {
  location: new URL(PRETEND_SITE),
  Worker: ClassicWorker,
  wrap: (source: string) => `(async () => {${WORKER_PRELUDE}\n{${source}\n}})();`,
};

export async function loadPyScript(): Promise<PyScript> {
  Object.assign(globalThis, { standIns });
  return (await import("@pyscript/core")) as unknown as PyScript;
}
