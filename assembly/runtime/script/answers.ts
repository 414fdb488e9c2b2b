// Puts together the answers of protocol.ts.

import { LayoutKind } from "../../model/abi/heap";
import { InstanceHeader } from "../../model/abi/instance-header";
import { describeTrap, Trap } from "../../model/abi/trap";
import { HeapType } from "../../model/abi/type-bits";
import { handleOf, release } from "../heap/handles";
import { isReferenceType, layoutOf, tagged } from "../heap/objects";
import { addressOf, onStack, recordAt, sizeOf } from "../support/records";
import { textLength, textOf } from "../support/text";
import { addToAnswer, Channel } from "./channels";
import { indexOfFunction } from "./function-index";
import { Answer, Cell, Status, Value } from "./protocol";

const OTHER_OBJECT: u32 = 2;
const ARRAY: u32 = 4;
const I32_TYPE: u32 = 0x7f;
const F32_TYPE: u32 = 0x7d;
const V128_TYPE: u32 = 0x7b;

/** The values, if there are any, must follow. */
export function answer(channel: Channel, status: Status, detail: u32 = 0, valueCount: u32 = 0): void {
  const head = onStack<Answer>();
  head.status = status;
  head.detail = detail;
  head.valueCount = valueCount;
  addToAnswer(channel, addressOf(head), sizeOf<Answer>());
}

export function answerTrap(channel: Channel, kind: Trap): void {
  const words = textOf(describeTrap(kind));
  answer(channel, Status.Trapped, kind, textLength(words) as u32);
  addToAnswer(channel, words, textLength(words));
}

/** What lies in the cell beyond the value's width is left over from others. */
export function answerValue(channel: Channel, instance: InstanceHeader, type: u32, cell: Cell): void {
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
  addToAnswer(channel, addressOf(value), sizeOf<Value>());
}
