/** Starts PyScript's worker. micropip installs numpy and the engine from this site. */
import { runtime } from "chalkmine:build";
import { address, loadPyScript, workerAddress } from "./pyscript";

let creating = Promise.resolve();

/** `created` gets the worker as soon as it exists, so that it can be heard and ended meanwhile. */
export function launch(created: (worker: Worker) => void): Promise<void> {
  // PyScript announces a worker without saying whose, so only one is being created at a time.
  return new Promise((resolve, reject) => {
    creating = creating.then(
      () =>
        new Promise((next) => {
          const onCreated = (worker: Worker) => {
            created(worker);
            next();
          };
          start(onCreated).then(resolve, reject).finally(next);
        }),
    );
  });
}

async function start(created: (worker: Worker) => void): Promise<void> {
  const pyscript = await loadPyScript();
  // Without this wait the first worker lacks PyScript's own Python module.
  await customElements.whenDefined("py-script");
  // These hooks are sent as source text, which would need 'unsafe-eval'.
  pyscript.hooks.worker.onBeforeRunAsync.clear();
  const announce = (_: unknown, worker: Worker) => {
    pyscript.hooks.main.onWorker.delete(announce);
    created(worker);
  };
  pyscript.hooks.main.onWorker.add(announce);
  await pyscript.PyWorker(workerAddress(), {
    version: address(runtime.boot),
    config: {
      sync_main_only: true,
      packages_cache: "never",
      packages: [address(runtime.engine)],
    },
  });
}
