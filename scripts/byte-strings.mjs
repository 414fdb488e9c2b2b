// An asc transform for the runtime. Its strings are ASCII and go to the system or to C, and every output carries them.
// So each literal is only its bytes and a NUL, with no object's header and no alignment. `textOf` in
// assembly/runtime/support/text.ts gives their address.

import { Compiler } from "assemblyscript";
import binaryen from "assemblyscript/binaryen";
import { Transform } from "assemblyscript/transform";
import { BuildError } from "./errors.mjs";
import { demandPatchSite } from "./patch.mjs";

/** @import { Program } from "assemblyscript" */
/** @typedef {Parameters<NonNullable<Transform["afterCompile"]>>[0]} BinaryenModule */

/** One process also compiles modules that have ordinary strings. @type {WeakSet<Program>} */
const runtimePrograms = new WeakSet();

const placeObject = Compiler.prototype.ensureStaticStringPtr;
demandPatchSite(placeObject, "asc's compiler", "ensureStaticStringPtr");

/** @this {Compiler} @param {string} text */
Compiler.prototype.ensureStaticStringPtr = function (text) {
  if (!runtimePrograms.has(this.program)) return placeObject.call(this, text);
  const segment = this.stringSegments.get(text) ?? this.addAlignedMemorySegment(Buffer.from(`${text}\0`, "latin1"), 1);
  this.stringSegments.set(text, segment);
  return segment.offset;
};

/** asc declares this method as private. */
const privateMethods = /** @type {{ initDefaultMemory: (size: unknown) => void }} */ (
  /** @type {unknown} */ (Compiler.prototype)
);
const closeMemory = privateMethods.initDefaultMemory;
demandPatchSite(closeMemory, "asc's compiler", "initDefaultMemory");

/**
 * Ends the data with a byte that is not 0. Binaryen drops zeros at the end, such as the last literal's NUL, since a wasm
 * memory has them anyway. But in an output, other data follows.
 * @this {Compiler} @param {unknown} size
 */
privateMethods.initDefaultMemory = function (size) {
  if (runtimePrograms.has(this.program)) this.addAlignedMemorySegment(Uint8Array.of(1), 1);
  closeMemory.call(this, size);
};

export class ByteStringTransform extends Transform {
  /** @param {Program} program */
  afterInitialize(program) {
    runtimePrograms.add(program);
  }

  /** The library's functions on strings would look for the header. @param {BinaryenModule} module */
  afterCompile(module) {
    for (let i = 0; i < module.getNumFunctions(); i++) {
      const { name } = binaryen.getFunctionInfo(module.getFunctionByIndex(i));
      if (/^~lib\/(util\/)?string\//.test(name)) throw new BuildError(`the runtime's strings cannot serve ${name}`);
    }
  }
}
