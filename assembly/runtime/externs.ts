// The handles by which an open world's functions, tables, memories, globals and tags travel from exports to imports.

import { Context } from "../model/abi/context";
import { EntityDescriptor, EntityKind, ModuleDescriptor } from "../model/abi/descriptors";
import { FunctionRecord } from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { definedIndexOf } from "../model/abi/type-bits";
import { entityKind, entityType, findExport, locateEntity } from "./entities";
import { contextOf, moduleOf } from "./instance";
import { Address, load32, load64, store32, store64 } from "./intrinsics";
import { follow, itemOf } from "./records";
import { typeOf } from "./types";

@unmanaged
export class Extern {
  /** Among those that the host has made. */
  next!: u64;
  kind!: EntityKind;
  /** As in an `EntityDescriptor`, for a table or a global. */
  valueType!: u32;
  /** The `TypeRecord` of a function or a tag, or the one that `valueType` refers to. */
  type!: u64;
  /** Of its record or cell. */
  address!: u64;
  context!: u64;
}

export function externKind(item: Address): EntityKind {
  return load32(item + offsetof<Extern>("kind"));
}

export function externValueType(item: Address): i32 {
  return load32(item + offsetof<Extern>("valueType"));
}

export function externType(item: Address): Address {
  return load64(item + offsetof<Extern>("type"));
}

export function externAddress(item: Address): Address {
  return load64(item + offsetof<Extern>("address"));
}

export function externContext(item: Address): Address {
  return load64(item + offsetof<Extern>("context"));
}

export function firstHostExtern(context: Address): Address {
  return load64(context + offsetof<Context>("newestExtern"));
}

export function nextHostExtern(item: Address): Address {
  return load64(item + offsetof<Extern>("next"));
}

/** What `Extern.type` is for an `EntityDescriptor`, as it is declared. */
export function declaredType(instance: Address, entity: Address): Address {
  const kind = entityKind(entity);
  const type = entityType(entity);
  const index = kind === EntityKind.Function || kind === EntityKind.Tag ? (type as i32) : definedIndexOf(type);
  return index < 0 ? 0 : typeOf(instance, index);
}

/** It is filled in only now, since most exports are never asked for. */
export function exportAt(instance: Address, index: u32): Address {
  const entity = itemOf<EntityDescriptor>(moduleOf(instance) + offsetof<ModuleDescriptor>("exports"), index);
  const item = load64(instance + offsetof<InstanceHeader>("externs")) + (index as u64) * offsetof<Extern>();
  const address = locateEntity(instance, entity);
  const isFunction = entityKind(entity) === EntityKind.Function;
  const type = isFunction ? load64(address + offsetof<FunctionRecord>("type")) : declaredType(instance, entity);
  store32(item + offsetof<Extern>("kind"), entityKind(entity));
  store32(item + offsetof<Extern>("valueType"), entityType(entity));
  store64(item + offsetof<Extern>("type"), type);
  store64(item + offsetof<Extern>("address"), address);
  store64(item + offsetof<Extern>("context"), contextOf(instance));
  return item;
}

/** Or 0. */
export function exportNamed(instance: Address, name: Address, length: u32): Address {
  const entity = findExport(instance, name, length);
  const first = follow(moduleOf(instance) + offsetof<ModuleDescriptor>("exports"));
  return entity === 0 ? 0 : exportAt(instance, ((entity - first) / offsetof<EntityDescriptor>()) as u32);
}
