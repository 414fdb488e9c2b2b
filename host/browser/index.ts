// What `import "gyre"` gives in a browser. Bundlers find the modules by their URLs, which must therefore be literal.

import { Library } from "../library.js";

/** Does not stream, since that needs a server that knows the media type. */
async function loadModule(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load Gyre from ${url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

const library = new Library({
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

export { GyreError } from "../error.js";
export const compile: Library["compile"] = library.compile.bind(library);
export const compileStreaming: Library["compileStreaming"] = library.compileStreaming.bind(library);
export const describeOsrEntry: Library["describeOsrEntry"] = library.describeOsrEntry.bind(library);
export const compileLibrary: Library["compileLibrary"] = library.compileLibrary.bind(library);
export const check: Library["check"] = library.check.bind(library);
