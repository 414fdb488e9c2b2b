// Writes DWARF 5 for machine code, from functions and their rows:
//
//   for each unit:  beginUnit,  for each function:  beginFunction, (addInlinedCall | addBlock | addRow)*, endFunction
//   finish
//
// Functions and rows come by ascending address. A routine and a type get their entries where a unit first needs them,
// so all references stay inside the unit. Texts, routines and types are told apart by identity, and must outlive the writer.

import { COMPILE_UNIT_TYPE, FLOAT_ENCODING, Operation, RUST_LANGUAGE } from "../../model/dwarf";
import { Namespace, POINTER_ENCODING, Routine, ScalarType, SourceUnit, SourceVariable } from "../../model/source";
import { ByteWriter } from "../../support/byte-writer";
import { ABSENT, keyOf, NumberMap } from "../../support/number-map";
import { Utf8Text } from "../../support/utf8-text";
import { LineProgram } from "./line-program";
import { END, FUNCTION_SCOPE, OutputScope, ScopeId, ScopeTree } from "./scope-tree";
import { ADDRESS_BYTES, beginLength, DWARF_VERSION, DwarfSection, DwarfSections, endLength } from "./sections";
import { declareShapes, EntryShape, writeShape } from "./shapes";

/** On x64, gdb believes the table about the end of a prologue only if the producer's name starts so. */
const PRODUCER: string = "clang compatible (Gyre)";
const WAS_INLINED: u32 = 1;
const ADDRESS_RANGES_VERSION: u16 = 2;
/** gdb takes a float of this size for x87's, unless it has this name. */
const QUAD_BYTES: u32 = 16;
const QUAD_NAME: string = "_Float128";

export class DwarfWriter {
  private readonly sections: DwarfSections;
  private readonly info: ByteWriter;
  private readonly rangeLists: ByteWriter;
  private readonly lines: LineProgram = new LineProgram();
  private readonly tree: ScopeTree = new ScopeTree();

  private unit: SourceUnit | null = null;
  private unitOffset: i32 = 0;
  private unitAddress: u64 = 0;
  private unitSizeField: i32 = 0;
  /** These two give offsets in the unit. */
  private readonly routines: NumberMap = new NumberMap();
  private readonly types: NumberMap = new NumberMap();

  private address: u64 = 0;
  private codeSize: u32 = 0;
  private frameBaseSlot: i32 = 0;
  private readonly variables: SourceVariable[] = [];

  constructor() {
    const sections = new DwarfSections();
    this.sections = sections;
    this.info = sections.contents[DwarfSection.Info];
    this.rangeLists = sections.contents[DwarfSection.RangeLists];
    declareShapes(sections.contents[DwarfSection.Abbreviations]);
    beginLength(this.rangeLists);
    this.rangeLists.write<u16>(DWARF_VERSION);
    this.rangeLists.write<u16>(ADDRESS_BYTES as u16); // and no segments
    this.rangeLists.write<u32>(0); // no table of offsets
  }

  /** Makes room for what so much code may need. Room that stays untouched costs less than outgrown buffers do. */
  expect(codeBytes: i32): void {
    this.info.expect(3 * codeBytes);
    this.rangeLists.expect(codeBytes / 2);
    this.sections.contents[DwarfSection.Lines].expect(codeBytes);
  }

  /** About the bytes that it holds. */
  get size(): i32 {
    return this.sections.size + this.lines.size + this.tree.size;
  }

  /** Does nothing if that unit is at hand. `address` is that of its first function. */
  beginUnit(unit: SourceUnit, address: u64): void {
    if (unit === this.unit) return;
    this.endUnit();
    const info = this.info;
    const sections = this.sections;
    this.unit = unit;
    this.unitOffset = beginLength(info);
    this.unitAddress = address;
    this.lines.begin(unit);
    info.write<u16>(DWARF_VERSION);
    info.byte(COMPILE_UNIT_TYPE);
    info.byte(ADDRESS_BYTES);
    sections.writeOffset(DwarfSection.Info, DwarfSection.Abbreviations, 0);
    writeShape(info, EntryShape.Unit, true);
    unit.path.writeTo(info);
    writeAscii(info, PRODUCER);
    unit.directory.writeTo(info);
    info.write<u16>(unit.language as u16);
    sections.writeOffset(DwarfSection.Info, DwarfSection.Lines, sections.contents[DwarfSection.Lines].length);
    sections.writeAddress(DwarfSection.Info, address);
    this.unitSizeField = beginLength(info);
  }

  /** `frameBaseSlot`: how far below the canonical frame address the word lies from which variables count, or 0. */
  beginFunction(routine: Routine, address: u64, codeSize: u32, frameBaseSlot: i32 = 0): void {
    this.address = address;
    this.codeSize = codeSize;
    this.frameBaseSlot = frameBaseSlot;
    this.variables.length = 0;
    this.lines.beginSequence(address);
    this.tree.begin();
    this.tree.scopes.at(FUNCTION_SCOPE).routine = this.entryOfRoutine(routine, false);
  }

  addBlock(parent: ScopeId): ScopeId {
    return this.tree.add(parent);
  }

  /** The position is that of the call. */
  addInlinedCall(parent: ScopeId, routine: Routine, file: Utf8Text, line: u32, column: u32): ScopeId {
    const id = this.tree.add(parent);
    const scope = this.tree.scopes.at(id);
    scope.routine = this.entryOfRoutine(routine, true);
    scope.callFile = this.lines.numberOf(file);
    scope.callLine = line;
    scope.callColumn = column;
    return id;
  }

  /** To the scope that was added last, or to the function. */
  addVariable(variable: SourceVariable): void {
    const scope = this.tree.scopes.last;
    if (scope.endVariable === 0) scope.firstVariable = this.variables.length;
    scope.endVariable = this.variables.push(variable);
    const type = variable.type;
    if (type) this.addType(type);
  }

  /** It holds from an offset in the function's code up to the next row's. The first is at 0. Line 0 means none. */
  addRow(
    offset: u32,
    file: Utf8Text,
    line: u32,
    column: u32,
    scope: ScopeId = FUNCTION_SCOPE,
    endsPrologue: bool = false,
  ): void {
    this.tree.moveTo(scope, offset);
    this.lines.addRow(offset, file, line, column, endsPrologue);
  }

  endFunction(): void {
    const scopes = this.tree.scopes;
    this.tree.moveTo(FUNCTION_SCOPE, this.codeSize);
    this.lines.endSequence(this.codeSize);
    for (let id = FUNCTION_SCOPE; id !== END; ) {
      let scope = scopes.at(id);
      const hasChildren = scope.firstChild !== END || scope.endVariable !== 0;
      if (id === FUNCTION_SCOPE) this.writeFunction(scope, hasChildren);
      else this.writeScope(scope, hasChildren);
      for (let i = scope.firstVariable; i < scope.endVariable; i++) this.writeVariable(this.variables[i]);
      id = scope.firstChild;
      if (id !== END) continue;
      if (hasChildren) this.info.byte(0);
      for (; scope.nextSibling === END && scope.parent !== END; scope = scopes.at(scope.parent)) this.info.byte(0);
      id = scope.nextSibling;
    }
  }

  /** Null if there is no function. */
  finish(): DwarfSections | null {
    if (!this.unit) return null;
    this.endUnit();
    endLength(this.rangeLists, 0);
    return this.sections;
  }

  private endUnit(): void {
    const unit = this.unit;
    if (!unit) return;
    const size = (this.address - this.unitAddress) as u32;
    this.info.patch<u32>(this.unitSizeField, size + this.codeSize);
    this.info.byte(0);
    endLength(this.info, this.unitOffset);
    this.lines.writeTable(this.sections, unit);
    this.routines.clear();
    this.types.clear();

    const ranges = this.sections.contents[DwarfSection.AddressRanges];
    const length = beginLength(ranges);
    ranges.write<u16>(ADDRESS_RANGES_VERSION);
    this.sections.writeOffset(DwarfSection.AddressRanges, DwarfSection.Info, this.unitOffset);
    ranges.write<u16>(ADDRESS_BYTES as u16); // and no segments
    ranges.align(2 * ADDRESS_BYTES);
    this.sections.writeAddress(DwarfSection.AddressRanges, this.unitAddress);
    ranges.write<u64>(size + this.codeSize);
    ranges.zeros(2 * ADDRESS_BYTES);
    endLength(ranges, length);
  }

  private entryOfRoutine(routine: Routine, isInlined: bool): i32 {
    const known = this.routines.get(keyOf(routine));
    if (known !== ABSENT) return known;
    const info = this.info;
    const depth = this.openNamespace(routine.namespace);
    const entry = info.length - this.unitOffset;
    // gdb ignores those of Rust, which would be a third of all for what is inlined.
    const isMangled = routine.linkageName.size > 0 && !(isInlined && this.unit!.language === RUST_LANGUAGE);
    writeShape(info, isMangled ? EntryShape.MangledRoutine : EntryShape.Routine);
    routine.name.writeTo(info);
    info.unsignedLeb(this.lines.numberOf(routine.file));
    info.unsignedLeb(routine.line);
    info.byte(WAS_INLINED);
    if (isMangled) routine.linkageName.writeTo(info);
    info.zeros(depth);
    return this.routines.add(keyOf(routine), entry);
  }

  /** Returns the number of entries that it has opened, which whoever made the namespace has bounded. */
  private openNamespace(namespace: Namespace | null): i32 {
    if (!namespace) return 0;
    const depth = this.openNamespace(namespace.outer);
    writeShape(this.info, EntryShape.Namespace, true);
    namespace.name.writeTo(this.info);
    return depth + 1;
  }

  private addType(type: ScalarType): void {
    if (this.types.get(keyOf(type)) !== ABSENT) return;
    const info = this.info;
    this.types.add(keyOf(type), info.length - this.unitOffset);
    writeShape(info, type.encoding === POINTER_ENCODING ? EntryShape.Pointer : EntryShape.BaseType);
    info.byte(type.bytes);
    if (type.encoding === POINTER_ENCODING) return;
    if (type.encoding === FLOAT_ENCODING && type.bytes === QUAD_BYTES) writeAscii(info, QUAD_NAME);
    else type.name.writeTo(info);
    info.byte(type.encoding);
  }

  private writeFunction(scope: OutputScope, hasChildren: bool): void {
    const info = this.info;
    writeShape(info, this.frameBaseSlot !== 0 ? EntryShape.FunctionWithFrame : EntryShape.Function, hasChildren);
    info.write<i32>(scope.routine);
    this.sections.writeAddress(DwarfSection.Info, this.address);
    info.write<u32>(this.codeSize);
    if (this.frameBaseSlot === 0) return;
    const expression = beginExpression(info, Operation.CallFrameAddress);
    info.byte(Operation.SignedConstant);
    info.signedLeb(-this.frameBaseSlot);
    info.byte(Operation.Plus);
    info.byte(Operation.Dereference);
    endExpression(info, expression);
  }

  private writeScope(scope: OutputScope, hasChildren: bool): void {
    const info = this.info;
    writeShape(info, scope.routine !== 0 ? EntryShape.InlinedCall : EntryShape.Block, hasChildren);
    this.sections.writeOffset(DwarfSection.Info, DwarfSection.RangeLists, this.rangeLists.length);
    this.tree.writeRanges(scope, (this.address - this.unitAddress) as u32, this.rangeLists);
    if (scope.routine === 0) return;
    info.write<i32>(scope.routine);
    info.unsignedLeb(scope.callFile);
    info.unsignedLeb(scope.callLine);
    info.unsignedLeb(scope.callColumn);
  }

  private writeVariable(variable: SourceVariable): void {
    const info = this.info;
    const type = variable.type;
    const isShown = type !== null && this.frameBaseSlot !== 0;
    if (isShown) writeShape(info, variable.isParameter ? EntryShape.Parameter : EntryShape.Variable);
    else writeShape(info, variable.isParameter ? EntryShape.HiddenParameter : EntryShape.HiddenVariable);
    variable.name.writeTo(info);
    if (!isShown) return;
    info.write<i32>(this.types.get(keyOf(type!)));
    const expression = beginExpression(info, Operation.FrameBaseOffset);
    info.signedLeb(variable.offset);
    endExpression(info, expression);
  }
}

function writeAscii(out: ByteWriter, text: string): void {
  out.ascii(text);
  out.byte(0);
}

/** Returns the place of its size, which must fit in seven bits. */
function beginExpression(out: ByteWriter, first: Operation): i32 {
  out.byte(0);
  out.byte(first);
  return out.length - 2;
}

function endExpression(out: ByteWriter, field: i32): void {
  out.patch<u8>(field, (out.length - field - 1) as u8);
}
