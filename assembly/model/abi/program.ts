// The root of an executable's or a library's read-only records.

import { ModuleDescriptor } from "./descriptors";
import { EmbeddedFiles } from "./embedded-files";
import { ComponentDescriptor } from "./embedder";
import { Grants, PathStyle } from "./grants";
import { ProfileDescriptor } from "./profile";
import { CodeLink, Flag, Link, List } from "./record";
import { Wall } from "./wall";

/** The `ProgramDescriptor` starts this far below address 0 of the runtime's memory. */
export const PROGRAM_DESCRIPTOR_BYTES: u32 = 160;

/** The status of a process that the runtime could not carry on: sysexits.h's EX_OSERR. */
export const UNABLE_TO_RUN_STATUS: i32 = 71;

/** See `SymbolKind.SystemData`. */
export const SYSTEM_DATA_BYTES: u32 = 4096;

/** Where guests run on the system's own stacks, an executable asks for so much: the guest's, and room for all else. */
export const FIRST_THREAD_STACK_BYTES: u32 = 65 << 20;

/** `faultRelay` is copied into a page of 4 KiB. */
export const MOST_RELAY_BYTES: u32 = 3968;

@unmanaged
export class ProgramDescriptor {
  /** A command has one. */
  modules!: List<ModuleDescriptor>;
  /** By ascending address. The last only marks the code's end. */
  codeRanges!: List<CodeRange>;
  /** The runtime's `handleSignal`. */
  signalHandler!: CodeLink;
  /** What gives an instance its grants, if the module imports from WASI. */
  attachWasi!: CodeLink;
  grants!: Link<Grants>;
  /** Only a component's library has one. */
  component!: Link<ComponentDescriptor>;
  embeddedFiles!: Link<EmbeddedFiles>;
  wall!: Link<Wall>;
  /** The code of a command's `_start`. */
  main!: CodeLink;
  /** A command's limits, or 0. */
  mostMemoryBytes!: u64;
  timeoutMicroseconds!: u64;
  /** The code of `relayFault` and all that it needs, as bytes. */
  faultRelay!: List<u8>;
  // The runtime's functions of these names, which it cannot take the address of itself.
  grantDirectories!: CodeLink;
  startTimer!: CodeLink;
  handleTimeout!: CodeLink;
  buildInstance!: CodeLink;
  buildExtern!: CodeLink;
  watchDeadline!: CodeLink;
  relyOnFaults!: CodeLink;
  claimFault!: CodeLink;
  collectFor!: CodeLink;
  growShared!: CodeLink;
  buildShare!: CodeLink;
  runScriptThread!: CodeLink;
  // Stubs.
  signalReturn!: CodeLink;
  trapExit!: CodeLink;
  /** For `Context.version`. */
  version!: u32;
  pathStyle!: PathStyle;
  /** A library's code confines its own speculation, so its memories need reserve only what they may grow to. */
  hasCompactMemories!: Flag;
  stressesCollector!: Flag;
  /** Only an executable that counts has one. */
  profile!: Link<ProfileDescriptor>;
}

/** A `CodeRange`'s function index for code that is not the guest's own. */
export const NOT_A_GUEST_FUNCTION: i32 = -1;

export const HAS_STACK_MAPS: u32 = 1;

/** One fragment, for backtraces. It reaches to the next. */
@unmanaged
export class CodeRange {
  start!: CodeLink;
  /** As unsigned LEB128 numbers: `Fragment.poppedBytes`, plus `HAS_STACK_MAPS`; the size of the unwind rows; the rows; the maps. */
  unwindInfo!: Link<u64>;
  /** The name that the module gives the function, ended by NUL. */
  name!: Link<u64>;
  /** See positions.ts. */
  positions!: Link<u64>;
  functionIndex!: i32;
}

/** How long a report may take once a timeout has passed. Standard error may be a full pipe that nobody reads. */
export const REPORT_MICROSECONDS: u64 = 100_000;
