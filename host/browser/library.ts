// The library as a browser loads it. Bundlers find the modules by their URLs, which must therefore be literal.

import { Library } from "../library.js";

/** Does not stream, since that needs a server that knows the media type. */
async function loadModule(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load Gyre from ${url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export const library: Library = new Library({
  loadCompiler: () => loadModule(new URL("../component/gyre.core.wasm", import.meta.url)),
  loadTextParser: () => loadModule(new URL("../component/wasm-tools.core.wasm", import.meta.url)),
});
