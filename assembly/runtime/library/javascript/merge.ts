// Makes two stores one. JavaScript's interface has a single store, in which anything links to anything. Gyre starts with
// one for each instance, so that each can be freed, and merges those that come to share something.

import { Context } from "../../../model/abi/context";
import {
  EntityKind,
  FunctionDescriptor,
  ImportDescriptor,
  ModuleDescriptor,
  StorageDescriptor,
} from "../../../model/abi/descriptors";
import { ExternType } from "../../../model/abi/embedding";
import { FunctionRecord, MemoryRecord, TableRecord, TypeRecord } from "../../../model/abi/instance";
import { InstanceHeader } from "../../../model/abi/instance-header";
import { entityKind, locateEntity } from "../../entities";
import { adoptExceptions } from "../../exception-heap";
import { Extern, externAddress, externKind, externType, firstHostExtern, nextHostExtern } from "../../externs";
import { locate, moduleOf } from "../../instance";
import { Address, currentContext, load64, stackAllocate, store64 } from "../../intrinsics";
import { itemOf, lengthOf } from "../../records";
import { adoptMappings, allocate, CodeTable, registerCode } from "../../store";
import { defineTypes, typeOf } from "../../types";
import { extern_type } from "../description";
import { internTagType } from "../host-externs";

/** The record that stands for a type now. One of a store that was merged has no context, and its successor for an entry. */
export function presentType(type: Address): Address {
  let present = type;
  while (load64(present + offsetof<TypeRecord>("context")) === 0) {
    present = load64(present + offsetof<TypeRecord>("entry"));
  }
  return present;
}

function replaceType(old: Address, successor: Address): void {
  store64(old + offsetof<TypeRecord>("context"), 0);
  store64(old + offsetof<TypeRecord>("entry"), successor);
}

/** The field may hold 0. */
function updateType(field: Address): void {
  if (load64(field) !== 0) store64(field, presentType(load64(field)));
}

/**
 * Under `js_enter`. Takes over all of `other`, which runs no guest and has no timer, and is no store afterwards. If this
 * fails, both can only be destroyed.
 */
export function js_merge(other: Address): void {
  const store = currentContext();
  let table = load64(other + offsetof<Context>("codeTables"));
  for (; table !== 0; table = load64(table + offsetof<CodeTable>("next"))) {
    registerCode(store, load64(table + offsetof<CodeTable>("ranges")));
  }
  const newest = load64(other + offsetof<Context>("newestInstance"));
  for (let instance = newest; instance !== 0; instance = previousOf(instance)) moveTypes(store, instance);
  for (let item = firstHostExtern(other); item !== 0; item = nextHostExtern(item)) moveHostExtern(store, item);
  adoptMappings(store, other);

  // Nothing can fail from here on.
  for (let instance = newest; instance !== 0; instance = previousOf(instance)) moveInstance(store, instance);
  prependAll(store + offsetof<Context>("newestInstance"), newest, offsetof<InstanceHeader>("previous"));
  prependAll(store + offsetof<Context>("newestExtern"), firstHostExtern(other), offsetof<Extern>("next"));
  adoptExceptions(store, other);
  const memoryBytes = offsetof<Context>("memoryBytes");
  store64(store + memoryBytes, load64(store + memoryBytes) + load64(other + memoryBytes));
  const claimFault = offsetof<Context>("claimFault");
  if (load64(store + claimFault) === 0) store64(store + claimFault, load64(other + claimFault));
}

function previousOf(instance: Address): Address {
  return load64(instance + offsetof<InstanceHeader>("previous"));
}

/** `link` is the offset of the word that leads from each record to the next. */
function prependAll(list: Address, first: Address, link: u64): void {
  if (first === 0) return;
  let last = first;
  while (load64(last + link) !== 0) last = load64(last + link);
  store64(last + link, load64(list));
  store64(list, first);
}

function moveTypes(store: Address, instance: Address): void {
  const count = lengthOf(moduleOf(instance) + offsetof<ModuleDescriptor>("signatures"));
  const old = allocate(store, (count as u64) * 8);
  for (let i: u32 = 0; i < count; i++) store64(old + (i as u64) * 8, typeOf(instance, i));
  defineTypes(store, instance);
  // An instance that ran out of resources may lack some.
  for (let i: u32 = 0; i < count && load64(old + (i as u64) * 8) !== 0; i++) {
    replaceType(load64(old + (i as u64) * 8), typeOf(instance, i));
  }
}

function moveHostExtern(store: Address, item: Address): void {
  const kind = externKind(item);
  if (kind === EntityKind.Memory) store64(externAddress(item) + offsetof<MemoryRecord>("context"), store);
  if (kind === EntityKind.Table) store64(externAddress(item) + offsetof<TableRecord>("context"), store);
  if (kind === EntityKind.Tag) {
    const type = stackAllocate(offsetof<ExternType>() as u32);
    extern_type(item, type);
    replaceType(externType(item), internTagType(store, type));
  }
  moveExtern(store, item);
}

function moveExtern(store: Address, item: Address): void {
  store64(item + offsetof<Extern>("context"), store);
  updateType(item + offsetof<Extern>("type"));
}

function moveInstance(store: Address, instance: Address): void {
  const module = moduleOf(instance);
  store64(instance + offsetof<InstanceHeader>("context"), store);
  const functions = module + offsetof<ModuleDescriptor>("functions");
  for (let i: u32 = 0; i < lengthOf(functions); i++) {
    const place = itemOf<FunctionDescriptor>(functions, i) + offsetof<FunctionDescriptor>("place");
    updateType(locate(instance, place) + offsetof<FunctionRecord>("type"));
  }
  const imports = module + offsetof<ModuleDescriptor>("imports");
  for (let i: u32 = 0; i < lengthOf(imports); i++) {
    const entity = itemOf<ImportDescriptor>(imports, i);
    if (entityKind(entity) !== EntityKind.Function) continue;
    updateType(locateEntity(instance, entity) + offsetof<FunctionRecord>("type"));
  }
  const externs = load64(instance + offsetof<InstanceHeader>("externs"));
  for (let i: u32 = 0; externs !== 0 && i < lengthOf(module + offsetof<ModuleDescriptor>("exports")); i++) {
    moveExtern(store, externs + (i as u64) * offsetof<Extern>());
  }
  moveStorage(store, instance, module + offsetof<ModuleDescriptor>("memories"), offsetof<MemoryRecord>("context"));
  moveStorage(store, instance, module + offsetof<ModuleDescriptor>("tables"), offsetof<TableRecord>("context"));
}

/** `field` is the offset of the context in the record of each `StorageDescriptor`. */
function moveStorage(store: Address, instance: Address, list: Address, field: u64): void {
  for (let i: u32 = 0; i < lengthOf(list); i++) {
    store64(locate(instance, itemOf<StorageDescriptor>(list, i) + offsetof<StorageDescriptor>("place")) + field, store);
  }
}
