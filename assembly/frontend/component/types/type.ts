// The types of the component model. A type never changes once it is sealed, and may be part of many others.
//
// An import or export of a type makes an alias: a copy that equals the original but is another object. Validation asks
// which objects have a name outside their component, and nothing else tells the two apart.

import { ValueType } from "../../wasm/module/module";
import { EntityType } from "../../wasm/program/entity-type";
import { Layout, NO_LAYOUT } from "./layout";

export const enum TypeKind {
  // In the order of their codes, from 0x7f down.
  Bool,
  S8,
  U8,
  S16,
  U16,
  S32,
  U32,
  S64,
  U64,
  F32,
  F64,
  Char,
  String,

  Record,
  Variant,
  List,
  FixedList,
  /** Its one child is the tuple of a key and a value. */
  Map,
  Tuple,
  Flags,
  Enum,
  Option,
  Result,
  Own,
  Borrow,

  // The rest are not the types of values.
  /** Like a record, but it may be empty and needs no name. */
  Parameters,
  Function,
  Resource,
  Instance,
  Component,
  Module,
  CoreInstance,
  /** A core function, table, memory, global, tag or defined type. */
  Core,
}

/** What a type or any of its parts is. */
export const enum Trait {
  Borrows = 1,
  Resources = 2,
  /** A list or a string. */
  Pointers = 4,
  /** Some bit patterns are no value of it, or it has padding: copying its bytes does not pass it. */
  Gaps = 8,
  /** Some bit patterns are refused, rather than taken for another. */
  Constraints = 16,
}

/** The index spaces. The first five are `ExternalKind`'s. */
export const enum Sort {
  CoreFunction,
  CoreTable,
  CoreMemory,
  CoreGlobal,
  CoreTag,
  CoreType,
  Module,
  CoreInstance,
  Function,
  Type,
  Component,
  Instance,
  /** Not a sort: their number. */
  Count,
}

/** An entry of an index space, an import or an export. */
export class Entity {
  /** It declares a resource type, `(sub resource)`, that whoever meets the declaration chooses. */
  isAbstract: bool = false;

  constructor(
    readonly sort: Sort,
    readonly type: Type,
    /** Which of its component's definitions makes it. Types have none. */
    readonly definition: i32 = -1,
  ) {}
}

/** By name, in the order of their declarations. */
export type Entities = Map<string, Entity>;

// Most types lack most of these, and share the empty ones.
const NO_ENTITIES: Map<string, Entity> = new Map<string, Entity>();
const NO_RESOURCES: Type[] = [];
export const NO_LABELS: string[] = [];
const NO_CHILDREN: (Type | null)[] = [];

export class Type {
  /** Of fields, cases, flags and parameters. */
  labels: string[] = NO_LABELS;
  /** Null stands for a case with no payload, or for no result. Every kind of variant has one for each case. */
  children: Array<Type | null> = NO_CHILDREN;
  fixedLength: u32 = 0;
  /** Of a resource type: the one that it is an alias of, or else itself. */
  origin: Type | null = null;
  imports: Map<string, Entity> = NO_ENTITIES;
  exports: Map<string, Entity> = NO_ENTITIES;
  /** The resource types that are new in each instance of this component type, or each import of this instance type. */
  generated: Type[] = NO_RESOURCES;
  core: EntityType | null = null;

  traits: i32 = 0;
  partCount: u64 = 1;
  depth: u32 = 1;
  /** Of a value or parameters, with addresses of 32 bits and of 64. */
  narrow: Layout = NO_LAYOUT;
  wide: Layout = NO_LAYOUT;
  /** As C has it: wide, and with handles of 64 bits too. */
  embedded: Layout = NO_LAYOUT;

  constructor(readonly kind: TypeKind) {}

  static of(kind: TypeKind, children: Array<Type | null>, labels: string[] = NO_LABELS, fixedLength: u32 = 0): Type {
    const type = new Type(kind);
    type.children = children;
    type.labels = labels;
    type.fixedLength = fixedLength;
    return type.seal();
  }

  static resource(): Type {
    return new Type(TypeKind.Resource).seal();
  }

  static withMembers(kind: TypeKind, exports: Map<string, Entity>, imports: Map<string, Entity> = NO_ENTITIES): Type {
    const type = new Type(kind);
    type.imports = imports;
    type.exports = exports;
    return type.seal();
  }

  static ofCore(core: EntityType): Type {
    const type = new Type(TypeKind.Core);
    type.core = core;
    return type;
  }

  get isValue(): bool {
    return this.kind < TypeKind.Parameters;
  }

  /** Of a list, a map or a handle. */
  get element(): Type {
    return this.children[0]!;
  }

  /** Of a function. */
  get parameters(): Type {
    return this.children[0]!;
  }

  get result(): Type | null {
    return this.children[1];
  }

  has(trait: Trait): bool {
    return (this.traits & trait) !== 0;
  }

  alias(): Type {
    const copy = new Type(this.kind);
    copy.labels = this.labels;
    copy.children = this.children;
    copy.fixedLength = this.fixedLength;
    copy.origin = this.origin;
    copy.imports = this.imports;
    copy.exports = this.exports;
    copy.generated = this.generated;
    copy.core = this.core;
    copy.traits = this.traits;
    copy.partCount = this.partCount;
    copy.depth = this.depth;
    copy.narrow = this.narrow;
    copy.wide = this.wide;
    copy.embedded = this.embedded;
    return copy;
  }

  /** The types that it is directly made of. */
  parts(): Type[] {
    const parts: Type[] = [];
    for (let i = 0; i < this.children.length; i++) if (this.children[i] !== null) parts.push(this.children[i]!);
    if (this.imports.size + this.exports.size === 0) return parts;
    const members = this.imports.values().concat(this.exports.values());
    for (let i = 0; i < members.length; i++) parts.push(members[i].type);
    return parts;
  }

  seal(): Type {
    const kind = this.kind;
    const parts = this.parts();
    for (let i = 0; i < parts.length; i++) {
      this.traits |= parts[i].traits;
      this.partCount += parts[i].partCount;
      this.depth = max(this.depth, parts[i].depth + 1);
    }
    if (kind === TypeKind.Resource) this.origin = this;
    if (kind === TypeKind.Resource) this.traits |= Trait.Resources;
    if (kind === TypeKind.Borrow) this.traits |= Trait.Borrows;
    if (kind === TypeKind.String || kind === TypeKind.List || kind === TypeKind.Map) this.traits |= Trait.Pointers;
    if (kind > TypeKind.Parameters) return this;
    this.narrow = this.layOut(false, false);
    this.wide = this.layOut(true, false);
    this.embedded = this.has(Trait.Resources) ? this.layOut(true, true) : this.wide;
    const isNumber = kind >= TypeKind.S8 && kind <= TypeKind.F64;
    const isSequence = this.isRecord || kind === TypeKind.FixedList;
    if (!isNumber && (!isSequence || this.narrow.hasPadding)) this.traits |= Trait.Gaps;
    if (!isNumber && !isSequence && kind !== TypeKind.Bool) this.traits |= Trait.Constraints;
    return this;
  }

  get isRecord(): bool {
    return this.kind === TypeKind.Record || this.kind === TypeKind.Tuple || this.kind === TypeKind.Parameters;
  }

  get isVariant(): bool {
    const kind = this.kind;
    return kind === TypeKind.Variant || kind === TypeKind.Enum || kind === TypeKind.Option || kind === TypeKind.Result;
  }

  get isHandle(): bool {
    return this.kind === TypeKind.Own || this.kind === TypeKind.Borrow;
  }

  /** Whether it is one core value that is no discriminant. */
  get isScalar(): bool {
    return this.kind < TypeKind.String || this.kind === TypeKind.Flags || this.isHandle;
  }

  /** Whether C passes it as it is, and not by its address. */
  get isPassedByValue(): bool {
    return this.isScalar || this.kind === TypeKind.Enum;
  }

  layout(isWide: bool, isEmbedded: bool = false): Layout {
    return isEmbedded ? this.embedded : isWide ? this.wide : this.narrow;
  }

  private layOut(isWide: bool, isEmbedded: bool): Layout {
    const kind = this.kind;
    if (isEmbedded && this.isHandle) return layOutScalar(TypeKind.U64);
    if (kind === TypeKind.String || kind === TypeKind.List || kind === TypeKind.Map) return Layout.ofRange(isWide);
    if (kind === TypeKind.Flags) return Layout.ofFlags(this.labels.length);
    if (kind === TypeKind.FixedList)
      return Layout.ofRepeated(this.element.layout(isWide, isEmbedded), this.fixedLength);
    if (!this.isRecord && !this.isVariant) return layOutScalar(kind);
    const layouts: Layout[] = [];
    for (let i = 0; i < this.children.length; i++) {
      const child = this.children[i];
      layouts.push(child ? child.layout(isWide, isEmbedded) : NO_LAYOUT);
    }
    return this.isRecord ? Layout.ofRecord(layouts) : Layout.ofVariant(layouts);
  }
}

function layOutScalar(kind: TypeKind): Layout {
  if (kind <= TypeKind.U8) return Layout.ofScalar(1, ValueType.I32);
  if (kind <= TypeKind.U16) return Layout.ofScalar(2, ValueType.I32);
  if (kind === TypeKind.S64 || kind === TypeKind.U64) return Layout.ofScalar(8, ValueType.I64);
  if (kind === TypeKind.F64) return Layout.ofScalar(8, ValueType.F64);
  return Layout.ofScalar(4, kind === TypeKind.F32 ? ValueType.F32 : ValueType.I32);
}

const primitives: Type[] = [];

/** Up to `String`. */
export function primitive(kind: TypeKind): Type {
  while (primitives.length <= kind) primitives.push(new Type(primitives.length as TypeKind).seal());
  return primitives[kind];
}
