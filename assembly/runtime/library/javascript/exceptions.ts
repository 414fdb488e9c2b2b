// Exceptions on their way between a guest and JavaScript. One is copied each time: a guest cannot tell copies apart,
// and JavaScript knows its own by their handles. The values are cells, and a byte for the type of each follows them.

import { Context } from "../../../model/abi/context";
import { ExceptionRecord, ExceptionState } from "../../../model/abi/exception";
import { ELEMENTS_OFFSET } from "../../../model/abi/heap";
import { CELL_BYTES } from "../../../model/abi/instance";
import { describeTrap, Trap } from "../../../model/abi/trap";
import { convertForStore, readForHost } from "../../heap/handles";
import { cellOf, typeOfValue } from "../../heap/objects";
import { Address, copyForward, currentContext, store8, trap } from "../../intrinsics";
import { behind, recordAt } from "../../support/records";
import { fail, leaveWithFailure } from "../../thread/failure";
import { prepareExceptions } from "../../thread/unwinder";

@unmanaged
class ExceptionDescription {
  tag!: Address;
  /** Or 0. */
  handle!: u64;
  valueCount!: u64;
}

/** Under `js_enter`, in a callback. Makes the exception that is thrown when that returns `Trap.UncaughtException`. */
export function js_throw(tag: Address, values: Address, count: u64, handle: u64): void {
  const context = currentContext();
  prepareExceptions(context);
  const record = context.exception!;
  record.state = ExceptionState.Caught;
  record.reference = 0;
  record.tag = tag;
  record.handle = handle;
  record.valueCount = count as u32;
  copyForward(behind(record), values, count * (CELL_BYTES + 1));
  for (let i: u32 = 0; i < record.valueCount; i++) {
    const outcome = convertForStore(context.store, typeOfValue(record, i), cellOf(record, i));
    if (outcome !== Trap.None) leaveWithFailure(context, outcome);
  }
  record.state = ExceptionState.ThrownWithReferences;
  fail(context, Trap.UncaughtException, describeTrap(Trap.UncaughtException));
}

/** The one that was thrown last. */
export function js_describe_exception(context: Context, out: ExceptionDescription): void {
  const record = context.exception!;
  out.tag = record.tag;
  out.handle = record.handle;
  out.valueCount = record.valueCount;
}

/** Under `js_enter`. Writes its values, with 0 for a type that does not matter, and gives it a handle unless that is 0. */
export function js_take_exception(values: Address, handle: u64): void {
  const store = currentContext().store;
  const record = currentContext().exception!;
  const count = record.valueCount;
  copyForward(values, behind(record), count * CELL_BYTES);
  for (let i: u32 = 0; i < count; i++) {
    const type = record.state === ExceptionState.ThrownWithReferences ? typeOfValue(record, i) : 0;
    store8(values + count * CELL_BYTES + i, type);
    if (!readForHost(store, type, cellOf(record, i), values + i * CELL_BYTES)) trap(Trap.OutOfResources);
  }
  if (handle !== 0 && record.reference !== 0) {
    recordAt<ExceptionRecord>(store.heap!.base + record.reference + ELEMENTS_OFFSET).handle = handle;
  }
  record.state = ExceptionState.Caught;
  record.reference = 0;
}
