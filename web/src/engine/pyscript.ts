/** PyScript and Python as files of the site. The single file has its own version of this module. */
import { runtime } from "chalkmine:build";

export interface PyScript {
  PyWorker(file: string, options: object): Promise<Worker>;
  hooks: {
    worker: { onBeforeRunAsync: Set<unknown> };
    main: { onWorker: Set<(interpreter: unknown, worker: Worker) => void> };
  };
}

export const address = (path: string) => new URL(path, document.baseURI).href;
export const download = (path: string) => fetch(address(path));
export const workerAddress = () => address(runtime.worker);

let attempts = 0;
let loaded: PyScript | undefined;

export async function loadPyScript(): Promise<PyScript> {
  // A browser remembers a failed import, so a retry needs another address.
  const retry = attempts++ ? `?${attempts}` : "";
  loaded ??= (await import(address(runtime.pyscript) + retry)) as PyScript;
  return loaded;
}
