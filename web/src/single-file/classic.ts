/** Pyodide refuses to start in a classic worker, and knows one by this function working. */
Object.assign(globalThis, {
  importScripts() {
    throw new TypeError("This worker imports nothing.");
  },
});
