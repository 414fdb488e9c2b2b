// The library for a process on this machine. The command line, its workers and `gyre/native` each have one entry for
// Node and Deno, so no export condition can choose their loader.

import { library as denoLibrary } from "../deno/library.js";
import type { Library } from "../library.js";
import { library as nodeLibrary } from "../node/library.js";

export const IS_DENO: boolean = "Deno" in globalThis;

export const library: Library = IS_DENO ? denoLibrary : nodeLibrary;
