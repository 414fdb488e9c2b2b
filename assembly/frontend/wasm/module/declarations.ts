// The sections that fill a module's index spaces, and those that name entries of them for the outside.

import { HeapType } from "../../../model/abi/type-bits";
import { ByteReader } from "../../../support/byte-reader";
import { blameFunction, FailureKind, fail, hasFailed } from "../../../support/failure";
import { readMemoryType, readMutability, readTableType } from "./declared-types";
import { readFunctionReference, readIndex, readTypeIndex } from "./indices";
import { InitializerReader } from "./initializers";
import {
  checkLimit,
  MAX_BODY_BYTES,
  MAX_EXPORTS,
  MAX_FUNCTIONS,
  MAX_GLOBALS,
  MAX_IMPORTS,
  MAX_MEMORIES,
  MAX_TABLES,
  MAX_TAGS,
  readCount,
} from "./limits";
import { Export, ExternalKind, Global, Import, Module, NO_INDEX } from "./module";
import { readName } from "./names";
import { isDefaultable, readValueType, typeName } from "./types";

const TABLE_WITH_INITIALIZER: u32 = 0x40;

export function readImportSection(reader: ByteReader, module: Module): void {
  for (let left = readCount(reader, MAX_IMPORTS, "imports"); left > 0 && !hasFailed(); left--) {
    const moduleName = readName(reader);
    const name = readName(reader);
    const kind = readExternalKind(reader, "import");
    module.imports.push(new Import(moduleName, name, kind, declareImport(reader, module, kind)));
  }
}

/** Returns the import's index among its kind. */
function declareImport(reader: ByteReader, module: Module, kind: ExternalKind): i32 {
  switch (kind) {
    case ExternalKind.Function:
      declareFunction(reader, module);
      return module.importedFunctionCount++;
    case ExternalKind.Table:
      module.tables.push(readTableType(reader, module));
      return module.importedTableCount++;
    case ExternalKind.Memory:
      declareMemory(reader, module);
      return module.importedMemoryCount++;
    case ExternalKind.Global:
      module.globals.push(new Global(readValueType(reader, module), readMutability(reader), null));
      return module.importedGlobalCount++;
    case ExternalKind.Tag:
      declareTag(reader, module);
      return module.importedTagCount++;
    default:
      return NO_INDEX;
  }
}

function readExternalKind(reader: ByteReader, direction: string): ExternalKind {
  const offset = reader.offset;
  const code = reader.byte() as i32;
  if (code > ExternalKind.Tag) fail(FailureKind.Malformed, `malformed ${direction} kind`, offset);
  return code as ExternalKind;
}

export function readFunctionSection(reader: ByteReader, module: Module): void {
  for (let left = readCount(reader, MAX_FUNCTIONS, "functions"); left > 0 && !hasFailed(); left--) {
    declareFunction(reader, module);
  }
}

function declareFunction(reader: ByteReader, module: Module): void {
  module.functionTypes.push(readTypeIndex(reader, module, HeapType.Func));
  module.isReferenced.push(false);
}

export function readTableSection(reader: ByteReader, module: Module): void {
  const initializers = new InitializerReader(module);
  for (let left = readCount(reader, MAX_TABLES, "tables"); left > 0 && !hasFailed(); left--) {
    const offset = reader.offset;
    const hasInitializer = reader.peek() === TABLE_WITH_INITIALIZER;
    if (hasInitializer && reader.fixed<u16>() !== TABLE_WITH_INITIALIZER) reader.reject("malformed table");
    const table = readTableType(reader, module);
    if (hasInitializer) table.initializer = initializers.read(reader, table.elementType);
    else if (!isDefaultable(table.elementType)) {
      fail(
        FailureKind.Invalid,
        `type mismatch: a table of ${typeName(table.elementType)} needs an initializer`,
        offset,
      );
    }
    module.tables.push(table);
  }
}

export function readMemorySection(reader: ByteReader, module: Module): void {
  for (let left = reader.unsigned32(); left > 0 && !hasFailed(); left--) declareMemory(reader, module);
}

function declareMemory(reader: ByteReader, module: Module): void {
  const offset = reader.offset;
  module.addMemory(readMemoryType(reader));
  checkLimit(module.memories.length, MAX_MEMORIES, "memories", offset);
}

export function readTagSection(reader: ByteReader, module: Module): void {
  for (let left = readCount(reader, MAX_TAGS, "tags"); left > 0 && !hasFailed(); left--) declareTag(reader, module);
}

function declareTag(reader: ByteReader, module: Module): void {
  const offset = reader.offset;
  if (reader.byte() !== 0) fail(FailureKind.Malformed, "malformed tag attribute", offset);
  const type = readTypeIndex(reader, module, HeapType.Func);
  if (type !== NO_INDEX && module.types[type].results.length > 0) {
    fail(FailureKind.Invalid, "non-empty tag result type", offset);
  }
  module.tags.push(type);
}

export function readGlobalSection(reader: ByteReader, module: Module): void {
  const initializers = new InitializerReader(module);
  for (let left = readCount(reader, MAX_GLOBALS, "globals"); left > 0 && !hasFailed(); left--) {
    const type = readValueType(reader, module);
    const isMutable = readMutability(reader);
    module.globals.push(new Global(type, isMutable, initializers.read(reader, type)));
  }
}

export function readExportSection(reader: ByteReader, module: Module): void {
  const names = new Set<string>();
  for (let left = readCount(reader, MAX_EXPORTS, "exports"); left > 0 && !hasFailed(); left--) {
    const offset = reader.offset;
    const name = readName(reader);
    const kind = readExternalKind(reader, "export");
    module.exports.push(new Export(name, kind, readExportedIndex(reader, module, kind)));
    if (names.has(name)) fail(FailureKind.Invalid, `duplicate export name "${name}"`, offset);
    names.add(name);
  }
}

function readExportedIndex(reader: ByteReader, module: Module, kind: ExternalKind): i32 {
  switch (kind) {
    case ExternalKind.Function:
      return readFunctionReference(reader, module);
    case ExternalKind.Table:
      return readIndex(reader, module.tables.length, "table");
    case ExternalKind.Memory:
      return readIndex(reader, module.memories.length, "memory");
    case ExternalKind.Global:
      return readIndex(reader, module.globals.length, "global");
    case ExternalKind.Tag:
      return readIndex(reader, module.tags.length, "tag");
    default:
      return NO_INDEX;
  }
}

export function readStartSection(reader: ByteReader, module: Module): void {
  const offset = reader.offset;
  module.startFunction = readIndex(reader, module.functionCount, "function");
  if (hasFailed()) return;
  const type = module.typeOfFunction(module.startFunction);
  if (type.parameters.length > 0 || type.results.length > 0) {
    fail(FailureKind.Invalid, "the start function must have no parameters and no results", offset);
  }
}

/** Only finds the bodies. They are decoded and validated as they are compiled. */
export function readCodeSection(reader: ByteReader, module: Module): void {
  module.codeStart = reader.cursor;
  module.codeFileOffset = reader.offset;
  const count = readCount(reader, MAX_FUNCTIONS, "function bodies");
  const bodies = module.bodies;
  bodies.starts.length = count;
  bodies.sizes.length = count;
  for (let i = 0; i < count && !hasFailed(); i++) {
    const size = readCount(reader, MAX_BODY_BYTES, "bytes in a function body");
    bodies.starts[i] = reader.take(size);
    bodies.sizes[i] = size;
    blameFunction(module.importedFunctionCount + i);
  }
}
