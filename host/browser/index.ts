// What `import "gyre"` gives in a browser.

import type { Library } from "../library.js";
import { library } from "./library.js";

export { GyreError } from "../error.js";
export const compile: Library["compile"] = library.compile.bind(library);
export const compileStreaming: Library["compileStreaming"] = library.compileStreaming.bind(library);
export const describeOsrEntry: Library["describeOsrEntry"] = library.describeOsrEntry.bind(library);
export const compileLibrary: Library["compileLibrary"] = library.compileLibrary.bind(library);
export const check: Library["check"] = library.check.bind(library);
