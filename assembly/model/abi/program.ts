// The root of an executable's or a library's read-only records.

import { PathStyle } from "./grants";
import { Link, List } from "./reference";

/** The `ProgramDescriptor` starts this far below address 0 of the runtime's memory. */
export const PROGRAM_DESCRIPTOR_BYTES: u32 = 112;

/** The status of a process that the runtime could not carry on: sysexits.h's EX_OSERR. */
export const UNABLE_TO_RUN_STATUS: i32 = 71;

/** `faultRelay` is copied into a page of 4 KiB. */
export const MOST_RELAY_BYTES: u32 = 3968;

@unmanaged
export class ProgramDescriptor {
  /** Of `ModuleDescriptor`. A command has one. */
  modules!: List;
  /** Of `CodeRange`, by ascending address. The last only marks the code's end. */
  codeRanges!: List;
  /** The runtime's `handleSignal`. */
  signalHandler!: Link;
  /** What gives an instance its grants, if the module imports from WASI. */
  attachWasi!: Link;
  grants!: Link;
  /** The code of a command's `_start`. */
  main!: Link;
  /** A command's limits, or 0. */
  mostMemoryBytes!: u64;
  timeoutMicroseconds!: u64;
  /** The code of `relayFault` and all that it needs, as bytes. */
  faultRelay!: List;
  // The runtime's functions of these names, which it cannot take the address of itself.
  grantDirectories!: Link;
  startTimer!: Link;
  handleTimeout!: Link;
  buildInstance!: Link;
  buildExtern!: Link;
  watchDeadline!: Link;
  relyOnFaults!: Link;
  claimFault!: Link;
  // Stubs.
  signalReturn!: Link;
  trapExit!: Link;
  /** For `Context.version`. */
  version!: u32;
  pathStyle!: PathStyle;
  /** A library's code confines its own speculation, so its memories need reserve only what they may grow to. */
  hasCompactMemories!: u32;
}

/** A `CodeRange`'s function index for code that is not the guest's own. */
export const NOT_A_GUEST_FUNCTION: i32 = -1;

/** One fragment, for backtraces. It reaches to the next. */
@unmanaged
export class CodeRange {
  start!: Link;
  /** As unsigned LEB128 numbers: `Fragment.poppedBytes`, the size of the unwind rows, and the rows. */
  unwindInfo!: Link;
  /** The name that the module gives the function, ended by NUL. */
  name!: Link;
  functionIndex!: i32;
}
