// The names by which compiled code refers to what the linker places.

export const enum SymbolKind {
  /** A function of the module that the code belongs to, which may be the runtime. */
  Function,
  /** A `RuntimeFunction`. */
  RuntimeFunction,
  /** A `Stub`. */
  Stub,
  /** Address 0 of the runtime's memory, which holds its read-only data. */
  RuntimeData,
  /** In the Node bridge: the words that the dynamic loader fills with the addresses of its imports. */
  ImportSlots,
  /** The entry function for one of the module's types, by its canonical index. */
  Entry,
  /** An executable's static instance, or the list of a JIT's code for debuggers. The index is an offset in it. */
  Instance,
  /** In libgyre: one of its own functions for C, by the index under which the runtime imports it. */
  Published,
  /** The word that the loader fills with the address of one of the system's functions, by the runtime's index for that. */
  Import,
  /** The writable zeros that an output has for its system's layer. */
  SystemData,
  /** The address by which C calls a function of the runtime's own module. */
  ForeignEntry,
  /** A `SystemFunction`. */
  SystemFunction,
  /** The counter with this index, in an executable that writes a profile. */
  Counter,
}

/** What stubs call on Windows alone. Its runtime exports each under its name below. */
export const enum SystemFunction {
  /** `(isProcessorSupported, start)` */
  StartProcess,
  /** Gives the address below which a library's guest must not take the thread's stack. */
  FindStackFloor,
}

export const SYSTEM_FUNCTION_NAMES: StaticArray<string> = ["startProcess", "findStackFloor"];

/** The few routines that a target writes in machine code. The runtime imports most as intrinsics. */
export const enum Stub {
  /** The process's entry. Checks the processor, then calls the runtime's `start(initialStackPointer)`. */
  Start,
  Syscall,
  CallOnStack,
  Unwind,
  CopyForward,
  Fill,
  /**
   * For compiled code: `(first, second, code)` saves all callee-saved registers as a frame would, and calls
   * `code(first, second, frameTop)`, where the runtime can then read them.
   */
  ExposeRegisters,
  Resume,
  /**
   * For an allocation that has found no room: keeps every register, and calls the runtime's `collectGarbage` with the
   * heap's base, which it takes in a scratch register, and the place of the general registers, which lie in their order.
   */
  Collect,
  /** The same for the runtime, which passes the base as an argument. */
  CollectHere,
  SynchronizeCode,
  /** `(instance)`: sets the register that holds a thread's instance. */
  SetInstance,
  // The rest are for libraries.
  Enter,
  Leave,
  /** For compiled code: `(a, b, c, code)` calls a function of the host, with its own stack and floating-point mode. */
  CallHost,
  /** `Context.trapExit`: goes on to the runtime's `exitByTrap(kind, returnAddress, stackPointer, linkRegister)`. */
  TrapExit,
  CurrentContext,
  IsProcessorSupported,
  SpawnThread,
  ReturnAddress,
  /** Where the handler for faults returns to. */
  SignalReturn,
  /** x64: `(state)` loads the protection keys' rights from an XSAVE area that holds them. */
  LoadKeyRights,
  /** Not a stub: their number. */
  Count,
}

/** A kind in the top four bits and an index below. */
export type SymbolId = u32;

export function symbolFor(kind: SymbolKind, index: i32): SymbolId {
  return ((kind as u32) << 28) | (index as u32);
}

export function symbolKind(symbol: SymbolId): SymbolKind {
  return (symbol >> 28) as SymbolKind;
}

export function symbolIndex(symbol: SymbolId): i32 {
  return (symbol & 0x0fff_ffff) as i32;
}

/** By `Stub`. */
export const STUB_NAMES: StaticArray<string> = [
  "start",
  "syscall",
  "callOnStack",
  "unwind",
  "copyForward",
  "fill",
  "exposeRegisters",
  "resume",
  "collect",
  "collectHere",
  "synchronizeCode",
  "setInstance",
  "enter",
  "leave",
  "callHost",
  "trapExit",
  "currentContext",
  "isProcessorSupported",
  "spawnThread",
  "returnAddress",
  "signalReturn",
  "loadKeyRights",
];

/** Whether a stub's callee may run on another stack. */
export function switchesStacks(stub: Stub): bool {
  return stub === Stub.CallOnStack || stub === Stub.Enter || stub === Stub.CallHost;
}
