// Streams the input, so that it is never in memory whole.

import { inputProblem, MOST_PRELOAD_BYTES, PRELOAD_TOO_LARGE } from "../command-line/messages";
import { Location, STATUS } from "./location";
import { demand, quit, RESULT, readSome } from "./process";
import { Descriptor, Errno, FileType, RIGHT_READ, STANDARD_INPUT } from "./wasi_snapshot_preview1";

/** Larger chunks cost fewer calls; smaller ones stay in the cache between the read and the copy. */
export const CHUNK_BYTES: i32 = 256 << 10;

export class Input {
  /** The address of what `next` read. */
  readonly chunk: usize = heap.alloc(CHUNK_BYTES);
  private readonly file: Descriptor;

  constructor(private readonly path: string) {
    this.file = path === "-" ? STANDARD_INPUT : openFile(path);
  }

  /** Returns the size of the next chunk: 0 at the end. */
  next(): i32 {
    const errno = readSome(this.file, this.chunk, CHUNK_BYTES);
    if (errno !== Errno.Success) demand(errno, `read ${this.path}`);
    return load<i32>(RESULT);
  }
}

export function readPreload(path: string): ArrayBuffer {
  const input = new Input(path);
  let bytes = new ArrayBuffer(CHUNK_BYTES);
  let total = 0;
  for (let size = input.next(); size > 0; size = input.next()) {
    if (total + size > MOST_PRELOAD_BYTES) quit(inputProblem(path, PRELOAD_TOO_LARGE));
    if (total + size > bytes.byteLength)
      bytes = changetype<ArrayBuffer>(__renew(changetype<usize>(bytes), 2 * bytes.byteLength));
    memory.copy(changetype<usize>(bytes) + total, input.chunk, size);
    total += size;
  }
  return bytes.slice(0, total);
}

function openFile(path: string): Descriptor {
  const location = Location.of(path);
  const action = `read ${path}`;
  demand(path === "" ? Errno.NoEntry : location.inspect(), action);
  demand(STATUS.type === FileType.Directory ? Errno.IsDirectory : location.open(0, RIGHT_READ), action);
  return load<Descriptor>(RESULT);
}
