// The library as Deno loads it.

import { arch } from "node:process";
import { Library } from "../library.js";

export const library: Library = new Library({
  defaultTarget: arch,
  loadCompiler: async () => (await import("./core-module.js")).default,
  loadTextParser: async () => (await import("./text-parser.js")).default,
});
