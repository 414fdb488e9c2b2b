// What the runtime needs to know of a module to instantiate it. The linker writes these records; they are read-only.

import { Arithmetic } from "./arithmetic";
import { ConstructionKind } from "./construction";
import { LayoutKind } from "./heap";
import { CodeLink, Flag, Link, List, ShortFlag, Text } from "./record";

/** An offset in the instance. With `IMPORTED_PLACE` added, the word there is the address of the thing itself. */
export type Place = u32;
export const IMPORTED_PLACE: Place = 1;

/** The binary format's own codes. */
export const enum EntityKind {
  Function,
  Table,
  Memory,
  Global,
  Tag,
}

@unmanaged
export class ModuleDescriptor {
  /** A vector has one for each half. This list and the next two leave out the imports. */
  globals!: List<GlobalDescriptor>;
  memories!: List<StorageDescriptor>;
  tables!: List<StorageDescriptor>;
  /** By index. */
  elementSegments!: List<Segment>;
  /** By index. Empty if no instruction can name one. */
  dataSegments!: List<Segment>;
  /** In the order in which they apply. */
  activeElements!: List<ActiveSegment>;
  activeData!: List<ActiveSegment>;
  /** In the order in which they are done, before any other constant is evaluated. */
  computations!: List<ComputationDescriptor>;
  /** The globals, tables and items of segments that may refer to objects. */
  roots!: List<RootDescriptor>;
  /** Only if the module has types of objects, or constants that make or convert a reference. */
  objects!: Link<ObjectsDescriptor>;
  hasTags!: Flag;
  instanceBytes!: u32;
  /** The place of the memory that WASI's pointers refer to, or 0. */
  wasiMemory!: Place;
  /** The start function's code in a closed world, its `FunctionRecord` in an open one, or 0. */
  start!: Link<Constant>;

  // Only in a library or a script's runner:
  isClosed!: Flag;
  /** From the instance to its first memory, if that lies behind it. Else 0. */
  memoryDistance!: u32;
  signaturesPlace!: Place;
  /** By type index. */
  signatures!: List<SignatureDescriptor>;
  functions!: List<FunctionDescriptor>;
  imports!: List<ImportDescriptor>;
  exports!: List<EntityDescriptor>;
}

export const enum ConstantKind {
  /** `low` and `high` are the value's halves. */
  Bits,
  /** The value of the global or computation at the place `low`. */
  Global,
  /** The address of the place `low`: an open world's function reference. */
  Record,
  /** The address that the link `low` leads to. */
  Code,
  /** That address less the instance's, under the signature id `high`: a closed world's function reference. */
  Reference,
  /** The upper half of the vector in the global at the place `low`. */
  UpperHalf,
}

@unmanaged
export class Constant {
  kind!: ConstantKind;
  low!: u32;
  high!: u32;
}

@unmanaged
export class GlobalDescriptor {
  place!: Place;
  initializer!: Link<Constant>;
}

@unmanaged
export class ComputationDescriptor {
  /** Where the result goes. */
  place!: Place;
  operation!: Arithmetic;
  left!: Link<Constant>;
  right!: Link<Constant>;
}

@unmanaged
export class RootDescriptor {
  place!: Place;
  isTable!: Flag;
  /** Its references are `externref`s. */
  isExternal!: Flag;
  /** For an item of a segment: that one's `Segment.dropped`. Else 0. */
  dropped!: Place;
}

@unmanaged
export class ObjectsDescriptor {
  /** The runtime's `defineObjects`. */
  define!: CodeLink;
  /** One for each distinct type of struct or array. */
  layouts!: List<LayoutDescriptor>;
  /** In the order in which they are done, after the computations. */
  constructions!: List<ConstructionDescriptor>;
  /** Where the code expects the heap's base to be 0: the end of its layouts, and of its static objects. Else 0. */
  layoutsEnd!: u32;
  staticEnd!: u32;
}

@unmanaged
export class LayoutDescriptor {
  typeIndex!: u32;
  /** A closed world's header, or where an open world's instance keeps it. */
  header!: u32;
  kind!: LayoutKind;
  bytes!: u32;
  /** A struct's masks, each in two halves. */
  references!: List<u32>;
}

@unmanaged
export class ConstructionDescriptor {
  /** Where the result goes. */
  place!: Place;
  kind!: ConstructionKind;
  /** As in its type's `LayoutDescriptor`. */
  header!: u32;
  /** The reference of a static object, or 0. */
  address!: u32;
  operands!: List<OperandDescriptor>;
}

@unmanaged
export class OperandDescriptor extends Constant {
  /** Of what it fills in the object. A vector has an operand for each half. */
  offset!: u32;
  bytes!: u16;
  isReference!: u16;
}

/** A memory or a table. */
@unmanaged
export class StorageDescriptor {
  place!: Place;
  hasMaximum!: Flag;
  minimum!: u64;
  maximum!: u64;
  is64Bit!: Flag;
  /** What a table's elements start as, unless they are null. */
  initializer!: Link<Constant>;
  /** Where a table's elements lie in the instance, or 0. */
  inlineElements!: Place;
  isShared!: ShortFlag;
  hasBytePages!: ShortFlag;
}

/** What `memory.init` or `table.init` sees. A segment that is not passive has no contents. */
@unmanaged
export class Segment {
  /** For a data segment, `start` and `length` are those of its bytes. */
  contents!: List<Constant>;
  /** A byte that is set when the segment is dropped. */
  dropped!: Place;
}

@unmanaged
export class ActiveSegment {
  /** For a data segment, `start` and `length` are those of its bytes. */
  contents!: List<Constant>;
  /** The memory or table. */
  target!: Place;
  offset!: Link<Constant>;
}

@unmanaged
export class SignatureDescriptor {
  /** The index of the first type that equals this one. */
  canonicalIndex!: u32;
  /** An index, or -1. */
  supertype!: i32;
  /** For the first type of a recursive group that no earlier one equals: see type-key.ts. */
  key!: List<u32>;
  groupSize!: u32;
  /** Value types, a byte each: a reference has the code of the top of its hierarchy. */
  parameters!: Text;
  results!: Text;
  /** Whether one of those codes leaves something out. */
  isNarrow!: Flag;
  /** `entry(callee, cells)`, with a record or a closed world's code, if the module refers to a function of this type. */
  entry!: CodeLink;
}

@unmanaged
export class FunctionDescriptor {
  place!: Place;
  typeIndex!: u32;
  code!: CodeLink;
}

/** An export, or the first part of an import. */
@unmanaged
export class EntityDescriptor {
  name!: Text;
  kind!: EntityKind;
  place!: Place;
  /** A function's or tag's type index, a table's element type, or a global's value type and mutability. */
  type!: u32;
  /** The limits that a memory or table is declared with. */
  limits!: Link<StorageDescriptor>;
}

@unmanaged
export class ImportDescriptor extends EntityDescriptor {
  moduleName!: Text;
  // A library's code for a function, by what the host supplies.
  /** A callback. */
  callbackThunk!: CodeLink;
  /** The untyped callback that stands for a typed one, whose `HostFunction` it takes as its `user`. */
  typedAdapter!: CodeLink;
  /** Nothing, but WASI's grants. */
  wasiFunction!: CodeLink;
  /** Nothing at all. */
  standIn!: CodeLink;
}
