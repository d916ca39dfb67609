/** Python's files. The page fetches and unpacks them, since the worker has its own start to make. */
import { runtime } from "chalkmine:build";
import { download } from "./pyscript";

export interface Supply {
  name: string;
  content: ArrayBuffer | WebAssembly.Module;
}

/** Kept, so that later workers start with the code that the first has had optimised. */
let interpreter: Supply | undefined;

/** On a slow connection, these large files must not hold back the first sight of the page. */
const painted = new Promise<void>((resolve) => {
  new PerformanceObserver((paints) => {
    if (paints.getEntriesByName("first-contentful-paint").length) resolve();
  }).observe({ type: "paint", buffered: true });
});

/** Resolves once the worker has been sent every file. */
export async function supply(worker: Worker): Promise<void> {
  // Creating a worker needs this thread, so nothing is unpacked here until that is over.
  const listening = new Promise<void>((resolve) => {
    worker.addEventListener("message", ({ data }) => data?.listening && resolve());
  });
  const send = async (supplied: Supply) => {
    await listening;
    const { content } = supplied;
    worker.postMessage(supplied, content instanceof ArrayBuffer ? [content] : []);
  };
  const sendFile = (path: string) => unpacked(path, listening).then(send);
  const sendInterpreter = async () => {
    interpreter ??= await unpacked(runtime.interpreter, listening);
    await send(interpreter);
  };
  // A page that is not on view is never painted.
  await Promise.race([painted, listening]);
  // Python can start with these, while the wheels are on their way.
  await Promise.all([sendInterpreter(), ...runtime.library.map(sendFile)]);
  await Promise.all(runtime.wheels.map(sendFile));
}

/** Each file is served gzipped as .bin, a type that every host knows. Many refuse .whl. */
async function unpacked(path: string, wanted: Promise<void>): Promise<Supply> {
  const name = path.slice(path.lastIndexOf("/") + 1);
  try {
    const { ok, status, body } = await download(`${path}.bin`);
    if (!ok || !body) throw new Error(`HTTP ${status}`);
    await wanted;
    const whole = new Response(body.pipeThrough(new DecompressionStream("gzip")), {
      headers: { "content-type": "application/wasm" },
    });
    const isCode = path === runtime.interpreter;
    const content = await (isCode ? WebAssembly.compileStreaming(whole) : whole.arrayBuffer());
    return { name, content };
  } catch (cause) {
    throw new Error(`${name}.bin: ${(cause as Error).message}`);
  }
}
