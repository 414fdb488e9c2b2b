// A JIT and what it owns. c/jit.h declares the public ones for C, and host/jit/layout.ts reads them.
//
// One mapping holds, in this order, the session's state with the `Jit` in it, its `Tables`, the words through which
// code is invalidated, and the memory that trees see.

import { Context } from "../../model/abi/context";
import { Bytes, Flag, HalfWords, Inline, Items, OptionalRef, Ref, Refs, Words } from "../../model/abi/record";
import {
  FUNCTIONS_OFFSET,
  HOST_OFFSET,
  PieceDescriptor,
  SESSION_OFFSET,
  SessionState,
  STATE_BYTES,
} from "../../model/abi/session";
import { Address } from "../intrinsics";
import { addressOf, recordAt } from "../support/records";

export const WATCH_BYTES: u64 = 4 << 20;
/** All that lies in front of the memory. */
export const HEAD_BYTES: u64 = 3 * STATE_BYTES + WATCH_BYTES;
/** From the memory, as the offsets of watches are. */
export const COUNTDOWN_OFFSET: i32 = -8;
/** The first function of every JIT takes its failed guards. */
export const DEOPTIMIZER: u32 = 0;
export const MOST_TRAP_POSITIONS: u32 = 64;
export const TRAP_TEXT_BYTES: u32 = 16384;

export const enum JitFlag {
  TracesContexts = 1,
  TracesExceptions = 2,
  CountsGuards = 4,
  WritesPerfMap = 8,
  ServesDebuggers = 16,
  Verifies = 32,
  Level0 = 64,
  Level1 = 128,
}

/** `gyre_jit_options` */
@unmanaged
export class JitOptions {
  /** `deoptimize(data, exit, results)` gives a status. */
  deoptimize!: Address;
  data!: Address;
  memoryBytes!: u64;
  stackBytes!: u64;
  flags!: u64;
}

@unmanaged
export class Jit {
  options!: Inline<JitOptions>;
  /** Guards the pool, the room for code and the watches, which a thread that compiles takes too. */
  lock!: u32;
  /** Only libgyre has a compiler here. */
  compilerLock!: u32;
  compiler!: Address;
  session!: u64;
  functionCount!: u32;
  protected padding!: u32;

  newestMapping!: OptionalRef<PoolMapping>;
  poolTop!: Address;
  poolEnd!: Address;
  /** By the logarithm of their size. */
  freeBlocks!: Inline<Words, 32>;

  codeStart!: Address;
  /** The end of the chunks in use. */
  codeTop!: Address;
  /** The bytes of the pieces in use. */
  codeBytes!: u64;
  /** These two go by the logarithm of a piece's room: the next in the latest chunk, and those that have been freed. */
  nextRooms!: Inline<Words, 32>;
  freeRooms!: Inline<Refs<OptionalRef<Code>>, 32>;
  lowestWatch!: i32;
  /** Each holds the next one's offset. */
  freeWatch!: i32;

  /** Code that the host has let go of, and which may still have frames. */
  discarded!: OptionalRef<Code>;
  /** So much more may join it before the stack is searched. */
  discardsUntilSweep!: i64;
  newestFrame!: OptionalRef<OpenFrame>;
}

@unmanaged
export class Tables {
  functions!: Inline<Refs<Callable>, 100_000>;
  /** For each chunk of code: the offset of its run of chunks, plus the logarithm of the size of the rooms there. */
  chunks!: Inline<HalfWords, 16384>;
  /** Of the last trap. */
  positions!: Inline<Items<Position>, 64>;
  positionCount!: u32;
  trap!: u32;
  /** Ended by NUL: why the last thing failed. It is the runtime's constant, or lies in `texts`. */
  message!: Address;
  texts!: Bytes<16384>;
}

/** Starts each mapping of the pool. */
@unmanaged
export class PoolMapping {
  older!: OptionalRef<PoolMapping>;
  newer!: OptionalRef<PoolMapping>;
  bytes!: u64;
  protected alignment!: u64;
}

/** `gyre_jit_function` */
@unmanaged
export class Callable {
  jit!: Ref<Jit>;
  index!: u64;
  /** Where its calls go unless it has code. */
  callback!: Ref<Code>;
  code!: OptionalRef<Code>;
  /** `body(data, jit, cells)` gives a status. Or 0. */
  body!: Address;
  data!: Address;
  /** Plain C functions for it, without and with a context. Or 0. */
  pointers!: Inline<Words, 2>;
}

/** `gyre_jit_code`: one piece, be it a tree's or a thunk. */
@unmanaged
export class Code {
  address!: Address;
  size!: u32;
  /** Its offset from the memory, or 0. */
  watch!: i32;
  jit!: Ref<Jit>;
  descriptor!: Ref<PieceDescriptor>;
  /** A copy of its bytes until it is installed. Then 0. */
  staged!: Address;
  isInvalid!: Flag;
  isDiscarded!: Flag;
  isOnStack!: Flag;
  protected padding!: u32;
  /** Among those that are discarded, or whose room is free. */
  next!: OptionalRef<Code>;
  debugEntry!: Inline<DebugEntry>;
}

/** gdb's `jit_code_entry`. */
@unmanaged
export class DebugEntry {
  next!: OptionalRef<DebugEntry>;
  previous!: OptionalRef<DebugEntry>;
  file!: Address;
  fileBytes!: u64;
}

/** `gyre_jit_frame` */
@unmanaged
export class Frame {
  function!: Ref<Callable>;
  point!: u64;
  localCount!: u64;
  stackCount!: u64;
  locals!: Ref<Words>;
  stack!: Ref<Words>;
  /** Each byte is a `TypeCode`. */
  localTypes!: Address;
  stackTypes!: Address;
  context!: u64;
}

/** A frame whose references are roots. Its locals and its stack follow its context, and their types follow those. */
@unmanaged
export class OpenFrame {
  jit!: Ref<Jit>;
  older!: OptionalRef<OpenFrame>;
  newer!: OptionalRef<OpenFrame>;
  frame!: Inline<Frame>;
}

/** `gyre_jit_exit` */
@unmanaged
export class Exit {
  code!: Ref<Code>;
  cause!: u32;
  reason!: u32;
  frameCount!: u64;
  frames!: Ref<Refs<Frame>>;
}

/** `gyre_jit_position` */
@unmanaged
export class Position {
  function!: Ref<Callable>;
  file!: Address;
  line!: u32;
  column!: u32;
}

/** @inline */
export function stateOf(jit: Jit): Address {
  return addressOf(jit) - HOST_OFFSET;
}

/** @inline */
export function jitOf(state: Address): Jit {
  return recordAt<Jit>(state + HOST_OFFSET);
}

/** @inline */
export function contextOf(jit: Jit): Context {
  return recordAt<Context>(stateOf(jit));
}

/** @inline */
export function sessionOf(jit: Jit): SessionState {
  return recordAt<SessionState>(stateOf(jit) + SESSION_OFFSET);
}

/** @inline */
export function tablesOf(jit: Jit): Tables {
  return recordAt<Tables>(stateOf(jit) + STATE_BYTES);
}

export function memoryOf(jit: Jit): Address {
  return stateOf(jit) + HEAD_BYTES;
}

/** The address of the word that says where its calls go. */
export function referenceTo(callable: Callable): Address {
  return stateOf(callable.jit) + FUNCTIONS_OFFSET + callable.index * 8;
}

/** @inline */
export function has(jit: Jit, flag: JitFlag): bool {
  return (jit.options.flags & flag) !== 0;
}

/** Whether the host runs below some of the JIT's code. */
export function isRunning(jit: Jit): bool {
  return contextOf(jit).exitStackPointer !== 0;
}
