// What the host of `gyre wast` and its runner say to each other. host/wast/runner.ts is the other side.
//
// Every number is 32 bits, little-endian. A value is 20 bytes: its type's code in the binary format (0x7f for i32),
// then a 16-byte cell with its bits, padded with zeros. A reference is 64 bits, and null is 0. In an answer, one that the
// guest has made has `EXTERNAL_TAG` above an `i31`'s bits, above 4 for an array, or above 2 for any other object. The
// upper half of a function's cell is 1 more than the lowest index that the asked instance has for it, or 0.
//
//   command:  opcode, subject, name length, value count, the name in UTF-8, the values
//   answer:   status, detail, value count, the values
//
//   opcode          subject            name          values      answer when it succeeds
//   0 instantiate   a module's index   (empty)       (none)      detail: the new instance's number, counted from 0
//   1 register      an instance        to import by  (none)
//   2 invoke        an instance        an export's   arguments   the results
//   3 get           an instance        a global's    (none)      its value
//   4 spawn         a descriptor       (empty)       instances
//
// `spawn` starts a thread with a store and names of its own, which reads its commands from the descriptor and answers
// there. Its first instances are the given ones, as `i32`s. It can only register those, and import their shared memories.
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
//   5 bad command                no such opcode, module or instance, or arguments that do not fit the function's type

import { LayoutKind } from "../../model/abi/heap";
import { CELL_BYTES } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Bytes } from "../../model/abi/record";
import { describeTrap, Trap } from "../../model/abi/trap";
import { HeapType } from "../../model/abi/type-bits";
import { handleOf, release } from "../heap/handles";
import { isReferenceType, layoutOf, tagged } from "../heap/objects";
import { writeBytes } from "../os/index";
import { addressOf, onStack, recordAt, sizeOf } from "../support/records";
import { textLength, textOf } from "../support/text";
import { indexOfFunction } from "./function-index";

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

const OTHER_OBJECT: u32 = 2;
const ARRAY: u32 = 4;
const I32_TYPE: u32 = 0x7f;
const F32_TYPE: u32 = 0x7d;
const V128_TYPE: u32 = 0x7b;

@unmanaged
export class Command {
  opcode!: u32;
  subject!: u32;
  nameLength!: u32;
  valueCount!: u32;
}

@unmanaged
class Answer {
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

/** The values, if there are any, must follow. */
export function answer(output: i32, status: Status, detail: u32 = 0, valueCount: u32 = 0): void {
  const head = onStack<Answer>();
  head.status = status;
  head.detail = detail;
  head.valueCount = valueCount;
  writeBytes(output, addressOf(head), sizeOf<Answer>());
}

export function answerTrap(output: i32, kind: Trap): void {
  const words = textOf(describeTrap(kind));
  answer(output, Status.Trapped, kind, textLength(words) as u32);
  writeBytes(output, words, textLength(words));
}

/** What lies in the cell beyond the value's width is left over from others. */
export function answerValue(output: i32, instance: InstanceHeader, type: u32, cell: Cell): void {
  const store = instance.context.store;
  const value = onStack<Value>();
  const padded = recordAt<Cell>(value.cell);
  value.type = type;
  padded.low = type === I32_TYPE || type === F32_TYPE ? (cell.low as u32 as u64) : cell.low;
  padded.high = type === V128_TYPE ? cell.high : 0;
  if (type === HeapType.Func && cell.low !== 0) padded.high = indexOfFunction(instance, cell.low) + 1;
  const handle = isReferenceType(type) || type === HeapType.Extern ? handleOf(store, cell.low) : null;
  if (handle !== null) {
    padded.low = tagged(
      layoutOf(store.heap!.base, handle.reference).kind >= LayoutKind.NumberArray ? ARRAY : OTHER_OBJECT,
    );
    release(handle);
  }
  writeBytes(output, addressOf(value), sizeOf<Value>());
}
