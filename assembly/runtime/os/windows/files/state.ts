// What files and streams keep for the whole process. It starts as zeros, which is also a free SRWLOCK.

import { Bytes, Flag, Inline } from "../../../../model/abi/record";
import { Address } from "../../../intrinsics";

/** Of one read from a console. */
export const TYPED_UNITS: u32 = 256;
/** As UTF-8, with half a surrogate pair from the read before. */
export const TYPED_BYTES: u32 = 3 * TYPED_UNITS + 3;
export const STREAM_MARKS: u32 = 128;

/** What was read from the console, and not yet by the guest. */
@unmanaged
export class TypedText {
  lock!: u64;
  next!: u32;
  end!: u32;
  /** The first half of a surrogate pair that ended the last read, or 0. */
  heldUnit!: u32;
  /** The console has the rest of a line, which no query of it shows. */
  isInLine!: Flag;
  /** That rest is behind a Ctrl+Z. */
  dropsLine!: Flag;
  bytes!: Bytes<typeof TYPED_BYTES>;
}

@unmanaged
export class FileState {
  scanLock!: u64;
  /** Of the first in the list of scans.ts, or 0. */
  scans!: Address;
  /** The start of a character that ended the last write to the console: up to three bytes, and their count on top. */
  unfinishedCharacter!: u32;
  hasWrittenEscape!: Flag;
  ignoresBrokenPipes!: Flag;
  /** See kinds.ts. */
  streamMarks!: Bytes<typeof STREAM_MARKS>;
  typed!: Inline<TypedText>;
}
