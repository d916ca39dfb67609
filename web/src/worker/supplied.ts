/** Pyodide and micropip ask for their files as usual, and get what the page has sent. */
import type { Supply } from "../engine/supplies";

/** The build fills it in. */
declare const SUPPLIED_NAMES: string[];

const arriving = new Map(SUPPLIED_NAMES.map((name) => [name, arrival(name)]));
const fetchFromHost = globalThis.fetch.bind(globalThis);
const contents = new WeakMap<Response, Supply["content"]>();

function arrival(name: string): Promise<Supply["content"]> {
  return new Promise((resolve) => {
    addEventListener("message", function hear({ data }: MessageEvent<Partial<Supply> | null>) {
      if (data?.name !== name || !data.content) return;
      removeEventListener("message", hear);
      resolve(data.content);
    });
  });
}

globalThis.fetch = async (input, options) => {
  const address = input instanceof Request ? input.url : String(input);
  const name = address.slice(address.lastIndexOf("/") + 1);
  const content = await arriving.get(name);
  arriving.delete(name);
  if (!content) return fetchFromHost(input, options);
  // A response with a real body would copy it.
  const response = Object.assign(new Response(), { arrayBuffer: async () => content });
  contents.set(response, content);
  return response;
};

WebAssembly.instantiateStreaming = async (response, imports) => {
  const module = contents.get(await response) as WebAssembly.Module;
  return { module, instance: await WebAssembly.instantiate(module, imports) };
};

postMessage({ listening: true });
