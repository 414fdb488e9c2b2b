// Turns a module into raw code for this machine.

import type { RawLayout, Symbol as RawSymbol } from "../component/interfaces/gyre-compiler-compiler.js";
import { CHUNK_BYTES } from "../core.js";
import { GyreError } from "../error.js";
import type { Library, Linked, Steps } from "../library.js";
import type { CompileOptions } from "../options.js";
import type { Source } from "../source.js";
import { loadBridge } from "./bridge.js";
import { CodeSpace } from "./code-space.js";
import { addToPerfMap } from "./perf-map.js";

const COMPILER_OPTIONS = [
  "optimizationLevel",
  "disable",
  "verify",
  "guardRegions",
  "interruptible",
  "unknownImports",
] as const;

export interface ModuleOptions extends Pick<CompileOptions, (typeof COMPILER_OPTIONS)[number]> {
  /** Names the functions for `perf`, in /tmp/perf-PID.map. */
  perfMap?: boolean;
}

export const MODULE_OPTIONS: readonly string[] = [...COMPILER_OPTIONS, "perfMap"];

export interface MappedCode {
  space: CodeSpace;
  exports: RawSymbol[];
}

const RAW: Steps = { adjust: (options) => options.setEmit("raw") };

export const library: Library = (
  await ("Deno" in globalThis ? import("../deno/library.js") : import("../node/library.js"))
).library;
// The constructors of the standard's interface cannot wait.
await library.core();

export async function compileAndMap(source: Source, options: ModuleOptions): Promise<MappedCode> {
  return map(await library.link(source, compilerOptions(options), RAW), options);
}

export function compileAndMapNow(bytes: Uint8Array, options: ModuleOptions): MappedCode {
  return map(library.linkNow(bytes, compilerOptions(options), RAW), options);
}

export function checkOptionNames(options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new GyreError({ kind: "usage", message: `there is no option "${unknown}"; choose among ${known.join(", ")}` });
}

function compilerOptions(options: ModuleOptions): CompileOptions {
  return Object.fromEntries(COMPILER_OPTIONS.map((name) => [name, options[name]]));
}

function map({ core, compilation }: Linked, { perfMap }: ModuleOptions): MappedCode {
  let space: CodeSpace | undefined;
  try {
    const layout: RawLayout = core.call(() => compilation.rawLayout());
    space = new CodeSpace(loadBridge(), layout.constantsOffset + layout.constantsSize);
    const read = (size: number): Uint8Array => core.call(() => compilation.read(Math.min(size, CHUNK_BYTES)));
    for (let done = 0; done < layout.codeSize; done += CHUNK_BYTES) {
      space.writeCode(layout.codeOffset + done, read(layout.codeSize - done));
    }
    for (let done = 0; done < layout.constantsSize; done += CHUNK_BYTES) {
      space.writeConstants(layout.constantsOffset + done, read(layout.constantsSize - done));
    }
    if (perfMap)
      addToPerfMap(
        space.start,
        core.call(() => compilation.rawFunctions()),
      );
    return { space, exports: core.call(() => compilation.rawExports()) };
  } catch (error) {
    space?.release();
    throw error;
  } finally {
    core.drop(compilation);
  }
}
