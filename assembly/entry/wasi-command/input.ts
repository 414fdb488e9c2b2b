// Reads modules. The input is streamed, so that it is never in memory whole.

import { ByteWriter } from "../../support/byte-writer";
import { MOST_LIST_BYTES } from "../../support/list-limit";
import { inputProblem } from "../command-line/messages";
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

/** `excess` says what is wrong with a file that the component could not be given. */
export function readWhole(path: string, excess: string): ByteWriter {
  const input = new Input(path);
  const content = new ByteWriter();
  for (let size = input.next(); size > 0; size = input.next()) {
    if (content.length + size > MOST_LIST_BYTES) quit(inputProblem(path, excess));
    content.bytes(input.chunk, size);
  }
  return content;
}

function openFile(path: string): Descriptor {
  const location = Location.of(path);
  const action = `read ${path}`;
  demand(path === "" ? Errno.NoEntry : location.inspect(), action);
  demand(STATUS.type === FileType.Directory ? Errno.IsDirectory : location.open(0, RIGHT_READ), action);
  return load<Descriptor>(RESULT);
}
