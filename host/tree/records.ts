// Writes the records of a unit.

import {
  NO_OFFSET,
  RecordKind,
  TRACES_CONTEXTS,
  TRACES_EXCEPTIONS,
  UNIT_MAGIC,
  UNIT_VERSION,
} from "../model/trees/format.js";
import type { Body, Signature } from "./body.js";
import type { Label } from "./node.js";
import { TYPE_CODES, type Type } from "./types.js";

const HEADER = [UNIT_MAGIC, UNIT_VERSION];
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
  return [
    bytesField(encoder.encode(name)),
    typeof result === "string" ? [TYPE_CODES[result]] : typesField(result),
    typesField(parameters),
  ];
}

function bodyFields(body: Body, { watch = NO_OFFSET, countdown = NO_OFFSET }: BodyOptions): number[][] {
  return [[body.owner.index, watch, countdown], typesField(body.localTypes), [body.nodeCount], body.words];
}

export class Records {
  private readonly pieces: (readonly number[])[] = [HEADER];
  private file = "";

  function(signature: Signature, isExported: boolean): this {
    const kind = typeof signature.result === "string" ? RecordKind.Function : RecordKind.FunctionWithResults;
    return this.add(kind, [[Number(isExported)], ...signatureFields(signature)]);
  }

  import(module: string, signature: Signature): this {
    return this.add(RecordKind.Import, [bytesField(encoder.encode(module)), ...signatureFields(signature)]);
  }

  body(body: Body, options: BodyOptions): this {
    return this.source(body).add(RecordKind.Body, bodyFields(body, options));
  }

  entry(functionIndex: number, body: Body, loop: Label, options: BodyOptions): this {
    return this.source(body).add(RecordKind.Entry, [[functionIndex, body.indexOf(loop)], ...bodyFields(body, options)]);
  }

  deoptimizer(handler: Signature): this {
    return this.add(RecordKind.Deoptimizer, [[handler.index]]);
  }

  references(contexts: boolean, exceptions: boolean): this {
    return this.add(RecordKind.References, [[(contexts ? TRACES_CONTEXTS : 0) | (exceptions ? TRACES_EXCEPTIONS : 0)]]);
  }

  memory(pages: number): this {
    return this.add(RecordKind.Memory, [[pages]]);
  }

  data(offset: number, bytes: Uint8Array): this {
    return this.add(RecordKind.Data, [[offset], bytesField(bytes)]);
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

  private source({ file }: Body): this {
    if (file === this.file) return this;
    this.file = file;
    return this.add(RecordKind.Source, [bytesField(encoder.encode(file))]);
  }

  private add(kind: number, fields: number[][]): this {
    this.pieces.push([kind, 4 * countWords(fields)], ...fields);
    return this;
  }
}

function countWords(pieces: readonly (readonly number[])[]): number {
  return pieces.reduce((count, piece) => count + piece.length, 0);
}
