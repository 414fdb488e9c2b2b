// The code model: how compiled code reaches what lies outside it. It is chosen once for a module, from the rows below,
// and then front end, back end and linker each ask it their own question, and infer no answer from another.
//
//             instance    first memory   heap          function references   imports
//   closed    static      fixed          in instance   code                  thunks       an executable's only module
//    objects  static      in its record  at zero       code                  thunks       one with structs or arrays
//    threads  register    fixed          in instance   code                  thunks       one that spawns threads
//   open      parameter   in its record  in instance   records               records      linked at run time
//   component parameter   in its record  in instance   records               thunks       a component's library
//   runtime   none        its constants                code                  intrinsics   Gyre's own modules
//
// On x64, a library's own first memory lies behind its instance unless it is compact, so that one register leads to both.
// Where the system keeps the low addresses, a fixed memory is wherever the system has put it, and no heap is at zero.
// Apart from that, code either owns its process or is a guest in a host's, as a library's and a JIT's is.

import { Check, Checks } from "./checks";
import { Options } from "./options";
import { Architecture, Platform } from "./platform";

export const enum InstancePlace {
  /** There is one, behind the image, and so at a known distance from the code: the operator `instance_address`. */
  Static,
  /** Each thread has its own, in the register that a library has for its context. The operator is the same. */
  Register,
  /** Every function takes it first. */
  Parameter,
  None,
}

/** Where the first memory starts. Any other's base is in its record. */
export const enum MemoryPlace {
  /** At one address throughout the process: the operator `memory_base`. */
  Fixed,
  InRecord,
  /** At a distance that the instance's layout gives. One that is imported, shared or of 64 bits is as for `InRecord`. */
  BehindInstance,
  /** The memory is the runtime's read-only data. */
  RuntimeData,
}

/** Where the collected heap starts. */
export const enum HeapPlace {
  /** A reference is then an address. It leaves no room for a fixed memory. */
  Zero,
  InInstance,
}

export const enum ReferenceForm {
  /** The code's signed distance from the static instance in the lower half, and the signature's id in the upper. */
  Code,
  /** The address of a `FunctionRecord`. */
  Record,
}

export const enum ImportForm {
  /** The compiler makes a function for each, which calls the runtime or traps. No other module sees the instance. */
  Thunk,
  /** Instantiation copies the exporter's `FunctionRecord`. Other modules may write to what this one exports. */
  Record,
  /** The front end builds each in place. */
  Intrinsic,
}

/** How a failed check leaves the code. */
export const enum TrapRoute {
  /** By an undefined instruction, whose fault the runtime handles. */
  Fault,
  /** By a call of `Context.trapExit`, which leaves the host's handlers alone. */
  Context,
  /** By returning the trap as a status, once `SessionState.onTrap` has seen the stack. */
  Status,
}

export class SessionPlace {
  constructor(readonly stateAddress: u64) {}
}

/** Bits: what the runtime is compiled with only for the outputs that need it. To the runtime each is a constant. */
export const enum RuntimeExtra {
  None = 0,
  EmbeddedFiles = 1,
  MemoryLimit = 2,
  Network = 4,
  SharedMemory = 8,
  BytePages = 16,
  Threads = 32,
  Profile = 64,
}

/** The intrinsic that asks for each, from the lowest bit on. */
export const EXTRA_INTRINSICS: StaticArray<string> = [
  "embedsFiles",
  "limitsMemory",
  "grantsNetwork",
  "sharesMemory",
  "mayHaveBytePages",
  "spawnsThreads",
  "writesProfile",
];

export function runtimeExtrasOf(options: Options, sharesMemory: bool, hasBytePages: bool): RuntimeExtra {
  let extras = sharesMemory ? RuntimeExtra.SharedMemory : RuntimeExtra.None;
  if (hasBytePages) extras |= RuntimeExtra.BytePages;
  if (!options.embedded.isEmpty) extras |= RuntimeExtra.EmbeddedFiles;
  if (options.mostMemoryBytes !== 0) extras |= RuntimeExtra.MemoryLimit;
  if (options.grantedNetworks.length > 0) extras |= RuntimeExtra.Network;
  if (options.profilePath !== null) extras |= RuntimeExtra.Profile;
  return extras;
}

export class CodeModel {
  /** Set where no backtrace gives a check's place: in the runtime, and in libgyre, where that saves a seventh of the code. */
  sharesTrapStubs: bool = false;
  /** Whether the heap has only this module's objects, so that their headers and the places of constant ones are known. */
  ownsHeap: bool = false;

  private constructor(
    readonly platform: Platform,
    readonly instance: InstancePlace,
    readonly memory: MemoryPlace,
    readonly heap: HeapPlace,
    readonly references: ReferenceForm,
    readonly imports: ImportForm,
    /** Whether the process belongs to a host. */
    readonly isHosted: bool,
    readonly checks: Checks,
    readonly extras: RuntimeExtra = RuntimeExtra.None,
    /** Set for a JIT, whose code knows where its state is. */
    readonly session: SessionPlace | null = null,
  ) {}

  /** For the module of an executable or of a library. */
  static of(options: Options, hasObjects: bool = false): CodeModel {
    return options.isLibrary ? CodeModel.open(options) : CodeModel.closed(options.platform, hasObjects);
  }

  static closed(platform: Platform, hasObjects: bool = false): CodeModel {
    const model = new CodeModel(
      platform,
      InstancePlace.Static,
      hasObjects ? MemoryPlace.InRecord : MemoryPlace.Fixed,
      platform.lendsLowAddresses && hasObjects ? HeapPlace.Zero : HeapPlace.InInstance,
      ReferenceForm.Code,
      ImportForm.Thunk,
      false,
      0,
    );
    model.ownsHeap = hasObjects;
    return model;
  }

  /** For an executable that spawns threads. Each has its own heap, and its own of each memory that is not shared. */
  static threaded(platform: Platform, sharesFirstMemory: bool): CodeModel {
    const model = new CodeModel(
      platform,
      InstancePlace.Register,
      sharesFirstMemory ? MemoryPlace.Fixed : MemoryPlace.InRecord,
      HeapPlace.InInstance,
      ReferenceForm.Code,
      ImportForm.Thunk,
      false,
      0,
      RuntimeExtra.Threads,
    );
    model.ownsHeap = true;
    return model;
  }

  static open(options: Options): CodeModel {
    const checks = options.isLibrary ? checksOfLibrary(options) : 0;
    return new CodeModel(
      options.platform,
      InstancePlace.Parameter,
      options.isLibrary ? memoryPlaceOfLibrary(options) : MemoryPlace.InRecord,
      HeapPlace.InInstance,
      ReferenceForm.Record,
      ImportForm.Record,
      options.isLibrary,
      checks,
    );
  }

  /** A component's library has many instances, but its modules are fused, and nothing else is linked to them. */
  static component(options: Options, isInterruptible: bool): CodeModel {
    const model = new CodeModel(
      options.platform,
      InstancePlace.Parameter,
      memoryPlaceOfLibrary(options),
      HeapPlace.InInstance,
      ReferenceForm.Record,
      ImportForm.Thunk,
      true,
      checksOfLibrary(options) & ~(isInterruptible ? 0 : Check.Interruption),
    );
    model.sharesTrapStubs = options.addsJitLayer;
    return model;
  }

  /** The runtime checks what it must by hand, and C calls some of it with no context. */
  static runtime(platform: Platform, isHosted: bool, extras: RuntimeExtra = RuntimeExtra.None): CodeModel {
    const model = new CodeModel(
      platform,
      InstancePlace.None,
      MemoryPlace.RuntimeData,
      HeapPlace.InInstance,
      ReferenceForm.Code,
      ImportForm.Intrinsic,
      isHosted,
      0,
      extras,
    );
    model.sharesTrapStubs = true;
    return model;
  }

  /** For a JIT's code, whose front end has the host's addresses as constants. */
  static forSession(platform: Platform, stateAddress: u64): CodeModel {
    return new CodeModel(
      platform,
      InstancePlace.None,
      MemoryPlace.InRecord,
      HeapPlace.InInstance,
      ReferenceForm.Code,
      ImportForm.Record,
      true,
      Check.Stack,
      RuntimeExtra.None,
      new SessionPlace(stateAddress),
    );
  }

  /** Whether the code is Gyre's own, with symbols of its own kind. Its source is optimized as a whole beforehand. */
  get isRuntime(): bool {
    return this.imports === ImportForm.Intrinsic;
  }

  get traps(): TrapRoute {
    if (this.session) return TrapRoute.Status;
    return this.isHosted ? TrapRoute.Context : TrapRoute.Fault;
  }

  /** Whether a register holds the `Context` throughout, for traps and for the checks of stack and interruption. */
  get hasContextRegister(): bool {
    return this.isHosted;
  }

  /** Whether that register holds the thread's instance instead. The runtime that goes with such code leaves it alone too. */
  get hasInstanceRegister(): bool {
    return (this.extras & RuntimeExtra.Threads) !== 0;
  }

  /** Whether the fixed memory's address is known only at run time. `Stub.CallOnStack` then puts it in a register. */
  get hasMemoryRegister(): bool {
    return this.memory === MemoryPlace.Fixed && !this.platform.lendsLowAddresses;
  }

  get takesInstance(): bool {
    return this.instance === InstancePlace.Parameter;
  }

  /** Equal for two models exactly if their code is alike. */
  get key(): string {
    const choices: i32[] = [
      this.instance,
      this.memory,
      this.heap,
      this.references,
      this.imports,
      i32(this.ownsHeap),
      i32(this.isHosted),
      this.checks,
      this.extras,
    ];
    return `${this.platform.name} ${choices.join(" ")}`;
  }

  @inline
  makes(check: Check): bool {
    return (this.checks & check) !== 0;
  }
}

/** Only x64 adds a base, an index and a distance in one access. A compact memory's reservation depends on its store. */
function memoryPlaceOfLibrary(options: Options): MemoryPlace {
  const gains = options.platform.architecture === Architecture.X64 && !options.hasCompactMemories;
  return gains ? MemoryPlace.BehindInstance : MemoryPlace.InRecord;
}

function checksOfLibrary(options: Options): Checks {
  const bounds = options.usesGuardRegions ? 0 : Check.Bounds;
  const speculation = Check.Speculation | (options.hasCompactMemories ? Check.CompactMemories : 0);
  return Check.Stack | bounds | speculation | (options.isInterruptible ? Check.Interruption : 0);
}
