// Turns a module into raw code for this machine.

import type { RawLayout } from "../component/interfaces/gyre-compiler-compiler.js";
import { CHUNK_BYTES } from "../core.js";
import { GyreError } from "../error.js";
import type { Linked, Steps } from "../library.js";
import { library } from "../local/library.js";
import { concatenate, isComponent, type Source } from "../source.js";
import { loadBridge } from "./bridge.js";
import { CodeSpace, type MappedCode } from "./code-space.js";
import { type Bytes, copyOfBytes, isBytes, isObject } from "./idl.js";
import { compilerOptions, type ModuleOptions } from "./options.js";
import { addToPerfMap } from "./perf-map.js";
import { CompileError } from "./trap.js";

const RAW: Steps = { adjust: (options) => options.setEmit("raw") };
/** The failures that are the module's fault. */
const REFUSALS = ["malformed", "invalid", "unsupported", "limit"];

export { library };

// The constructors of the standard's interface cannot wait.
await library.core();

/** A module in the binary format, in bytes of its own. All that `source` has at the call is read before it returns. */
export async function binaryOf(source: Source | Bytes): Promise<Uint8Array> {
  const stable = stableSource(source);
  if (stable instanceof Uint8Array && stable[0] === 0) return stable;
  const chunks: Uint8Array[] = [];
  try {
    for await (const chunk of library.binaryChunks(stable)) chunks.push(copyOfBytes(chunk));
  } catch (error) {
    throw asStandard(error);
  }
  return concatenate(chunks);
}

function stableSource(source: Source | Bytes): Source {
  if (typeof source === "string") return source;
  if (isBytes(source)) return copyOfBytes(source);
  if (isObject(source) && Symbol.iterator in source) return Array.from(source, copyOfBytes);
  if (isObject(source) && Symbol.asyncIterator in source) return source;
  throw new TypeError("give the module as bytes, as text, or as a stream or iterable of Uint8Array");
}

export async function compileAndMap(bytes: Uint8Array, options: ModuleOptions): Promise<MappedCode> {
  const linked = await library.link(bytes, compilerOptions(options), RAW).catch((error) => {
    throw asStandard(error);
  });
  return map(linked, options);
}

export function compileAndMapNow(bytes: Uint8Array, options: ModuleOptions): MappedCode {
  let linked: Linked;
  try {
    linked = library.linkNow(bytes, compilerOptions(options), RAW);
  } catch (error) {
    throw asStandard(error);
  }
  return map(linked, options);
}

/** The standard's interface knows only modules. */
export function isValid(bytes: Uint8Array): boolean {
  if (isComponent(bytes)) return false;
  const core = library.loadedCore();
  const validation = core.call(() => new core.compiler.Validation());
  try {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      core.call(() => validation.feed(bytes.subarray(at, at + CHUNK_BYTES)));
    }
    core.call(() => validation.finish());
    return true;
  } catch (error) {
    if (asStandard(error) instanceof CompileError) return false;
    throw error;
  } finally {
    core.drop(validation);
  }
}

/** A refusal becomes a `CompileError`, with what the `GyreError` tells. */
function asStandard(error: unknown): unknown {
  if (!(error instanceof GyreError) || !REFUSALS.includes(error.kind)) return error;
  const { message, kind, offset, functionIndex } = error;
  return Object.assign(new CompileError(message), { kind, offset, functionIndex });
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
