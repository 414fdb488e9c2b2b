// What a module declares, as the section decoder leaves it. Index spaces hold the imports first. Function bodies,
// data and names stay in the input's bytes, which the module keeps alive.

/** The binary format's own codes. */
export const enum ValueType {
  /** What an unreachable stack yields: it matches every type. */
  Unknown = 0,
  I32 = 0x7f,
  I64 = 0x7e,
  F32 = 0x7d,
  F64 = 0x7c,
  FuncRef = 0x70,
  ExternRef = 0x6f,
}

export const enum ExternalKind {
  Function,
  Table,
  Memory,
  Global,
}

export const NO_INDEX: i32 = -1;

export class FunctionType {
  /** The index of the first type in the module that equals this one. */
  canonicalIndex: i32 = NO_INDEX;

  constructor(
    readonly parameters: StaticArray<ValueType>,
    readonly results: StaticArray<ValueType>,
  ) {}
}

export class Limits {
  minimum: u32 = 0;
  maximum: u32 = 0;
  hasMaximum: bool = false;
}

export class Table {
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
}

/** A constant expression. */
export class Initializer {
  constructor(
    readonly kind: InitializerKind,
    readonly value: u64,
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

/** Stretches of the input by index. Modules have up to a million functions, so these are not objects. */
export class Spans {
  readonly starts: usize[] = [];
  readonly sizes: i32[] = [];
}

export class Module {
  readonly types: FunctionType[] = [];
  readonly imports: Import[] = [];
  /** The type index of each function. */
  readonly functionTypes: i32[] = [];
  readonly tables: Table[] = [];
  readonly memories: Limits[] = [];
  readonly globals: Global[] = [];
  readonly exports: Export[] = [];
  readonly elementSegments: ElementSegment[] = [];
  readonly dataSegments: DataSegment[] = [];
  importedFunctionCount: i32 = 0;
  importedTableCount: i32 = 0;
  importedMemoryCount: i32 = 0;
  importedGlobalCount: i32 = 0;
  startFunction: i32 = NO_INDEX;
  hasDataCount: bool = false;

  /** Per function: whether it is named outside the code section, and so may be the operand of `ref.func`. */
  readonly isReferenced: bool[] = [];
  /** Per defined function: its locals and instructions. */
  readonly bodies: Spans = new Spans();
  /** The address and the file offset of the code section's content. */
  codeStart: usize = 0;
  codeFileOffset: i32 = 0;
  /** Per function: its UTF-8 name from the name section, of size 0 if it has none. */
  readonly names: Spans = new Spans();
  /** The buffers that the addresses above point into. */
  readonly retained: Object[] = [];

  get functionCount(): i32 {
    return this.functionTypes.length;
  }

  typeOfFunction(index: i32): FunctionType {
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
