// The library as a browser loads it. Bundlers find the modules by their URLs, which must therefore be literal.

import { Library } from "../library.js";

/** Does not stream, since that needs a server that knows the media type. */
async function loadModule(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load Gyre from ${url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export const library: Library = new Library({
  async loadCompiler() {
    const [core, core2, core3] = await Promise.all([
      loadModule(new URL("../component/gyre.core.wasm", import.meta.url)),
      loadModule(new URL("../component/gyre.core2.wasm", import.meta.url)),
      loadModule(new URL("../component/gyre.core3.wasm", import.meta.url)),
    ]);
    return { "gyre.core.wasm": core, "gyre.core2.wasm": core2, "gyre.core3.wasm": core3 };
  },
  loadTextParser: () => loadModule(new URL("../component/wasm-tools.core.wasm", import.meta.url)),
});
