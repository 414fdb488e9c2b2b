// An open world's exports, and what each kind of `Extern` refers to.

import { EntityDescriptor, EntityKind, IMPORTED_PLACE, ModuleDescriptor } from "../../model/abi/descriptors";
import { FunctionRecord, MemoryRecord, TableRecord, TypeRecord } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Ref } from "../../model/abi/record";
import { definedIndexOf } from "../../model/abi/type-bits";
import { locate } from "../instance";
import { Address } from "../intrinsics";
import { addressOf, recordAt } from "../support/records";
import { textEquals } from "../support/text";
import { Extern } from "./records";
import { typesOf } from "./types";

/** The cell of an imported global. What passes the global on gives its real type, which may be below the declared one. */
@unmanaged
export class ImportedGlobal {
  address!: Address;
  source!: Ref<Extern>;
}

export function asMemory(item: Extern): MemoryRecord {
  return recordAt<MemoryRecord>(item.address);
}

export function asTable(item: Extern): TableRecord {
  return recordAt<TableRecord>(item.address);
}

/** What `Extern.type` is for an import or an export, as it is declared. */
export function declaredType(instance: InstanceHeader, entity: EntityDescriptor): TypeRecord | null {
  const hasSignature = entity.kind === EntityKind.Function || entity.kind === EntityKind.Tag;
  const index = hasSignature ? (entity.type as i32) : definedIndexOf(entity.type);
  return index < 0 ? null : typesOf(instance)[index];
}

/** The extern is filled in only now, since most exports are never asked for. */
export function exportAt(instance: InstanceHeader, index: u32): Extern {
  const entity = instance.module.exports[index];
  const item = instance.externs![index];
  item.kind = entity.kind;
  item.valueType = entity.type;
  item.address = locate(instance, entity.place);
  item.type =
    entity.kind === EntityKind.Function ? recordAt<FunctionRecord>(item.address).type : declaredType(instance, entity);
  item.store = instance.context.store;
  if (entity.kind === EntityKind.Global && entity.place & IMPORTED_PLACE) {
    const source = recordAt<ImportedGlobal>(addressOf(instance) + (entity.place & ~IMPORTED_PLACE)).source;
    item.valueType = source.valueType;
    item.type = source.type;
  }
  return item;
}

export function exportNamed(instance: InstanceHeader, name: Address, length: u32): Extern | null {
  const index = findExport(instance.module, name, length);
  return index < 0 ? null : exportAt(instance, index);
}

/** The index of the export with a name, or -1. */
export function findExport(module: ModuleDescriptor, name: Address, length: u32): i32 {
  for (let i: u32 = 0; i < module.exports.length; i++) if (textEquals(module.exports[i].name, name, length)) return i;
  return -1;
}
