import * as fs from "node:fs";
import { CHUNK_BYTES } from "../core.js";

/** A file's chunks, each valid until the next. */
export function* readChunks(path: string, chunkBytes: number = CHUNK_BYTES): Generator<Uint8Array> {
  const file = fs.openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(chunkBytes);
    for (let size = fs.readSync(file, buffer); size > 0; size = fs.readSync(file, buffer))
      yield buffer.subarray(0, size);
  } finally {
    fs.closeSync(file);
  }
}
