// The library as Node loads it.

import { readFileSync } from "node:fs";
import { engine } from "../engine.js";
import { Library } from "../library.js";
import { DEFAULT_TARGET } from "../machine.js";
import type { Platform } from "../platform.js";

function loadModule(fileName: string): WebAssembly.Module {
  return new engine.Module(readFileSync(new URL(`../component/${fileName}`, import.meta.url)));
}

export const platform: Platform = {
  defaultTarget: DEFAULT_TARGET,
  loadCompiler: async () => loadModule("gyre.core.wasm"),
  loadTextParser: async () => loadModule("wasm-tools.core.wasm"),
};

export const library: Library = new Library(platform);
