// The numbers of DWARF 5, chapter 7, that Gyre reads or writes.

export const enum Tag {
  Class = 0x02,
  Enumeration = 0x04,
  Parameter = 0x05,
  LexicalBlock = 0x0b,
  Pointer = 0x0f,
  Reference = 0x10,
  CompileUnit = 0x11,
  Structure = 0x13,
  Typedef = 0x16,
  Union = 0x17,
  InlinedSubroutine = 0x1d,
  BaseType = 0x24,
  Const = 0x26,
  Subprogram = 0x2e,
  Variable = 0x34,
  Volatile = 0x35,
  Restrict = 0x37,
  Namespace = 0x39,
  RvalueReference = 0x42,
  Atomic = 0x47,
}

export const enum Attribute {
  Location = 0x02,
  Name = 0x03,
  ByteSize = 0x0b,
  StatementList = 0x10,
  LowPc = 0x11,
  HighPc = 0x12,
  Language = 0x13,
  Directory = 0x1b,
  Inline = 0x20,
  Producer = 0x25,
  AbstractOrigin = 0x31,
  DeclarationFile = 0x3a,
  DeclarationLine = 0x3b,
  Encoding = 0x3e,
  FrameBase = 0x40,
  Specification = 0x47,
  Type = 0x49,
  Ranges = 0x55,
  CallColumn = 0x57,
  CallFile = 0x58,
  CallLine = 0x59,
  LinkageName = 0x6e,
  StringOffsetsBase = 0x72,
  AddressBase = 0x73,
  RangeListsBase = 0x74,
}

export const enum Form {
  Address = 0x01,
  Block2 = 0x03,
  Block4,
  Data2,
  Data4,
  Data8,
  String,
  Block,
  Block1,
  Data1,
  Flag,
  Signed,
  StringOffset,
  Unsigned,
  ReferenceAddress,
  Reference1,
  Reference2,
  Reference4,
  Reference8,
  ReferenceUnsigned,
  Indirect,
  SectionOffset,
  Expression,
  FlagPresent,
  StringIndex,
  AddressIndex,
  ReferenceSupplement4,
  StringSupplement,
  Data16,
  LineStringOffset,
  ReferenceSignature,
  ImplicitConstant,
  LocationListIndex,
  RangeListIndex,
  ReferenceSupplement8,
  StringIndex1,
  StringIndex2,
  StringIndex3,
  StringIndex4,
  AddressIndex1,
  AddressIndex2,
  AddressIndex3,
  AddressIndex4,
}

export const enum LineOpcode {
  Extended,
  Copy,
  AdvancePc,
  AdvanceLine,
  SetFile,
  SetColumn,
  NegateStatement,
  SetBasicBlock,
  ConstantAddPc,
  FixedAdvancePc,
  SetPrologueEnd,
}

export const enum ExtendedLineOpcode {
  EndSequence = 1,
  SetAddress,
}

/** What a column of the tables of directories and files holds. */
export const enum LineContent {
  Path = 1,
  DirectoryIndex,
}

export const enum RangeEntry {
  End,
  BaseIndex,
  StartIndexEndIndex,
  StartIndexLength,
  OffsetPair,
  Base,
  StartEnd,
  StartLength,
}

export const enum Operation {
  Dereference = 0x06,
  SignedConstant = 0x11,
  Plus = 0x22,
  FrameBaseOffset = 0x91,
  CallFrameAddress = 0x9c,
  StackValue = 0x9f,
  /** From "DWARF for WebAssembly". A kind of place follows, which is 0 for a local, and its index. */
  WasmLocation = 0xed,
}

export const COMPILE_UNIT_TYPE: u32 = 1;
export const FLOAT_ENCODING: u32 = 4;
export const C99_LANGUAGE: u32 = 0x0c;
export const RUST_LANGUAGE: u32 = 0x1c;
