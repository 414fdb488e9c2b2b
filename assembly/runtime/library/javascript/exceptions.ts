// Exceptions on their way between a guest and JavaScript. One is copied each time: a guest cannot tell copies apart,
// and JavaScript knows its own by their handles.

import { Context } from "../../../model/abi/context";
import { EXCEPTION_HEADER_BYTES } from "../../../model/abi/exception";
import { describeTrap, Trap } from "../../../model/abi/trap";
import { Address, copyForward, currentContext } from "../../intrinsics";
import { cellBytesOf, createException, isException } from "../../store/exception-heap";
import { behind } from "../../support/records";
import { fail } from "../../thread/failure";

@unmanaged
class ExceptionDescription {
  tag!: Address;
  /** Or 0. */
  handle!: u64;
  cells!: Address;
  cellBytes!: u64;
}

/** Under `js_enter`, in a callback. Makes the exception that is thrown when that returns `Trap.UncaughtException`. */
export function js_throw(tag: Address, cells: Address, bytes: u64, handle: u64): void {
  const context = currentContext();
  createException(context, EXCEPTION_HEADER_BYTES + (bytes as u32));
  const record = context.exception!;
  record.tag = tag;
  record.handle = handle;
  copyForward(behind(record), cells, bytes);
  fail(context, Trap.UncaughtException, describeTrap(Trap.UncaughtException));
}

/** The one that was thrown last. */
export function js_describe_exception(context: Context, out: ExceptionDescription): void {
  const record = context.exception!;
  out.tag = record.tag;
  out.handle = record.handle;
  out.cells = behind(record);
  out.cellBytes = cellBytesOf(record);
}

/** Gives the one that was thrown last a handle. */
export function js_name_exception(context: Context, handle: u64): void {
  context.exception!.handle = handle;
}

export function js_is_exception(context: Context, word: u64): u64 {
  return u64(isException(context.store, word));
}
