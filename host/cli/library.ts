// The command line has one entry for Node and Deno, so no export condition can choose its loader.

import type { Library } from "../library.js";

export const IS_DENO: boolean = "Deno" in globalThis;

export const library: Library = (await (IS_DENO ? import("../deno/library.js") : import("../node/library.js"))).library;
