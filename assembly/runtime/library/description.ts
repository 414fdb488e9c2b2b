// The C interface's functions that tell names and types.

import {
  EntityDescriptor,
  EntityKind,
  ImportDescriptor,
  ModuleDescriptor,
  SignatureDescriptor,
  StorageDescriptor,
} from "../../model/abi/descriptors";
import { Description, ExternType } from "../../model/abi/embedding";
import { FunctionRecord, MemoryRecord, PAGE_BYTES, TableRecord, TypeRecord } from "../../model/abi/instance";
import { ProgramDescriptor } from "../../model/abi/program";
import { Trap } from "../../model/abi/trap";
import { isNarrow, MUTABLE, topOf } from "../../model/abi/type-bits";
import { entityKind, entityType } from "../entities";
import { externAddress, externKind, externType, externValueType } from "../externs";
import { maximumOf, memoryLength, tableLength } from "../instance";
import { Address, fill, load32, load64, store32, store64 } from "../intrinsics";
import { thisProgram } from "../program";
import { follow, itemOf, lengthOf } from "../records";

export function ownModule(): Address {
  return follow(thisProgram() + offsetof<ProgramDescriptor>("modules"));
}

export function import_count(): u64 {
  return lengthOf(ownModule() + offsetof<ModuleDescriptor>("imports"));
}

export function export_count(): u64 {
  return lengthOf(ownModule() + offsetof<ModuleDescriptor>("exports"));
}

export function import_describe(index: u64, out: Address): Trap {
  if (index >= import_count()) return Trap.BadArgument;
  const entity = itemOf<ImportDescriptor>(ownModule() + offsetof<ModuleDescriptor>("imports"), index as u32);
  writeText(out + offsetof<Description>("moduleName"), entity + offsetof<ImportDescriptor>("moduleName"));
  describeEntity(entity, out);
  return Trap.None;
}

export function export_describe(index: u64, out: Address): Trap {
  if (index >= export_count()) return Trap.BadArgument;
  store64(out + offsetof<Description>("moduleName"), 0);
  store64(out + offsetof<Description>("moduleLength"), 0);
  describeEntity(itemOf<EntityDescriptor>(ownModule() + offsetof<ModuleDescriptor>("exports"), index as u32), out);
  return Trap.None;
}

function describeEntity(entity: Address, description: Address): void {
  const out = description + offsetof<Description>();
  const kind = entityKind(entity);
  writeText(description + offsetof<Description>("name"), entity + offsetof<EntityDescriptor>("name"));
  beginType(out, kind, entityType(entity));
  if (kind === EntityKind.Function || kind === EntityKind.Tag) {
    describeSignature(entityType(entity), out);
  } else if (kind !== EntityKind.Global) {
    const limits = follow(entity + offsetof<EntityDescriptor>("limits"));
    const minimum = load64(limits + offsetof<StorageDescriptor>("minimum"));
    writeLimits(out, minimum, maximumOf(limits), load32(limits + offsetof<StorageDescriptor>("is64Bit")));
  }
}

export function describeSignature(index: u32, out: Address): void {
  const signature = itemOf<SignatureDescriptor>(ownModule() + offsetof<ModuleDescriptor>("signatures"), index);
  writeText(out + offsetof<ExternType>("parameters"), signature + offsetof<SignatureDescriptor>("parameters"));
  writeText(out + offsetof<ExternType>("results"), signature + offsetof<SignatureDescriptor>("results"));
  store64(out + offsetof<ExternType>("isNarrow"), load32(signature + offsetof<SignatureDescriptor>("isNarrow")));
}

export function extern_type(item: Address, out: Address): void {
  const kind = externKind(item);
  const record = externAddress(item);
  beginType(out, kind, externValueType(item));
  if (kind === EntityKind.Table) {
    const maximum = load64(record + offsetof<TableRecord>("maximum"));
    writeLimits(out, tableLength(record), maximum, load32(record + offsetof<TableRecord>("is64Bit")));
  } else if (kind === EntityKind.Memory) {
    const maximum = load64(record + offsetof<MemoryRecord>("maximumPages"));
    writeLimits(out, memoryLength(record) / PAGE_BYTES, maximum, load32(record + offsetof<MemoryRecord>("is64Bit")));
  } else if (kind !== EntityKind.Global) {
    writeSignature(out, externType(item));
  }
}

export function function_type(record: Address, out: Address): void {
  beginType(out, EntityKind.Function, 0);
  writeSignature(out, load64(record + offsetof<FunctionRecord>("type")));
}

function beginType(out: Address, kind: EntityKind, valueType: i32): void {
  fill(out, 0, offsetof<ExternType>());
  store32(out + offsetof<ExternType>("kind"), kind);
  if (kind !== EntityKind.Table && kind !== EntityKind.Global) return;
  store32(out + offsetof<ExternType>("valueType"), topOf(valueType));
  store32(out + offsetof<ExternType>("isMutable"), u32((valueType & MUTABLE) !== 0));
  store64(out + offsetof<ExternType>("isNarrow"), u64(isNarrow(valueType)));
}

function writeLimits(out: Address, minimum: u64, maximum: u64, is64Bit: u32): void {
  store64(out + offsetof<ExternType>("minimum"), minimum);
  store64(out + offsetof<ExternType>("maximum"), maximum);
  store32(out + offsetof<ExternType>("is64Bit"), is64Bit);
}

function writeSignature(out: Address, type: Address): void {
  store64(out + offsetof<ExternType>("parameters"), load64(type + offsetof<TypeRecord>("parameters")));
  store64(out + offsetof<ExternType>("parameterCount"), load64(type + offsetof<TypeRecord>("parameterCount")));
  store64(out + offsetof<ExternType>("results"), load64(type + offsetof<TypeRecord>("results")));
  store64(out + offsetof<ExternType>("resultCount"), load64(type + offsetof<TypeRecord>("resultCount")));
  store64(out + offsetof<ExternType>("isNarrow"), load64(type + offsetof<TypeRecord>("isNarrow")));
}

/** As an address and then a length. */
function writeText(out: Address, text: Address): void {
  store64(out, follow(text));
  store64(out + 8, lengthOf(text));
}
