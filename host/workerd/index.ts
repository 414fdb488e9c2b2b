// What `import "gyre"` gives in workerd, which compiles only the modules that a worker imports.

import core from "../component/gyre.core.wasm";
import { Library } from "../library.js";

const library = new Library({
  loadCompiler: async () => core,
  loadTextParser: async () => (await import("../component/wasm-tools.core.wasm")).default,
});

export { GyreError } from "../error.js";
export const compile: Library["compile"] = library.compile.bind(library);
export const compileStreaming: Library["compileStreaming"] = library.compileStreaming.bind(library);
export const describeOsrEntry: Library["describeOsrEntry"] = library.describeOsrEntry.bind(library);
export const compileLibrary: Library["compileLibrary"] = library.compileLibrary.bind(library);
export const check: Library["check"] = library.check.bind(library);
