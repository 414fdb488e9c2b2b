// The layer that runs a session's code, for C in libgyre and for JavaScript in the Node bridge. Each of those has the
// compiler in its own way, and hands the pieces that it makes to this folder, which is all that knows their descriptors.

import { Out, Words } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { Address, callC, isProcessorSupported, load64, store64 } from "../intrinsics";
import { hideFromUnwinder, mapPages, releasePages, showToUnwinder } from "../os/index";
import { moveBytes } from "../support/bytes";
import { addressOf, recordAt, sizeOf } from "../support/records";
import { addThunk, route } from "./code";
import { CODE_SPACE_BYTES, reserveCodeSpace } from "./code-space";
import { hideAllFromDebugger } from "./debugger";
import { deoptimize } from "./deoptimization";
import * as entries from "./entries";
import { refuse } from "./failures";
import { giveBack, releasePool, takeMemory } from "./pool";
import {
  Callable,
  COUNTDOWN_OFFSET,
  contextOf,
  DEOPTIMIZER,
  HEAD_BYTES,
  Jit,
  JitFlag,
  JitOptions,
  jitOf,
  memoryOf,
  sessionOf,
  stateOf,
  tablesOf,
} from "./records";
import { USUAL_STACK_BYTES } from "./stack-room";

/** No address space has more. */
const MOST_BYTES: u64 = 1 << 47;

/** The first function that is added to it must be the deoptimizer. */
export function openJit(options: JitOptions, result: Out<Jit>): Trap {
  result.value = null;
  if (options.flags >= (JitFlag.Level1 as u64) * 2) return Trap.BadArgument;
  if (!isProcessorSupported()) return Trap.Unsupported;
  if (max(options.memoryBytes, options.stackBytes) > MOST_BYTES) return Trap.BadArgument;
  const code = reserveCodeSpace(entries.serveFunction());
  const state = code !== 0 ? mapPages(0, HEAD_BYTES + options.memoryBytes) : 0;
  const jit = jitOf(state);
  if (state === 0 || !showToUnwinder(code, CODE_SPACE_BYTES, entries.findUnwindRange(), addressOf(jit))) {
    if (code !== 0) releasePages(code, CODE_SPACE_BYTES);
    if (state !== 0) releasePages(state, HEAD_BYTES + options.memoryBytes);
    return Trap.OutOfResources;
  }
  moveBytes(addressOf(jit.options), addressOf(options), sizeOf<JitOptions>());
  jit.codeStart = code;
  jit.codeTop = code;
  jit.lowestWatch = COUNTDOWN_OFFSET;
  contextOf(jit).stackBytes = options.stackBytes !== 0 ? options.stackBytes : USUAL_STACK_BYTES;
  sessionOf(jit).surveyedBytes = options.stackBytes !== 0 ? u64.MAX_VALUE : 0;
  sessionOf(jit).surveyStack = entries.surveyStack();
  sessionOf(jit).callback = entries.serveFunction();
  sessionOf(jit).onTrap = entries.noteTrap();
  refuse(jit, Trap.None, "");
  result.value = jit;
  return Trap.None;
}

export function closeJit(jit: Jit): void {
  hideAllFromDebugger(jit);
  hideFromUnwinder(jit.codeStart);
  releasePool(jit);
  releasePages(jit.codeStart, CODE_SPACE_BYTES);
  releasePages(stateOf(jit), HEAD_BYTES + jit.options.memoryBytes);
}

/** Takes the session's callback for a function that it has just been told of. Null if there is no room. */
export function addFunction(jit: Jit, callback: Address, size: u64): Callable | null {
  const callable = recordAt<Callable | null>(takeMemory(jit, sizeOf<Callable>()));
  const code = callable !== null ? addThunk(jit, callback, size) : null;
  if (callable === null || code === null) {
    giveBack(jit, addressOf(callable));
    return null;
  }
  callable.jit = jit;
  callable.index = code.descriptor.functionIndex;
  callable.callback = code;
  tablesOf(jit).functions[callable.index] = callable;
  route(callable, null);
  return callable;
}

/** `body(data, jit, cells)` runs whenever the function has no code. */
export function setBody(callable: Callable, body: Address, data: Address): void {
  callable.body = body;
  callable.data = data;
}

export function dataOf(callable: Callable): Address {
  return callable.data;
}

/** Makes the `count`th guard that runs from now on fail, in code that counts them. Gives what was left of the last count. */
export function failGuardAfter(jit: Jit, count: u64): u64 {
  const countdown = memoryOf(jit) + (COUNTDOWN_OFFSET as i64);
  const left = max(load64(countdown) as i64, 0);
  store64(countdown, count);
  return left as u64;
}

export function codeBytesOf(jit: Jit): u64 {
  return jit.codeBytes;
}

/** `SessionState.callback` */
export function serveFunction(index: u64, state: Address, cells: Words): Trap {
  const jit = jitOf(state);
  if (index === DEOPTIMIZER) return deoptimize(jit, cells);
  const callable = tablesOf(jit).functions[index];
  if (callable.body === 0)
    return refuse(jit, Trap.MissingImport, "a function was called that has neither code nor a body");
  return callC(callable.data, addressOf(jit), addressOf(cells), callable.body) as Trap;
}
