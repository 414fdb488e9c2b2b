// The C interface's functions that tell names and types.

import { EntityDescriptor, EntityKind, ModuleDescriptor, SignatureDescriptor } from "../../model/abi/descriptors";
import { Description, ExternType } from "../../model/abi/embedding";
import { FunctionRecord, TypeRecord } from "../../model/abi/instance";
import { Trap } from "../../model/abi/trap";
import { isNarrow, MUTABLE, topOf } from "../../model/abi/type-bits";
import { maximumOf } from "../instance";
import { fill } from "../intrinsics";
import { thisProgram } from "../program";
import { asMemory, asTable } from "../store/externs";
import { sizeOfMemory } from "../store/memory";
import { Extern } from "../store/records";
import { addressOf, behind, recordAt, sizeOf } from "../support/records";

export function ownModule(): ModuleDescriptor {
  return thisProgram().modules[0];
}

export function import_count(): u64 {
  return ownModule().imports.length;
}

export function export_count(): u64 {
  return ownModule().exports.length;
}

export function import_describe(index: u64, out: Description): Trap {
  if (index >= import_count()) return Trap.BadArgument;
  const entity = ownModule().imports[index];
  out.moduleName = entity.moduleName.start;
  out.moduleLength = entity.moduleName.length;
  describeEntity(entity, out);
  return Trap.None;
}

export function export_describe(index: u64, out: Description): Trap {
  if (index >= export_count()) return Trap.BadArgument;
  out.moduleName = 0;
  out.moduleLength = 0;
  describeEntity(ownModule().exports[index], out);
  return Trap.None;
}

function describeEntity(entity: EntityDescriptor, description: Description): void {
  const out = recordAt<ExternType>(behind(description));
  description.name = entity.name.start;
  description.nameLength = entity.name.length;
  beginType(out, entity.kind, entity.type);
  if (entity.kind === EntityKind.Function || entity.kind === EntityKind.Tag) {
    describeSignature(ownModule().signatures[entity.type], out);
  } else if (entity.kind !== EntityKind.Global) {
    const limits = entity.limits.target;
    writeLimits(out, limits.minimum, maximumOf(limits), limits.is64Bit);
    out.isShared = limits.isShared;
    out.hasBytePages = limits.hasBytePages;
  }
}

export function describeSignature(signature: SignatureDescriptor, out: ExternType): void {
  out.parameters = signature.parameters.start;
  out.parameterCount = signature.parameters.length;
  out.results = signature.results.start;
  out.resultCount = signature.results.length;
  out.isNarrow = signature.isNarrow;
}

export function extern_type(item: Extern, out: ExternType): void {
  beginType(out, item.kind, item.valueType);
  if (item.kind === EntityKind.Table) {
    const table = asTable(item);
    writeLimits(out, table.length, table.maximum, table.is64Bit);
  } else if (item.kind === EntityKind.Memory) {
    const memory = asMemory(item);
    writeLimits(out, sizeOfMemory(memory), memory.maximumPages, memory.is64Bit);
    out.isShared = memory.isShared;
    out.hasBytePages = memory.hasBytePages;
  } else if (item.kind !== EntityKind.Global) {
    writeSignature(out, item.type!);
  }
}

export function function_type(record: FunctionRecord, out: ExternType): void {
  beginType(out, EntityKind.Function, 0);
  writeSignature(out, record.type);
}

function beginType(out: ExternType, kind: EntityKind, valueType: i32): void {
  fill(addressOf(out), 0, sizeOf<ExternType>());
  out.kind = kind;
  if (kind !== EntityKind.Table && kind !== EntityKind.Global) return;
  out.valueType = topOf(valueType);
  out.isMutable = (valueType & MUTABLE) !== 0;
  out.isNarrow = isNarrow(valueType);
}

function writeLimits(out: ExternType, minimum: u64, maximum: u64, is64Bit: bool): void {
  out.minimum = minimum;
  out.maximum = maximum;
  out.is64Bit = is64Bit;
}

function writeSignature(out: ExternType, type: TypeRecord): void {
  out.parameters = type.parameters;
  out.parameterCount = type.parameterCount;
  out.results = type.results;
  out.resultCount = type.resultCount;
  out.isNarrow = type.isNarrow;
}
