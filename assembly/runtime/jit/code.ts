// The life of a piece of code. Any thread may begin and stage it. The thread that runs the JIT installs it, and may
// invalidate it. Once that has discarded it too, it is freed as soon as a search of the stack finds no frame of it.

import { PieceDescriptor, UnwindRange } from "../../model/abi/session";
import { Trap } from "../../model/abi/trap";
import { Address, load32, load64, store32, store64 } from "../intrinsics";
import { nameForProfiler } from "../os/index";
import { moveBytes } from "../support/bytes";
import { lock, unlock } from "../support/lock";
import { addressOf, addressOfField, onStack, recordAt, sizeOf } from "../support/records";
import { codeAt, fillRoom, findRoom, freeRoom } from "./code-space";
import { hideFromDebugger, showToDebugger } from "./debugger";
import { refuse } from "./failures";
import { giveBack, takeMemory } from "./pool";
import { Callable, Code, has, isRunning, Jit, JitFlag, memoryOf, referenceTo, tablesOf, WATCH_BYTES } from "./records";
import { beginWalk, stepOut, Walk } from "./stack";

/** A search of the stack waits for so many discards, and one more for each `FRAMES_PER_DISCARD` frames of the last. */
const LEAST_DISCARDS: i64 = 8;
const FRAMES_PER_DISCARD: i64 = 16;

/** A record with a watch, which a tree must know before it is compiled. Null if the JIT has no more room. */
export function beginCode(jit: Jit): Code | null {
  const code = beginThunk(jit);
  if (code === null) return null;
  lock(addressOfField(jit.lock));
  if (jit.freeWatch !== 0) {
    code.watch = jit.freeWatch;
    jit.freeWatch = load32(watchOf(code));
  } else if (jit.lowestWatch > -(WATCH_BYTES as i32)) {
    jit.lowestWatch -= 4;
    code.watch = jit.lowestWatch;
  }
  unlock(addressOfField(jit.lock));
  if (code.watch !== 0) store32(watchOf(code), 0);
  else giveBack(jit, addressOf(code));
  return code.watch !== 0 ? code : null;
}

/** Takes a copy of what the session has made. False if there is no room. */
export function stageCode(code: Code, bytes: Address, size: u64): bool {
  code.size = size as u32;
  code.staged = takeMemory(code.jit, size);
  if (code.staged === 0 || !findRoom(code)) return false;
  moveBytes(code.staged, bytes, size);
  code.descriptor = descriptorOf(code, code.staged);
  for (const patch of code.descriptor.patches)
    store64(code.staged + patch.offset, load64(code.staged + patch.offset) + code.address);
  const offset = (code.address - code.jit.codeStart) as u32;
  for (const range of code.descriptor.unwindRanges) {
    range.start += offset;
    range.end += offset;
    range.info += offset;
  }
  return true;
}

/** For the system's unwinder. Null if the code has no frame there. */
export function findUnwindRange(address: Address, jit: Jit): UnwindRange | null {
  const offset = (address - jit.codeStart) as u32;
  for (const range of codeAt(jit, address).descriptor.unwindRanges)
    if (offset >= range.start && offset < range.end) return range;
  return null;
}

/** From now on the calls of its function reach it, unless it is an entry. Frames of earlier code run on. */
export function installCode(code: Code): Trap {
  if (code.staged === 0) return refuse(code.jit, Trap.BadArgument, "the code is installed already");
  if (!place(code)) return refuse(code.jit, Trap.OutOfResources, "the system refuses to make pages executable");
  if (!code.descriptor.entry.isLinked && !code.isInvalid) route(ownerOf(code), code);
  return Trap.None;
}

/** Installs code that lasts as long as the JIT. Null if there is no room. */
export function addThunk(jit: Jit, bytes: Address, size: u64): Code | null {
  const code = beginThunk(jit);
  if (code === null || (stageCode(code, bytes, size) && place(code))) return code;
  release(code);
  return null;
}

/** No call reaches it any more, and each of its frames deoptimizes when a resumable call comes back to it. */
export function invalidateCode(code: Code): void {
  code.isInvalid = true;
  store32(watchOf(code), 1);
  unroute(code);
}

export function discardCode(code: Code | null): void {
  if (code === null || code.isDiscarded) return;
  const jit = code.jit;
  if (code.staged !== 0 || code.address === 0) {
    release(code);
    return;
  }
  unroute(code);
  code.isDiscarded = true;
  code.next = jit.discarded;
  jit.discarded = code;
  jit.discardsUntilSweep--;
  if (!isRunning(jit) || jit.discardsUntilSweep <= 0) sweep(jit);
}

/** @inline To be called as the outermost call ends. */
export function sweepAfterCall(jit: Jit): void {
  if (jit.discarded !== null) sweep(jit);
}

/** Null sends the calls to the host. */
export function route(callable: Callable, code: Code | null): void {
  callable.code = code;
  store64(referenceTo(callable), code !== null ? code.address : callable.callback.address);
}

function beginThunk(jit: Jit): Code | null {
  const code = recordAt<Code | null>(takeMemory(jit, sizeOf<Code>()));
  if (code !== null) code.jit = jit;
  return code;
}

function place(code: Code): bool {
  if (!fillRoom(code, code.staged)) return false;
  giveBack(code.jit, code.staged);
  code.staged = 0;
  code.descriptor = descriptorOf(code, code.address);
  const label = code.descriptor.label;
  if (has(code.jit, JitFlag.WritesPerfMap)) nameForProfiler(code.address, code.size, label.start, label.length);
  showToDebugger(code);
  return true;
}

function unroute(code: Code): void {
  if (ownerOf(code).code === code) route(ownerOf(code), null);
}

function sweep(jit: Jit): void {
  const walk = onStack<Walk>();
  let frames: i64 = 0;
  for (beginWalk(walk, jit); stepOut(walk); frames++) walk.code.isOnStack = walk.code.isDiscarded;
  let code = jit.discarded;
  jit.discarded = null;
  jit.discardsUntilSweep = LEAST_DISCARDS + frames / FRAMES_PER_DISCARD;
  while (code !== null) {
    const next = code.next;
    if (code.isOnStack) {
      code.isOnStack = false;
      code.next = jit.discarded;
      jit.discarded = code;
    } else {
      release(code);
    }
    code = next;
  }
}

function release(code: Code): void {
  const jit = code.jit;
  hideFromDebugger(code.debugEntry);
  giveBack(jit, code.staged);
  if (code.watch !== 0) {
    lock(addressOfField(jit.lock));
    store32(watchOf(code), jit.freeWatch);
    jit.freeWatch = code.watch;
    unlock(addressOfField(jit.lock));
  }
  if (code.address !== 0) freeRoom(code);
  else giveBack(jit, addressOf(code));
}

export function ownerOf(code: Code): Callable {
  return tablesOf(code.jit).functions[code.descriptor.functionIndex];
}

function watchOf(code: Code): Address {
  return memoryOf(code.jit) + (code.watch as i64);
}

function descriptorOf(code: Code, start: Address): PieceDescriptor {
  return recordAt<PieceDescriptor>(start + load32(start + code.size - 4));
}
