// What the host of `gyre wast` and its runner say to each other. host/wast/runner.ts is the other side.
//
// Every number is 32 bits, little-endian. A value is 20 bytes: its type's code in the binary format (0x7f for i32),
// then a 16-byte cell with its bits, padded with zeros. A reference is 64 bits, and null is 0. In an answer, one that the
// guest has made has `EXTERNAL_TAG` above an `i31`'s bits, above 4 for an array, or above 2 for any other object. The
// upper half of a function's cell is 1 more than the lowest index that the asked instance has for it, or 0.
//
//   command:  thread, opcode, subject, name length, value count, the name in UTF-8, the values
//   answer:   thread, the size of the rest, status, detail, value count, the values
//
//   opcode          subject            name          values      answer when it succeeds
//   0 instantiate   a module's index   (empty)       (none)      detail: the new instance's number, counted from 0
//   1 register      an instance        to import by  (none)
//   2 invoke        an instance        an export's   arguments   the results
//   3 get           an instance        a global's    (none)      its value
//   4 spawn         a new thread       (empty)       instances
//
// The first thread is number 0. `spawn` starts one with the given number, and a store and names of its own. Its first
// instances are the given ones, as `i32`s. It can only register those, and import their shared memories. Each thread
// answers in the order of its commands. A command for a thread that is busy holds up all behind it, and one for no
// thread ends the runner.
//
// With a library's code the runner is its host: it uses the C interface, and installs no handler for faults.
// A closed world's instance ends when the next one is made, and must not be named afterwards.
//
//   status
//   0 done
//   1 trapped                    detail: the `Trap`; in place of values, so many bytes of its words
//   2 unknown import             detail: the import's index
//   3 incompatible import type   detail: the import's index
//   4 unknown export             there is none of that name and kind
//   5 bad command                no such opcode, module or instance, a thread's number that is taken, or arguments
//                                that do not fit the function's type

import { CELL_BYTES } from "../../model/abi/instance";
import { Bytes } from "../../model/abi/record";

export const enum Opcode {
  Instantiate,
  Register,
  Invoke,
  Get,
  Spawn,
}

export const enum Status {
  Done,
  Trapped,
  UnknownImport,
  IncompatibleImport,
  UnknownExport,
  BadCommand,
}

/** A function has at most 1,000 parameters and 1,000 results. */
export const MOST_VALUES: u32 = 1000;
export const MOST_NAME_BYTES: u32 = 1 << 20;
/** No trap has as many words as the most values take. */
export const MOST_ANSWER_BYTES: u32 = 12 + 20 * MOST_VALUES;

@unmanaged
export class Command {
  opcode!: u32;
  subject!: u32;
  nameLength!: u32;
  valueCount!: u32;
}

@unmanaged
export class Answer {
  status!: Status;
  detail!: u32;
  valueCount!: u32;
}

@unmanaged
export class Value {
  type!: u32;
  cell!: Bytes<typeof CELL_BYTES>;
}

@unmanaged
export class Cell {
  low!: u64;
  high!: u64;
}
