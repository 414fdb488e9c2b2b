// Turns a module into raw code for this machine.

import type { RawLayout } from "../component/interfaces/gyre-compiler-compiler.js";
import { CHUNK_BYTES } from "../core.js";
import type { Library, Linked, Steps } from "../library.js";
import type { Source } from "../source.js";
import { loadBridge } from "./bridge.js";
import { CodeSpace, type MappedCode } from "./code-space.js";
import { compilerOptions, type ModuleOptions } from "./options.js";
import { addToPerfMap } from "./perf-map.js";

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
