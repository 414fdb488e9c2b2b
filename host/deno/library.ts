// The library as Deno loads it.

import { Library } from "../library.js";
import { DEFAULT_TARGET } from "../machine.js";

export const library: Library = new Library({
  defaultTarget: DEFAULT_TARGET,
  loadCompiler: async () => (await import("./core-module.js")).default,
  loadTextParser: async () => (await import("./text-parser.js")).default,
});
