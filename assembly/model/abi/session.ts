// What a JIT's code shares with whoever runs it: the session's state, and the descriptor behind each piece of code.
// Only the state's size and the words of its functions are public. `runtime/jit/` alone reads the rest.

import { CONTEXT_BYTES } from "./context";
import { Link, List, Text } from "./record";

/** The state starts with a `Context`. Then come a `SessionState`, and the unit's words. */
export const SESSION_OFFSET: u32 = CONTEXT_BYTES as u32;
export const UNIT_WORDS_OFFSET: u32 = 768;
/** From here up to the functions, the host may keep what it likes. */
export const HOST_OFFSET: u32 = 1024;
export const FUNCTIONS_OFFSET: u32 = 4096;
export const STATE_BYTES: u64 = 1 << 20;

@unmanaged
export class SessionState {
  /** `callback(function, state, cells)` serves a function that has no code, and gives a status. */
  callback!: u64;
  /** `onTrap(kind, state)` gives the status with which the code then returns. */
  onTrap!: u64;
  /** Code fails if its stack pointer is below this. The outermost entry sets it. */
  stackLimit!: u64;
  /** Where it is set at the lowest, which `surveyStack(stackPointer, state)` finds unless the entry lies in these bytes. */
  stackFloor!: u64;
  surveyedStart!: u64;
  surveyedBytes!: u64;
  surveyStack!: u64;
  /** The place on the stack of the entry that last set the limit. A loop of calls from there need not set it again. */
  limitedEntry!: u64;
  /** A plain C function has no status, so that of the last one to fail waits here, with its exception. */
  pendingStatus!: u64;
  pendingException!: u64;
}

/** The last 32 bits of a piece are its descriptor's offset. */
@unmanaged
export class PieceDescriptor {
  functionIndex!: u32;
  /** The offset of the code through which `Stub.Enter` calls this entry, or the function of this callback. Else 0. */
  invoker!: u32;
  name!: Text;
  /** For profilers. It has no control characters. */
  label!: Text;
  /** Each byte of these is a `TypeCode`. */
  parameters!: Text;
  results!: Text;
  /** Null unless it is entered at a loop. */
  entry!: Link<EntryDescriptor>;
  /** By ascending offset. */
  sites!: List<CallSite>;
  /** An object file for debuggers, if they are served. */
  debugFile!: Text;
  patches!: List<AddressPatch>;
  /** For a system whose unwinder asks for them, by ascending start. */
  unwindRanges!: List<UnwindRange>;
}

/** Offsets in the piece, until it is staged. Then they count from the start of the code space, as Windows wants them. */
@unmanaged
export class UnwindRange {
  start!: u32;
  end!: u32;
  info!: u32;
}

/** The `TypeCode`s of an entry's buffer, with 0 for a local that it does not read. */
@unmanaged
export class EntryDescriptor {
  locals!: Text;
  stack!: Text;
}

/** 64 bits in the piece, to which its address must be added. */
@unmanaged
export class AddressPatch {
  offset!: u32;
}

/** A frame, as it is during one call. Its top is the stack pointer before the call that made it. */
@unmanaged
export class CallSite {
  returnOffset!: u32;
  /** To the top, from where the stack pointer will be after the return. */
  frameBytes!: u32;
  /** From the top to where it will be after this frame's own return. */
  poppedBytes!: u32;
  /** If the host has called this frame: how far below the top it keeps the exit that led to the host. Else 0. */
  outerExit!: u32;
  roots!: List<RootRun>;
  /** The innermost inlined function comes first. A thunk has none. */
  positions!: List<PositionDescriptor>;
}

/** Words that hold references, upwards from so many bytes below a frame's top. */
@unmanaged
export class RootRun {
  distance!: u32;
  count!: u32;
}

@unmanaged
export class PositionDescriptor {
  functionIndex!: u32;
  line!: u32;
  column!: u32;
  file!: Text;
}
