// Writes the part of a `ModuleDescriptor` by which an open world's instances are joined: types, functions, imports and
// exports.

import { InstanceLayout } from "../../frontend/wasm/instance/instance-layout";
import { ExternalKind, Limits, Module, ValueType } from "../../frontend/wasm/module/module";
import { writeGroupKey } from "../../frontend/wasm/module/type-identity";
import {
  EntityDescriptor,
  FunctionDescriptor,
  IMPORTED_PLACE,
  ImportDescriptor,
  ModuleDescriptor,
  Place,
  SignatureDescriptor,
  StorageDescriptor,
} from "../../model/abi/descriptors";
import { isNarrow, MUTABLE, topOf } from "../../model/abi/type-bits";
import { ImportForm, InstancePlace } from "../../model/code-model";
import { ByteWriter } from "../../support/byte-writer";
import { PlacedModule } from "../code-layout";
import { RecordOffset, RecordWriter } from "./record-writer";

export function describeInterface(records: RecordWriter, descriptor: RecordOffset, placed: PlacedModule): void {
  records.set(descriptor + offsetof<ModuleDescriptor>("signaturesPlace"), placed.compiled.layout.signatures);
  records.set(descriptor + offsetof<ModuleDescriptor>("isClosed"), u32(placed.model.instance === InstancePlace.Static));
  describeSignatures(records, descriptor + offsetof<ModuleDescriptor>("signatures"), placed);
  describeFunctions(records, descriptor + offsetof<ModuleDescriptor>("functions"), placed);
  if (placed.model.imports === ImportForm.Record)
    describeImports(records, descriptor + offsetof<ModuleDescriptor>("imports"), placed);
  describeExports(records, descriptor + offsetof<ModuleDescriptor>("exports"), placed);
}

/** An imported function's record is a copy, and so is reached like any other. */
export function placeOf(module: Module, layout: InstanceLayout, kind: ExternalKind, index: i32): Place {
  switch (kind) {
    case ExternalKind.Table:
      return layout.table(index) + (index < module.importedTableCount ? IMPORTED_PLACE : 0);
    case ExternalKind.Memory:
      return layout.memory(index) + (module.pointsToMemory(index) ? IMPORTED_PLACE : 0);
    case ExternalKind.Global:
      return layout.global(index) + (index < module.importedGlobalCount ? IMPORTED_PLACE : 0);
    case ExternalKind.Tag:
      return layout.tag(index) + (index < module.importedTagCount ? IMPORTED_PLACE : 0);
    default:
      return layout.function(index);
  }
}

export function writeLimits(records: RecordWriter, storage: RecordOffset, limits: Limits): void {
  records.setWide(storage + offsetof<StorageDescriptor>("minimum"), limits.minimum);
  records.setWide(storage + offsetof<StorageDescriptor>("maximum"), limits.maximum);
  records.set(storage + offsetof<StorageDescriptor>("hasMaximum"), limits.hasMaximum ? 1 : 0);
  records.set(storage + offsetof<StorageDescriptor>("is64Bit"), limits.addressType === ValueType.I64 ? 1 : 0);
  records.setShort(storage + offsetof<StorageDescriptor>("isShared"), u16(limits.isShared));
  records.setShort(storage + offsetof<StorageDescriptor>("hasBytePages"), u16(limits.hasBytePages));
}

function describeSignatures(records: RecordWriter, list: RecordOffset, placed: PlacedModule): void {
  const types = placed.compiled.module.types;
  const key = new ByteWriter();
  let record = records.list<SignatureDescriptor>(list, types.length);
  for (let i = 0, nextGroup = 0; i < types.length; i++, record += offsetof<SignatureDescriptor>()) {
    const type = types[i];
    records.set(record + offsetof<SignatureDescriptor>("canonicalIndex"), type.canonicalIndex);
    records.set(record + offsetof<SignatureDescriptor>("supertype"), type.supertype);
    writeTypes(records, record + offsetof<SignatureDescriptor>("parameters"), type.parameters);
    writeTypes(records, record + offsetof<SignatureDescriptor>("results"), type.results);
    records.set(
      record + offsetof<SignatureDescriptor>("isNarrow"),
      u32(hasNarrow(type.parameters) || hasNarrow(type.results)),
    );
    linkIfPresent(records, record + offsetof<SignatureDescriptor>("entry"), placed.entryAddresses, type.canonicalIndex);
    if (i < nextGroup) continue;
    nextGroup += type.groupSize;
    if (type.canonicalIndex !== i) continue;
    writeGroupKey(key, types, i);
    const words = records.allocate(key.length);
    memory.copy(records.bytes.start + words, key.start, key.length);
    records.linkList(
      record + offsetof<SignatureDescriptor>("key"),
      records.addressOf(words),
      key.length / sizeof<u32>(),
    );
    records.set(record + offsetof<SignatureDescriptor>("groupSize"), type.groupSize);
  }
}

function linkIfPresent(records: RecordWriter, field: RecordOffset, addresses: Map<i32, u32>, key: i32): void {
  if (addresses.has(key)) records.link(field, addresses.get(key));
}

function hasNarrow(types: StaticArray<ValueType>): bool {
  for (let i = 0; i < types.length; i++) if (isNarrow(types[i])) return true;
  return false;
}

function writeTypes(records: RecordWriter, text: RecordOffset, types: StaticArray<ValueType>): void {
  const bytes = records.rawText(text, types.length);
  for (let i = 0; i < types.length; i++) store<u8>(bytes + i, topOf(types[i]) as u8);
}

/** Those that need a `FunctionRecord`. */
function describeFunctions(records: RecordWriter, list: RecordOffset, placed: PlacedModule): void {
  const module = placed.compiled.module;
  const named: i32[] = [];
  for (let i = module.importedFunctionCount; i < module.functionCount; i++) {
    if (module.isReferenced[i] || i === module.startFunction) named.push(i);
  }
  let record = records.list<FunctionDescriptor>(list, named.length);
  for (let position = 0; position < named.length; position++, record += offsetof<FunctionDescriptor>()) {
    const i = named[position];
    records.set(record + offsetof<FunctionDescriptor>("place"), placed.compiled.layout.function(i));
    records.set(record + offsetof<FunctionDescriptor>("typeIndex"), module.functionTypes[i]);
    records.link(record + offsetof<FunctionDescriptor>("code"), placed.functionAddresses[i]);
  }
}

function describeImports(records: RecordWriter, list: RecordOffset, placed: PlacedModule): void {
  const module = placed.compiled.module;
  let record = records.list<ImportDescriptor>(list, module.imports.length);
  for (let i = 0; i < module.imports.length; i++, record += offsetof<ImportDescriptor>()) {
    const entry = module.imports[i];
    describeEntity(records, record, placed, entry.name, entry.kind, entry.index);
    records.text(record + offsetof<ImportDescriptor>("moduleName"), entry.moduleName);
    if (entry.kind !== ExternalKind.Function) continue;
    const type = module.typeOfFunction(entry.index).canonicalIndex;
    linkIfPresent(records, record + offsetof<ImportDescriptor>("typedAdapter"), placed.typedCallbacks, type);
    linkIfPresent(records, record + offsetof<ImportDescriptor>("callbackThunk"), placed.untypedCallbacks, type);
    linkIfPresent(records, record + offsetof<ImportDescriptor>("wasiFunction"), placed.wasiFunctions, entry.index);
    if (placed.standIn !== 0) records.link(record + offsetof<ImportDescriptor>("standIn"), placed.standIn);
  }
}

function describeExports(records: RecordWriter, list: RecordOffset, placed: PlacedModule): void {
  const exports = placed.compiled.module.exports;
  let record = records.list<EntityDescriptor>(list, exports.length);
  for (let i = 0; i < exports.length; i++, record += offsetof<EntityDescriptor>()) {
    describeEntity(records, record, placed, exports[i].name, exports[i].kind, exports[i].index);
  }
}

function describeEntity(
  records: RecordWriter,
  entity: RecordOffset,
  placed: PlacedModule,
  name: string,
  kind: ExternalKind,
  index: i32,
): void {
  const module = placed.compiled.module;
  records.text(entity + offsetof<EntityDescriptor>("name"), name);
  records.set(entity + offsetof<EntityDescriptor>("kind"), kind);
  records.set(entity + offsetof<EntityDescriptor>("place"), placeOf(module, placed.compiled.layout, kind, index));
  records.set(entity + offsetof<EntityDescriptor>("type"), typeOf(module, kind, index));
  if (kind !== ExternalKind.Table && kind !== ExternalKind.Memory) return;
  const limits = kind === ExternalKind.Table ? module.tables[index].limits : module.memories[index];
  writeLimits(records, records.record<StorageDescriptor>(entity + offsetof<EntityDescriptor>("limits")), limits);
}

function typeOf(module: Module, kind: ExternalKind, index: i32): u32 {
  switch (kind) {
    case ExternalKind.Function:
      return module.functionTypes[index];
    case ExternalKind.Table:
      return module.tables[index].elementType;
    case ExternalKind.Global:
      return (module.globals[index].type as u32) + (module.globals[index].isMutable ? MUTABLE : 0);
    case ExternalKind.Tag:
      return module.tags[index];
    default:
      return 0;
  }
}
