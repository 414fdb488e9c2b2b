// What a module declares, as the section decoder leaves it. Index spaces hold the imports first. Function bodies,
// data and names stay in the input's bytes, which the module keeps alive.

import { Arithmetic } from "../../../model/abi/arithmetic";
import { ConstructionKind } from "../../../model/abi/construction";
import { MEMORY64_CAPACITY, PAGE_BYTES } from "../../../model/abi/instance";
import { HeapType } from "../../../model/abi/type-bits";
import { CounterMap } from "../../../model/profile/counter-map";
import { Profile } from "../../../model/profile/profile";
import { Privilege, PrivilegeKind } from "./privilege";
import { SourceMap } from "./source-map";

/** Those that need no more than a code of the binary format. abi/type-bits.ts has the other references. */
export const enum ValueType {
  /** What an unreachable stack yields: it matches every type. */
  Unknown = 0,
  I32 = 0x7f,
  I64 = 0x7e,
  F32 = 0x7d,
  F64 = 0x7c,
  V128 = 0x7b,
  /** These two are only for fields. */
  I8 = 0x78,
  I16 = 0x77,
  FuncRef = 0x70,
  ExternRef = 0x6f,
  AnyRef = 0x6e,
  EqRef = 0x6d,
  I31Ref = 0x6c,
  ArrayRef = 0x6a,
  ExnRef = 0x69,
}

export const enum ExternalKind {
  Function,
  Table,
  Memory,
  Global,
  Tag,
}

export const NO_INDEX: i32 = -1;

/** What a module exports to have it called before any other export. */
export const REACTOR_ENTRY: string = "_initialize";
/** What wasi-threads calls in each new thread. */
export const THREAD_ENTRY: string = "wasi_thread_start";

/** What an executable does for an imported function, if it calls no function of the runtime. */
export const enum Binding {
  Traps = -1,
  DoesNothing = -2,
}

export class FunctionType {
  constructor(
    readonly parameters: StaticArray<ValueType>,
    readonly results: StaticArray<ValueType>,
  ) {}
}

const NO_TYPES: StaticArray<ValueType> = [];

/** An entry of the type section. Equal types are one object. Only a function's has parameters and results. */
export class DefinedType extends FunctionType {
  /** `Func`, `Struct` or `Array`. */
  kind: HeapType = HeapType.Func;
  /** Those of a struct, or an array's one element, with `MUTABLE` added where it applies. */
  fields: StaticArray<ValueType> = NO_TYPES;
  /** The index of the first type in the module that equals this one. */
  canonicalIndex: i32 = NO_INDEX;
  /** A canonical index, or `NO_INDEX`. */
  supertype: i32 = NO_INDEX;
  isFinal: bool = true;
  /** The number of types in its recursive group. */
  groupSize: i32 = 1;
  /** In a closed world, this type and those below it have the `subtypeCount` ids from `signatureId` on. */
  signatureId: u32 = 0;
  subtypeCount: u32 = 1;
}

export class Limits {
  minimum: u64 = 0;
  maximum: u64 = 0;
  hasMaximum: bool = false;
  isShared: bool = false;
  /** The type of addresses and sizes: `I32` or `I64`. */
  addressType: ValueType = ValueType.I32;
  /** Of a memory: its pages have one byte, and not `PAGE_BYTES`. No guard region can then tell where it ends. */
  hasBytePages: bool = false;

  /** From a memory's pages to its bytes. */
  get pageShift(): u64 {
    return this.hasBytePages ? 0 : ctz(PAGE_BYTES);
  }

  get pageName(): string {
    return this.hasBytePages ? "one-byte pages" : "pages";
  }

  /** What a memory never has less than, once it exists. */
  get leastBytes(): u64 {
    return min(this.minimum, MEMORY64_CAPACITY >> this.pageShift) << this.pageShift;
  }
}

export class Table {
  /** What its elements start as, if not null. */
  initializer: Initializer | null = null;

  constructor(
    readonly elementType: ValueType,
    readonly limits: Limits,
  ) {}
}

export const enum InitializerKind {
  /** `value` holds the bits; a null reference is 0. */
  Constant,
  /** `value` is the index of an imported global. */
  Global,
  /** `value` is a function's index. */
  Function,
  /** `value` is an index among the module's computations. */
  Computed,
  /** `value` is an index among the module's constructions. */
  Constructed,
}

/** A constant expression. */
export class Initializer {
  constructor(
    readonly kind: InitializerKind,
    readonly value: u64,
    /** Of a constant vector. */
    readonly upperHalf: u64 = 0,
  ) {}
}

/** Arithmetic in a constant expression that waits for an imported global. It depends on no later computation. */
export class Computation {
  constructor(
    readonly operation: Arithmetic,
    readonly left: Initializer,
    readonly right: Initializer,
  ) {}
}

/** A step of a constant expression that makes or converts a reference. It depends on no later construction. */
export class Construction {
  constructor(
    readonly kind: ConstructionKind,
    /** The canonical index of a new object's type. */
    readonly typeIndex: i32,
    readonly operands: Initializer[],
  ) {}
}

export class Global {
  constructor(
    readonly type: ValueType,
    readonly isMutable: bool,
    /** Null for an import. */
    readonly initializer: Initializer | null,
  ) {}
}

export class Import {
  /** In a program: the name of the preloaded module that declares it. */
  importer: string | null = null;

  constructor(
    readonly moduleName: string,
    readonly name: string,
    readonly kind: ExternalKind,
    /** Its place in the index space of its kind. */
    readonly index: i32,
  ) {}
}

export class Export {
  constructor(
    readonly name: string,
    readonly kind: ExternalKind,
    readonly index: i32,
  ) {}
}

export const enum SegmentMode {
  Active,
  Passive,
  Declarative,
}

export class ElementSegment {
  mode: SegmentMode = SegmentMode.Passive;
  elementType: ValueType = ValueType.FuncRef;
  table: i32 = 0;
  /** Set when active. */
  offset: Initializer | null = null;
  items: Initializer[] = [];
}

export class DataSegment {
  mode: SegmentMode = SegmentMode.Passive;
  memory: i32 = 0;
  /** Set when active. */
  offset: Initializer | null = null;
  start: usize = 0;
  size: i32 = 0;
}

/** Where a function that is an OSR entry begins. */
export class OsrPoint {
  constructor(
    /** The function whose body it shares. */
    readonly source: i32,
    readonly loop: u32,
  ) {}
}

/** Stretches of the input by index. Modules have up to a million functions, so these are not objects. */
export class Spans {
  readonly starts: usize[] = [];
  readonly sizes: i32[] = [];
}

export class Module {
  readonly types: DefinedType[] = [];
  /** Runs ahead of `types` while a recursive group is read. */
  declaredTypeCount: i32 = 0;
  readonly imports: Import[] = [];
  /** The type index of each function. */
  readonly functionTypes: i32[] = [];
  readonly tables: Table[] = [];
  readonly memories: Limits[] = [];
  readonly globals: Global[] = [];
  /** The type index of each tag. */
  readonly tags: i32[] = [];
  readonly computations: Computation[] = [];
  readonly constructions: Construction[] = [];
  readonly exports: Export[] = [];
  readonly elementSegments: ElementSegment[] = [];
  readonly dataSegments: DataSegment[] = [];
  importedFunctionCount: i32 = 0;
  importedTableCount: i32 = 0;
  importedMemoryCount: i32 = 0;
  importedGlobalCount: i32 = 0;
  importedTagCount: i32 = 0;
  startFunction: i32 = NO_INDEX;
  hasDataCount: bool = false;
  /** Whether any memory is 64-bit, or has pages of a byte: most modules need not look at each access. */
  hasWideMemory: bool = false;
  hasBytePages: bool = false;
  hasSharedMemory: bool = false;

  /** For `gyre inspect`, since constant expressions are folded as they are read: whether one has arithmetic, */
  hasConstantArithmetic: bool = false;
  /** and whether one has what came with garbage collection: its instructions, or a global that is no import. */
  hasGcConstants: bool = false;

  /** Whether it defines a type of struct or array. */
  hasObjects: bool = false;

  /** Per function: whether it is named outside the code section, and so may be the operand of `ref.func`. */
  readonly isReferenced: bool[] = [];
  /** Per defined function: its locals and instructions. */
  bodies: Spans = new Spans();
  /** The address and the file offset of the code section's content. */
  codeStart: usize = 0;
  codeFileOffset: i32 = 0;
  /** For the offsets that count from there. */
  sourceMap: SourceMap = new SourceMap();
  /** Per function: its UTF-8 name from the name section, of size 0 if it has none. */
  readonly names: Spans = new Spans();
  /** Per imported function of an executable: the `RuntimeFunction` that it calls, or a `Binding`. */
  readonly importBindings: i32[] = [];
  /** Per imported function of a program of several modules: the `wasiMemory` of the one that declares it. */
  readonly wasiMemories: i32[] = [];
  /** Per imported function of a component's program. */
  readonly privileges: Privilege[] = [];
  /** Those of its glue's functions that must run to their end, and so have no checks for interruption. */
  readonly uninterruptible: Set<i32> = new Set<i32>();
  /** The functions that a profile leaves out, so that it serves whatever arguments they hold. */
  readonly uncounted: Set<i32> = new Set<i32>();
  /** The buffers that the addresses above point into. */
  readonly retained: Object[] = [];

  /** By function index. */
  readonly osrPoints: Map<i32, OsrPoint> = new Map<i32, OsrPoint>();
  /** By the file offset of an `if` or a `br_if`: whether its condition is likely to hold. */
  branchHints: Map<i32, bool> = new Map<i32, bool>();
  /** Set if its code is to count what it does. */
  counters: CounterMap | null = null;
  /** Set if such counts guide the build. */
  profile: Profile | null = null;
  private readonly blockTypes: Map<ValueType, FunctionType> = new Map<ValueType, FunctionType>();

  /** The type of a block with one result. The module keeps it alive. */
  blockType(result: ValueType): FunctionType {
    if (!this.blockTypes.has(result)) this.blockTypes.set(result, new FunctionType(NO_TYPES, [result]));
    return this.blockTypes.get(result);
  }

  addMemory(limits: Limits): i32 {
    if (limits.addressType === ValueType.I64) this.hasWideMemory = true;
    if (limits.hasBytePages) this.hasBytePages = true;
    if (limits.isShared) this.hasSharedMemory = true;
    return this.memories.push(limits) - 1;
  }

  /** Whether the instance has only the address of the memory's record. A shared one belongs to no one instance. */
  pointsToMemory(index: i32): bool {
    return index < this.importedMemoryCount || this.memories[index].isShared;
  }

  construct(kind: ConstructionKind, typeIndex: i32, operands: Initializer[]): Initializer {
    const index = this.constructions.push(new Construction(kind, typeIndex, operands)) - 1;
    return new Initializer(InitializerKind.Constructed, index);
  }

  nameFunction(index: i32, name: string): void {
    const bytes = String.UTF8.encode(name);
    this.retained.push(bytes);
    this.names.starts[index] = changetype<usize>(bytes);
    this.names.sizes[index] = bytes.byteLength;
  }

  /** What WASI's pointers refer to: the memory that is exported as "memory", or else the first, or `NO_INDEX`. */
  get wasiMemory(): i32 {
    const exported = this.findExport("memory", ExternalKind.Memory);
    return exported === NO_INDEX && this.memories.length > 0 ? 0 : exported;
  }

  get functionCount(): i32 {
    return this.functionTypes.length;
  }

  /** Where the body of a defined function starts, counted like `codeFileOffset`. */
  offsetOfBody(functionIndex: i32): i32 {
    return (
      this.codeFileOffset + ((this.bodies.starts[functionIndex - this.importedFunctionCount] - this.codeStart) as i32)
    );
  }

  /** Whether a function is a privilege, and so is never called. */
  isBuiltInPlace(index: i32): bool {
    return index < this.privileges.length && this.privileges[index].kind !== PrivilegeKind.None;
  }

  /** Such a privilege still has code: the part of the call that runs on the embedder's stack. */
  callsEmbedder(index: i32): bool {
    return index < this.privileges.length && this.privileges[index].kind === PrivilegeKind.CallEmbedder;
  }

  typeOfFunction(index: i32): DefinedType {
    return this.types[this.functionTypes[index]];
  }

  findExport(name: string, kind: ExternalKind): i32 {
    for (let i = 0; i < this.exports.length; i++) {
      const entry = this.exports[i];
      if (entry.kind === kind && entry.name === name) return entry.index;
    }
    return NO_INDEX;
  }
}

/** Whether instantiating it needs the heap. */
export function definesObjects(module: Module): bool {
  return module.hasObjects || module.constructions.length > 0;
}
