// The entry points of the `session` resource.

import { Session } from "../../driver/jit/session";
import { OptionsBuilder } from "../requests/options-builder";
import { retain } from "./lifetimes";
import { Returned, returnList, returnWords } from "./results";

/** A collection visits all the trees that a session keeps, and a call leaves little garbage. */
const CALLS_PER_COLLECTION: i32 = 256;

let calls: i32 = 0;

/** @witImport jit#[resource-new]session */
declare function newHandle(resource: usize): u32;

/** @witExport jit#[constructor]session */
export function createSession(options: OptionsBuilder, state: u64, memory: u64): u32 {
  return newHandle(retain(new Session(options.use(), state, memory)));
}

/** @witExport jit#[method]session.add */
export function addToSession(self: Session, unit: usize, size: i32): Returned {
  const code = self.add(unit, size);
  return returnWords([
    changetype<u32>(code.bytes),
    code.bytes.byteLength,
    code.liveLocals.dataStart as u32,
    code.liveLocals.length,
    code.stackTypes.dataStart as u32,
    code.stackTypes.length,
  ]);
}

/** @witExport jit#[method]session.runtime */
export function sessionRuntime(self: Session): Returned {
  return returnList<u8>(self.runtime());
}

/** @witExport jit#[method]session.invoker */
export function sessionInvoker(self: Session, index: u32, isForEntry: bool): Returned {
  return returnList<u8>(self.invoker(index, isForEntry));
}

/** @witExport jit#[method]session.callback */
export function sessionCallback(self: Session, index: u32): Returned {
  return returnList<u8>(self.callback(index));
}

/**
 * @witPostReturn jit#[method]session.add
 * @witPostReturn jit#[method]session.invoker
 * @witPostReturn jit#[method]session.callback
 */
export function collectNowAndThen(_result: Returned): void {
  if (++calls % CALLS_PER_COLLECTION === 0) __collect();
}
