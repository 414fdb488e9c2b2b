// The library of the command line and its workers. Under Node on Linux it runs the code that Gyre has made of itself, which
// is faster than V8's and is ready at once. That code installs signal handlers, so `import "gyre"` never loads it.

import { existsSync, readFileSync } from "node:fs";
import { arch } from "node:process";
import { fileURLToPath } from "node:url";
import type { RawLayout } from "../component/interfaces/gyre-compiler-compiler.js";
import type { CoreCode } from "../core.js";
import { Library } from "../library.js";
import { library as engineLibrary, IS_DENO } from "../local/library.js";
import { type Bridge, loadBridge } from "../native/bridge.js";
import { Code } from "../native/code.js";
import { CodeSpace } from "../native/code-space.js";
import type { NamedCode } from "../native/perf-map.js";
import { platform } from "../node/library.js";
import { instantiate } from "./instance.js";

/** What the build writes beside the raw output. */
export interface Manifest {
  layout: RawLayout;
  exports: NamedCode[];
}

/** Only a release build has these. */
const OUTPUT = new URL(`../self-compiled/${arch}.raw`, import.meta.url);
const MANIFEST = new URL(`../self-compiled/${arch}.json`, import.meta.url);
const FINITE_MEMORY_LIMIT = /^Max (address space|data size) +\d/m;
const NO_OVERCOMMIT = "2\n";

/** Then the bridge's large stack counts in full, though it is hardly touched, and would leave less for the compiler. */
function isMemoryRationed(): boolean {
  const read = (path: string): string => readFileSync(path, "utf8");
  return (
    FINITE_MEMORY_LIMIT.test(read("/proc/self/limits")) || read("/proc/sys/vm/overcommit_memory") === NO_OVERCOMMIT
  );
}

/** Gives nothing if this process is not to run native code. */
export function findBridge(): Bridge | undefined {
  try {
    return !existsSync(OUTPUT) || isMemoryRationed() ? undefined : loadBridge();
  } catch {
    // Another system, an older processor, or a Node that may not load add-ons.
    return undefined;
  }
}

async function loadCompiler(): Promise<CoreCode> {
  const bridge = findBridge();
  if (!bridge) return platform.loadCompiler();
  const { layout, exports }: Manifest = JSON.parse(readFileSync(MANIFEST, "utf8"));
  const output = readFileSync(OUTPUT);
  if (output.length !== layout.codeSize + layout.constantsSize)
    throw new Error(`${fileURLToPath(OUTPUT)} is damaged; install Gyre again`);
  const space = new CodeSpace(bridge, layout.constantsOffset + layout.constantsSize);
  space.writeCode(layout.codeOffset, output.subarray(0, layout.codeSize));
  space.writeConstants(layout.constantsOffset, output.subarray(layout.codeSize));
  const code = new Code({ space, exports });
  return (imports) => instantiate(code, imports);
}

/** Under Deno, native code needs a permission. */
export const library: Library = IS_DENO ? engineLibrary : new Library({ ...platform, loadCompiler });
