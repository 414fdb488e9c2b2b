// Exceptions on their way between a guest and JavaScript. One is copied each time: a guest cannot tell copies apart,
// and JavaScript knows its own by their handles.

import { Context } from "../../../model/abi/context";
import { EXCEPTION_HEADER_BYTES, ExceptionRecord } from "../../../model/abi/exception";
import { Trap } from "../../../model/abi/trap";
import { createException, exceptionBytes, isException } from "../../exception-heap";
import { fail } from "../../failure";
import { Address, copyForward, currentContext, load64, store64 } from "../../intrinsics";
import { describeTrap } from "../../trap-words";

function inFlight(store: Address): Address {
  return load64(store + offsetof<Context>("exception"));
}

/** Under `js_enter`, in a callback. Makes the exception that is thrown when that returns `Trap.UncaughtException`. */
export function js_throw(tag: Address, cells: Address, bytes: u64, handle: u64): void {
  const store = currentContext();
  createException(store, EXCEPTION_HEADER_BYTES + (bytes as u32));
  store64(inFlight(store) + offsetof<ExceptionRecord>("tag"), tag);
  copyForward(inFlight(store) + EXCEPTION_HEADER_BYTES, cells, bytes);
  js_name_exception(store, handle);
  fail(store, Trap.UncaughtException, describeTrap(Trap.UncaughtException));
}

/** Writes four words of the one that was thrown last: its tag, its handle or 0, and the address and size of its cells. */
export function js_describe_exception(store: Address, out: Address): void {
  const record = inFlight(store);
  store64(out, load64(record + offsetof<ExceptionRecord>("tag")));
  store64(out + 8, load64(record + offsetof<ExceptionRecord>("handle")));
  store64(out + 16, record + EXCEPTION_HEADER_BYTES);
  store64(out + 24, exceptionBytes(record) - EXCEPTION_HEADER_BYTES);
}

/** Gives the one that was thrown last a handle. */
export function js_name_exception(store: Address, handle: u64): void {
  store64(inFlight(store) + offsetof<ExceptionRecord>("handle"), handle);
}

export function js_is_exception(store: Address, word: u64): u64 {
  return u64(isException(store, word));
}
