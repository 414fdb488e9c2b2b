// The module that holds all code of a program's canonical ABI. It imports the guests' functions and memories, and its
// privileges. It is written in the binary format and decoded like any other, and then fused with the guests.

import { ByteWriter } from "../../../support/byte-writer";
import { HAS_PAGE_SIZE } from "../../wasm/module/declared-types";
import { ExternalKind, FunctionType, Limits, Module, ValueType } from "../../wasm/module/module";
import { ModuleDecoder } from "../../wasm/module/module-decoder";
import { Privilege, PrivilegeKind } from "../../wasm/module/privilege";
import { SectionId } from "../../wasm/module/sections";
import { Opcode } from "../../wasm/scan/opcodes";
import { ModuleItem } from "../instantiate/items";
import { signatureKey } from "../types/signature";
import { Callee, Code } from "./code";

export class ImportedFunction extends Callee {
  constructor(
    signature: FunctionType,
    /** One of these two is set. */
    readonly item: ModuleItem | null,
    readonly privilege: Privilege | null,
    readonly name: string,
  ) {
    super(signature);
  }
}

export class DefinedFunction extends Callee {
  readonly code: Code;

  constructor(
    signature: FunctionType,
    readonly name: string,
  ) {
    super(signature);
    this.code = new Code(signature);
  }
}

const FUNCTION_FORM: u32 = 0x60;

export class GlueModule {
  readonly imports: ImportedFunction[] = [];
  readonly memories: ModuleItem[] = [];
  readonly uninterruptible: Callee[] = [];
  /** The functions that hold the arguments of `--invoke`. */
  readonly invocations: Callee[] = [];
  private readonly functions: DefinedFunction[] = [];
  private readonly globals: ValueType[] = [];
  private readonly exports: Map<string, Callee> = new Map<string, Callee>();
  private readonly importsByKey: Map<string, ImportedFunction> = new Map<string, ImportedFunction>();
  private readonly memoryIndices: Map<string, i32> = new Map<string, i32>();
  private readonly typeIndices: Map<string, i32> = new Map<string, i32>();
  private readonly types: ByteWriter = new ByteWriter();

  define(signature: FunctionType, name: string): DefinedFunction {
    const defined = new DefinedFunction(signature, name);
    this.functions.push(defined);
    return defined;
  }

  /** It is mutable, and starts as 0. */
  addGlobal(type: ValueType): i32 {
    return this.globals.push(type) - 1;
  }

  addExport(name: string, callee: Callee): void {
    this.exports.set(name, callee);
  }

  importMemory(item: ModuleItem): i32 {
    const key = keyOf(item);
    if (!this.memoryIndices.has(key)) this.memoryIndices.set(key, this.memories.push(item) - 1);
    return this.memoryIndices.get(key);
  }

  importFunction(item: ModuleItem, signature: FunctionType): Callee {
    return this.intern(keyOf(item), new ImportedFunction(signature, item, null, ""));
  }

  importPrivilege(kind: PrivilegeKind, operand: i32, signature: FunctionType, name: string = ""): Callee {
    const key = `${kind} ${operand} ${signatureKey(signature)} ${name}`;
    return this.intern(key, new ImportedFunction(signature, null, new Privilege(kind, operand), name));
  }

  /** Its functions are imported first, and then its memories. Null on failure. */
  finish(): Module | null {
    for (let i = 0; i < this.functions.length; i++) this.functions[i].index = this.imports.length + i;
    const imports = this.encodeImports();
    const declarations = new ByteWriter();
    const bodies = new ByteWriter();
    for (let i = 0; i < this.functions.length; i++) {
      declarations.unsignedLeb(this.typeIndexOf(this.functions[i].signature));
      this.functions[i].code.encode(bodies);
    }
    const file = new ByteWriter();
    file.ascii("\0asm\x01\0\0\0");
    appendSection(file, SectionId.Type, this.typeIndices.size, this.types);
    appendSection(file, SectionId.Import, this.imports.length + this.memories.length, imports);
    appendSection(file, SectionId.Function, this.functions.length, declarations);
    appendSection(file, SectionId.Global, this.globals.length, this.encodeGlobals());
    appendSection(file, SectionId.Export, this.exports.size, this.encodeExports());
    appendSection(file, SectionId.Code, this.functions.length, bodies);
    const decoder = new ModuleDecoder();
    decoder.feed(file.start, file.length);
    const module = decoder.finish();
    if (!module) return null;
    for (let i = 0; i < this.imports.length; i++) module.nameFunction(i, this.imports[i].name);
    for (let i = 0; i < this.functions.length; i++)
      module.nameFunction(this.functions[i].index, this.functions[i].name);
    return module;
  }

  private intern(key: string, entry: ImportedFunction): Callee {
    if (!this.importsByKey.has(key)) {
      entry.index = this.imports.push(entry) - 1;
      this.importsByKey.set(key, entry);
    }
    return this.importsByKey.get(key);
  }

  private typeIndexOf(signature: FunctionType): i32 {
    const key = signatureKey(signature);
    if (!this.typeIndices.has(key)) {
      this.typeIndices.set(key, this.typeIndices.size);
      this.types.byte(FUNCTION_FORM);
      appendTypes(this.types, signature.parameters);
      appendTypes(this.types, signature.results);
    }
    return this.typeIndices.get(key);
  }

  /** They are linked by their places, so their names are empty. */
  private encodeImports(): ByteWriter {
    const bytes = new ByteWriter();
    for (let i = 0; i < this.imports.length + this.memories.length; i++) {
      const isFunction = i < this.imports.length;
      bytes.zeros(2);
      bytes.byte(isFunction ? ExternalKind.Function : ExternalKind.Memory);
      if (isFunction) bytes.unsignedLeb(this.typeIndexOf(this.imports[i].signature));
      else encodeMemoryType(bytes, this.memories[i - this.imports.length].limits);
    }
    return bytes;
  }

  private encodeGlobals(): ByteWriter {
    const bytes = new ByteWriter();
    for (let i = 0; i < this.globals.length; i++) {
      bytes.byte(this.globals[i]);
      bytes.byte(1); // mutable
      bytes.byte(this.globals[i] === ValueType.I64 ? Opcode.I64Const : Opcode.I32Const);
      bytes.byte(0);
      bytes.byte(Opcode.End);
    }
    return bytes;
  }

  private encodeExports(): ByteWriter {
    const bytes = new ByteWriter();
    const names = this.exports.keys();
    for (let i = 0; i < names.length; i++) {
      bytes.unsignedLeb(names[i].length);
      bytes.ascii(names[i]);
      bytes.byte(ExternalKind.Function);
      bytes.unsignedLeb(this.exports.get(names[i]).index);
    }
    return bytes;
  }
}

function keyOf(item: ModuleItem): string {
  return `${item.instance.index}.${item.exported.index}`;
}

function appendTypes(bytes: ByteWriter, types: StaticArray<ValueType>): void {
  bytes.unsignedLeb(types.length);
  for (let i = 0; i < types.length; i++) bytes.byte(types[i]);
}

function appendSection(file: ByteWriter, id: SectionId, count: i32, entries: ByteWriter): void {
  const head = new ByteWriter();
  head.unsignedLeb(count);
  file.byte(id);
  file.unsignedLeb(head.length + entries.length);
  file.bytes(head.start, head.length);
  file.bytes(entries.start, entries.length);
}

/** With no maximum, and no least size. */
function encodeMemoryType(bytes: ByteWriter, limits: Limits): void {
  bytes.byte(HAS_PAGE_SIZE);
  bytes.byte(0);
  bytes.byte(limits.pageShift as u32);
}
