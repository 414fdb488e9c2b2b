// The enums of wasi:filesystem/types.

import { FileType, Result } from "../../../os/types";
import { Answer, ByteOutcome, giveByte } from "../outcomes";
import { Rep, StreamFailure } from "../records";
import { resourceAt } from "../resources";
import { Guest, sessionOf } from "../session";

// Of `error-code`: how many cases it has, and the one for `io`.
const CASE_COUNT: u32 = 37;
const INPUT_OUTPUT: Answer = 13;

// The cases of `descriptor-type` that `FileType` numbers otherwise.
const SYMBOLIC_LINK: u8 = 5;
const REGULAR_FILE: u8 = 6;

/** Keeps a result that is no error. An error that 0.2 lacks, such as too many open files, becomes `io`. */
export function fileAnswer(result: Result): Answer {
  if (result >= 0) return result;
  // The `ErrorCode` of each case. As a constant of the file, the table would be in every output.
  // biome-ignore format: each row is named by its comment
  const codes = memory.data<u8>([
    2, 6, 7, 8, 10, 16, // access would-block already bad-descriptor busy deadlock
    19, 20, 22, 25, 26, 27, // quota exist file-too-large illegal-byte-sequence in-progress interrupted
    28, 29, 31, 32, 34, 35, // invalid io is-directory loop too-many-links message-size
    37, 43, 44, 46, 48, 51, // name-too-long no-device no-entry no-lock insufficient-memory insufficient-space
    54, 55, 56, 58, 59, 60, // not-directory not-empty not-recoverable unsupported no-tty no-such-device
    61, 63, 64, 69, 70, 74, // overflow not-permitted pipe read-only invalid-seek text-file-busy
    75, // cross-device
  ]);
  for (let i: u32 = 0; i < CASE_COUNT; i++) if ((load<u8>(codes + i) as Result) === -result) return ~(i as Answer);
  return ~INPUT_OUTPUT;
}

export function giveFileResult(out: ByteOutcome, result: Result): void {
  giveByte(out, fileAnswer(result));
}

/** A pipe or a socket is `unknown`, as in wasmtime: preview 1's adapter traps on a socket. */
export function descriptorType(type: FileType): u8 {
  if (type === FileType.SymbolicLink) return SYMBOLIC_LINK;
  return type === FileType.RegularFile ? REGULAR_FILE : (type as u8);
}

export function wasi2_filesystem_error_code(guest: Guest, rep: Rep, out: ByteOutcome): void {
  const failure = resourceAt<StreamFailure>(sessionOf(guest), rep);
  giveFileResult(out, failure.isFromSocket ? 0 : failure.result);
}
