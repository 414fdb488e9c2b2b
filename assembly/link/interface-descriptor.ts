// Writes the part of a `ModuleDescriptor` by which an open world's instances are joined: types, functions, imports and
// exports.

import {
  EntityDescriptor,
  FunctionDescriptor,
  IMPORTED_PLACE,
  ImportDescriptor,
  ModuleDescriptor,
  Place,
  SignatureDescriptor,
  StorageDescriptor,
} from "../abi/descriptors";
import { MUTABLE, topOf } from "../abi/type-bits";
import { InstanceLayout, World } from "../wasm/instance-layout";
import { ExternalKind, Limits, Module, ValueType } from "../wasm/module";
import { PlacedModule } from "./code-layout";
import { RecordOffset, RecordWriter } from "./record-writer";
import { SignatureIds } from "./signature-ids";

export function describeInterface(
  records: RecordWriter,
  descriptor: RecordOffset,
  placed: PlacedModule,
  ids: SignatureIds,
): void {
  records.set(descriptor + offsetof<ModuleDescriptor>("signaturesPlace"), placed.compiled.compiler.layout.signatures);
  records.set(descriptor + offsetof<ModuleDescriptor>("isClosed"), placed.world === World.Closed ? 1 : 0);
  describeSignatures(records, descriptor + offsetof<ModuleDescriptor>("signatures"), placed, ids);
  describeFunctions(records, descriptor + offsetof<ModuleDescriptor>("functions"), placed);
  describeImports(records, descriptor + offsetof<ModuleDescriptor>("imports"), placed);
  describeExports(records, descriptor + offsetof<ModuleDescriptor>("exports"), placed);
}

/** An imported function's record is a copy, and so is reached like any other. */
export function placeOf(module: Module, layout: InstanceLayout, kind: ExternalKind, index: i32): Place {
  switch (kind) {
    case ExternalKind.Table:
      return layout.table(index) + (index < module.importedTableCount ? IMPORTED_PLACE : 0);
    case ExternalKind.Memory:
      return layout.memory(index) + (index < module.importedMemoryCount ? IMPORTED_PLACE : 0);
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
}

function describeSignatures(records: RecordWriter, list: RecordOffset, placed: PlacedModule, ids: SignatureIds): void {
  const types = placed.compiled.module.types;
  const entries = placed.entryAddresses;
  let record = records.list<SignatureDescriptor>(list, types.length);
  for (let i = 0; i < types.length; i++, record += offsetof<SignatureDescriptor>()) {
    records.set(record + offsetof<SignatureDescriptor>("id"), ids.idOf(placed.compiled.module, i));
    records.set(record + offsetof<SignatureDescriptor>("subtypeCount"), ids.subtypeCountOf(placed.compiled.module, i));
    writeTypes(records, record + offsetof<SignatureDescriptor>("parameters"), types[i].parameters);
    writeTypes(records, record + offsetof<SignatureDescriptor>("results"), types[i].results);
    if (entries.has(i)) records.link(record + offsetof<SignatureDescriptor>("entry"), entries.get(i));
  }
}

function writeTypes(records: RecordWriter, text: RecordOffset, types: StaticArray<ValueType>): void {
  const bytes = records.rawText(text, types.length);
  for (let i = 0; i < types.length; i++) store<u8>(bytes + i, topOf(types[i]) as u8);
}

function describeFunctions(records: RecordWriter, list: RecordOffset, placed: PlacedModule): void {
  const module = placed.compiled.module;
  let record = records.list<FunctionDescriptor>(list, module.functionCount - module.importedFunctionCount);
  for (let i = module.importedFunctionCount; i < module.functionCount; i++, record += offsetof<FunctionDescriptor>()) {
    records.set(record + offsetof<FunctionDescriptor>("place"), placed.compiled.compiler.layout.function(i));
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
    if (entry.kind !== ExternalKind.Table && entry.kind !== ExternalKind.Memory) continue;
    const limits = entry.kind === ExternalKind.Table ? module.tables[entry.index].limits : module.memories[entry.index];
    writeLimits(records, records.record<StorageDescriptor>(record + offsetof<ImportDescriptor>("limits")), limits);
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
  records.set(
    entity + offsetof<EntityDescriptor>("place"),
    placeOf(module, placed.compiled.compiler.layout, kind, index),
  );
  records.set(entity + offsetof<EntityDescriptor>("type"), typeOf(module, kind, index));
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
