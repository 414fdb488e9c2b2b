// Presents a unit of trees to the linker as a wasm module, so that it gets every kind of output. The module has the
// unit's imports, memory and exports, and a function for each tree, whose body is a stand-in that is never compiled.

import { EXCEPTION_WORD } from "../../frontend/trees/linkage";
import { resultList } from "../../frontend/trees/types";
import { Declaration, NONE, Unit } from "../../frontend/trees/unit";
import { ExternalKind, ValueType } from "../../frontend/wasm/module/module";
import { SectionId } from "../../frontend/wasm/module/sections";
import { Opcode } from "../../frontend/wasm/scan/opcodes";
import { bitWidth, isFloat, Type } from "../../ir/graph/type";
import { MAX_RESULTS } from "../../model/trees/limits";
import { ByteWriter } from "../../support/byte-writer";

/** The exports that every unit has. An exception that leaves an exported function has that tag. */
export const MEMORY_EXPORT: string = "memory";
export const TAG_EXPORT: string = "exception";

const PREAMBLE: u64 = 0x1_6d73_6100;
const FUNCTION_TYPE: u32 = 0x60;
const EMPTY_BLOCK_TYPE: u32 = 0x40;
const I32_WRAP_I64: u32 = 0xa7;
const F32_REINTERPRET_I32: u32 = 0xbe;
const F64_REINTERPRET_I64: u32 = 0xbf;
const FUNCTION_NAMES: u32 = 1;
const NO_TYPES: StaticArray<Type> = [];
/** One for each type of result. */
const DEOPTIMIZER_COUNT: i32 = Type.F64 + 1;

class Section extends ByteWriter {
  count: u32 = 0;

  /** Begins the next entry, and gives its index. */
  next(): u32 {
    return this.count++;
  }

  text(text: string): void {
    const bytes = String.UTF8.encode(text);
    this.sized(changetype<usize>(bytes), bytes.byteLength);
  }

  sized(start: usize, size: i32): void {
    this.unsignedLeb(size);
    this.bytes(start, size);
  }

  instruction(opcode: Opcode, immediate: u32): void {
    this.byte(opcode);
    this.unsignedLeb(immediate);
  }

  valueType(type: Type): void {
    this.byte(ValueType.I32 - (type - Type.I32));
  }

  valueTypes(types: StaticArray<Type>): void {
    this.unsignedLeb(types.length);
    for (let i = 0; i < types.length; i++) this.valueType(types[i]);
  }

  section(id: u32, content: Section): void {
    const whole = new Section();
    whole.unsignedLeb(content.count);
    whole.bytes(content.start, content.length);
    this.byte(id);
    this.sized(whole.start, whole.length);
  }
}

/** Its functions are the imports, one for each of the unit's, the deoptimizers, and a wrapper for each export. */
export class Shell {
  private readonly types: Section = new Section();
  private readonly imports: Section = new Section();
  private readonly functions: Section = new Section();
  private readonly exports: Section = new Section();
  private readonly code: Section = new Section();
  private readonly names: Section = new Section();

  constructor(readonly unit: Unit) {}

  indexOf(declaration: Declaration): i32 {
    return this.imports.count + declaration.index;
  }

  /** Null for a function that is not the unit's own. */
  declarationAt(index: i32): Declaration | null {
    const own = (index - this.imports.count) as u32;
    if (own >= (this.unit.functions.length as u32)) return null;
    return this.unit.functions[own];
  }

  indexOfDeoptimizer(result: Type): i32 {
    return this.imports.count + this.unit.functions.length + result;
  }

  /** The type of the result of the deoptimizer with this index, or `NONE`. */
  deoptimizerAt(index: i32): i32 {
    const result = index - this.indexOfDeoptimizer(Type.None);
    return this.unit.deoptimizer !== NONE && result >= 0 && result < DEOPTIMIZER_COUNT ? result : NONE;
  }

  encode(): ByteWriter {
    const declarations = this.unit.functions;
    for (let i = 0; i < declarations.length; i++)
      if (declarations[i].importModule !== null) this.addImport(declarations[i]);
    for (let i = 0, imported = 0; i < declarations.length; i++) {
      const declaration = declarations[i];
      const body = declaration.importModule !== null ? callOfImport(declaration, imported++) : standIn();
      this.addFunction(declaration.name, this.addTypeOfTree(declaration), body);
    }
    for (let i = 0; this.unit.deoptimizer !== NONE && i < DEOPTIMIZER_COUNT; i++) {
      this.addFunction("deoptimize", this.addType(NO_TYPES, NO_TYPES), standIn());
    }
    for (let i = 0; i < declarations.length; i++) if (declarations[i].isExported) this.addWrapper(declarations[i]);
    this.addExport(MEMORY_EXPORT, ExternalKind.Memory, 0);
    this.addExport(TAG_EXPORT, ExternalKind.Tag, 0);
    return this.assemble();
  }

  private assemble(): ByteWriter {
    const tags = new Section();
    tags.next();
    tags.byte(0);
    tags.unsignedLeb(this.addType([Type.I64], NO_TYPES));
    const custom = new Section();
    custom.text("name");
    custom.section(FUNCTION_NAMES, this.names);
    const module = new Section();
    module.write<u64>(PREAMBLE);
    module.section(SectionId.Type, this.types);
    module.section(SectionId.Import, this.imports);
    module.section(SectionId.Function, this.functions);
    module.section(SectionId.Memory, memorySection(this.unit));
    module.section(SectionId.Tag, tags);
    module.section(SectionId.Global, globalSection());
    module.section(SectionId.Export, this.exports);
    module.section(SectionId.Code, this.code);
    module.section(SectionId.Data, dataSection(this.unit));
    module.byte(SectionId.Custom);
    module.sized(custom.start, custom.length);
    return module;
  }

  /** With a context and a status, and only the first result. */
  private addTypeOfTree(declaration: Declaration): u32 {
    return this.addType(
      resultList(Type.I64).concat<StaticArray<Type>>(declaration.parameters),
      resultList(Type.I32).concat<StaticArray<Type>>(resultList(declaration.result)),
    );
  }

  private addType(parameters: StaticArray<Type>, results: StaticArray<Type>): u32 {
    this.types.byte(FUNCTION_TYPE);
    this.types.valueTypes(parameters);
    this.types.valueTypes(results);
    return this.types.next();
  }

  private addImport(declaration: Declaration): void {
    const imports = this.imports;
    imports.next();
    imports.text(declaration.importModule!);
    imports.text(declaration.name);
    imports.byte(ExternalKind.Function);
    imports.unsignedLeb(this.addType(declaration.parameters, declaration.results));
  }

  private addFunction(name: string, type: u32, body: Section): u32 {
    const index = this.imports.count + this.functions.next();
    this.functions.unsignedLeb(type);
    body.byte(Opcode.End);
    this.code.next();
    this.code.sized(body.start, body.length);
    this.names.next();
    this.names.unsignedLeb(index);
    this.names.text(name);
    return index;
  }

  /** Calls with no context, and turns a status into a throw. */
  private addWrapper(declaration: Declaration): void {
    const count = declaration.parameters.length;
    const hasResult = declaration.result !== Type.None;
    const body = new Section();
    body.byte(u32(hasResult));
    if (hasResult) body.byte(1);
    if (hasResult) body.valueType(declaration.result);
    body.instruction(Opcode.I64Const, 0);
    for (let i = 0; i < count; i++) body.instruction(Opcode.LocalGet, i);
    body.instruction(Opcode.Call, this.indexOf(declaration));
    if (hasResult) body.instruction(Opcode.LocalSet, count);
    body.instruction(Opcode.If, EMPTY_BLOCK_TYPE);
    body.instruction(Opcode.GlobalGet, EXCEPTION_WORD);
    body.instruction(Opcode.Throw, 0);
    body.byte(Opcode.End);
    if (hasResult) body.instruction(Opcode.LocalGet, count);
    for (let i = 1; i < declaration.results.length; i++) getResult(body, i, declaration.results[i]);
    const type = this.addType(declaration.parameters, declaration.results);
    this.addExport(declaration.name, ExternalKind.Function, this.addFunction(`export ${declaration.name}`, type, body));
  }

  private addExport(name: string, kind: ExternalKind, index: u32): void {
    this.exports.next();
    this.exports.text(name);
    this.exports.byte(kind);
    this.exports.unsignedLeb(index);
  }
}

function getResult(body: Section, word: i32, type: Type): void {
  body.instruction(Opcode.GlobalGet, word);
  if (bitWidth(type) === 32) body.byte(I32_WRAP_I64);
  if (isFloat(type)) body.byte(type === Type.F32 ? F32_REINTERPRET_I32 : F64_REINTERPRET_I64);
}

function standIn(): Section {
  const body = new Section();
  body.byte(0);
  body.byte(Opcode.Unreachable);
  return body;
}

/** Drops the context, and adds a status. */
function callOfImport(declaration: Declaration, index: u32): Section {
  const body = new Section();
  body.byte(0);
  body.instruction(Opcode.I32Const, 0);
  for (let i = 0; i < declaration.parameters.length; i++) body.instruction(Opcode.LocalGet, 1 + i);
  body.instruction(Opcode.Call, index);
  return body;
}

function memorySection(unit: Unit): Section {
  const section = new Section();
  section.next();
  // It has a maximum.
  section.byte(1);
  section.unsignedLeb(unit.memoryPages);
  section.unsignedLeb(unit.memoryPages);
  return section;
}

/** The unit's words, for the exception in flight and for further results. */
function globalSection(): Section {
  const section = new Section();
  while (section.count < (MAX_RESULTS as u32)) {
    section.next();
    section.valueType(Type.I64);
    // It is mutable.
    section.byte(1);
    section.instruction(Opcode.I64Const, 0);
    section.byte(Opcode.End);
  }
  return section;
}

function dataSection(unit: Unit): Section {
  const section = new Section();
  for (let i = 0; i < unit.data.length; i++) {
    const data = unit.data[i];
    section.next();
    section.byte(0);
    section.byte(Opcode.I32Const);
    // A signed LEB128 number at its full length.
    for (let shift: u32 = 0; shift < 28; shift += 7) section.byte((data.offset >> shift) | 0x80);
    section.byte(((data.offset as i32) >> 28) & 0x7f);
    section.byte(Opcode.End);
    section.sized(changetype<usize>(data.bytes), data.bytes.byteLength);
  }
  return section;
}
