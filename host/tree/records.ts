// Writes the records of a unit.

import type { Body, Signature } from "./body.js";
import { TYPE_CODES, type Type } from "./kinds.js";
import type { Label } from "./node.js";

const HEADER = [0x7479_6700, 1];
const RecordKind = { function: 1, import: 2, body: 3, entry: 4, deoptimizer: 5, memory: 6, data: 7 };
const NO_OFFSET = 0x8000_0000;
const encoder = new TextEncoder();

/** Offsets in the memory. */
export interface BodyOptions {
  /** An i32 that is set to invalidate the code: its resumable calls then deoptimize as they return. */
  watch?: number | undefined;
  /** An i64 that each guard counts down. The guard that makes it 0 fails. */
  countdown?: number | undefined;
}

function bytesField(bytes: Uint8Array): number[] {
  const words = new Uint32Array((bytes.length + 3) >> 2);
  new Uint8Array(words.buffer).set(bytes);
  return [bytes.length].concat(Array.from(words));
}

function typesField(types: readonly Type[]): number[] {
  return [types.length, ...types.map((type) => TYPE_CODES[type])];
}

function signatureFields({ name, result, parameters }: Signature): number[][] {
  return [bytesField(encoder.encode(name)), [TYPE_CODES[result]], typesField(parameters)];
}

function bodyFields(body: Body, { watch = NO_OFFSET, countdown = NO_OFFSET }: BodyOptions): number[][] {
  return [[body.owner.index, watch, countdown], typesField(body.localTypes), [body.nodeCount], body.words];
}

export class Records {
  private readonly pieces: (readonly number[])[] = [HEADER];

  function(signature: Signature, isExported: boolean): this {
    return this.add(RecordKind.function, [[Number(isExported)], ...signatureFields(signature)]);
  }

  import(module: string, signature: Signature): this {
    return this.add(RecordKind.import, [bytesField(encoder.encode(module)), ...signatureFields(signature)]);
  }

  body(body: Body, options: BodyOptions): this {
    return this.add(RecordKind.body, bodyFields(body, options));
  }

  entry(functionIndex: number, body: Body, loop: Label, options: BodyOptions): this {
    return this.add(RecordKind.entry, [[functionIndex, body.indexOf(loop)], ...bodyFields(body, options)]);
  }

  deoptimizer(handler: Signature): this {
    return this.add(RecordKind.deoptimizer, [[handler.index]]);
  }

  memory(pages: number): this {
    return this.add(RecordKind.memory, [[pages]]);
  }

  data(offset: number, bytes: Uint8Array): this {
    return this.add(RecordKind.data, [[offset], bytesField(bytes)]);
  }

  encode(): Uint8Array<ArrayBuffer> {
    const words = new Uint32Array(countWords(this.pieces));
    let offset = 0;
    for (const piece of this.pieces) {
      words.set(piece, offset);
      offset += piece.length;
    }
    return new Uint8Array(words.buffer);
  }

  private add(kind: number, fields: number[][]): this {
    this.pieces.push([kind, 4 * countWords(fields)], ...fields);
    return this;
  }
}

function countWords(pieces: readonly (readonly number[])[]): number {
  return pieces.reduce((count, piece) => count + piece.length, 0);
}
