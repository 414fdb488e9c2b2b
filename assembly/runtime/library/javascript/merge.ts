// Makes two stores one. JavaScript's interface has a single store, in which anything links to anything. Gyre starts with
// one for each instance, so that each can be freed, and merges those that come to share something.

import { Context } from "../../../model/abi/context";
import { EntityKind } from "../../../model/abi/descriptors";
import { FunctionRecord, TypeRecord } from "../../../model/abi/instance";
import { InstanceHeader } from "../../../model/abi/instance-header";
import { Refs } from "../../../model/abi/record";
import { functionAt, memoryAt, tableAt } from "../../instance";
import { Address, copyForward, currentContext, store64 } from "../../intrinsics";
import { adoptMappings, allocate, registerCode } from "../../store/allocation";
import { asMemory, asTable } from "../../store/externs";
import { Extern, Store } from "../../store/records";
import { defineTypes, presentType, typesOf } from "../../store/types";
import { addressOf, recordAt } from "../../support/records";
import { prepareExceptions } from "../../thread/unwinder";
import { internTagType } from "../host-externs";
import { MAPPING_BYTES, mappingOf } from "../layout";
import { adoptHeap } from "./merge-heaps";

/**
 * Under `js_enter`. Takes over all of the other's store. That context runs no guest and has no timer, and is none
 * afterwards. `js_collect` has just run in it, and the indices of its objects' handles grow by what this writes. If this
 * fails, both can only be destroyed.
 */
export function js_merge(otherContext: Context, handleShift: Address): void {
  const context = currentContext();
  const store = context.store;
  const other = otherContext.store;
  for (let table = other.codeTables; table !== null; table = table.next) registerCode(store, table.ranges);
  for (let instance = other.newestInstance; instance !== null; instance = instance.previous) moveTypes(store, instance);
  for (let item = other.newestExtern; item !== null; item = item.next) moveHostExtern(store, item);
  store64(handleShift, adoptHeap(store, other));
  if (otherContext.exception !== null) prepareExceptions(context);
  adoptMappings(store, other, mappingOf(otherContext), MAPPING_BYTES);

  // Nothing can fail from here on.
  adoptInstances(context, other);
  adoptHostExterns(store, other);
  if (store.collector === 0) store.collector = other.collector;
  if (store.growShared === 0) store.growShared = other.growShared;
  store.memoryBytes += other.memoryBytes;
  if (context.claimFault === 0) context.claimFault = otherContext.claimFault;
}

function moveTypes(store: Store, instance: InstanceHeader): void {
  const count = instance.module.signatures.length;
  const types = typesOf(instance);
  const old = recordAt<Refs<TypeRecord | null>>(allocate(store, (count as u64) * 8));
  copyForward(addressOf(old), addressOf(types), (count as u64) * 8);
  defineTypes(store, instance);
  // An instance that ran out of resources may lack some.
  for (let i: u32 = 0; i < count && old[i] !== null; i++) old[i]!.successor = types[i];
}

function moveHostExtern(store: Store, item: Extern): void {
  if (item.kind === EntityKind.Memory) asMemory(item).store = store;
  if (item.kind === EntityKind.Table) asTable(item).store = store;
  if (item.kind === EntityKind.Tag) {
    const type = item.type!;
    type.successor = internTagType(store, type.parameters, type.parameterCount);
  }
  moveExtern(store, item);
}

function moveExtern(store: Store, item: Extern): void {
  item.store = store;
  if (item.type !== null) item.type = presentType(item.type);
}

function adoptHostExterns(store: Store, other: Store): void {
  let oldest = other.newestExtern;
  if (oldest === null) return;
  while (oldest.next !== null) oldest = oldest.next;
  oldest.next = store.newestExtern;
  store.newestExtern = other.newestExtern;
}

function adoptInstances(context: Context, other: Store): void {
  let oldest: InstanceHeader | null = null;
  for (let instance = other.newestInstance; instance !== null; instance = instance.previous) {
    moveInstance(context, instance);
    oldest = instance;
  }
  if (oldest === null) return;
  oldest.previous = context.store.newestInstance;
  context.store.newestInstance = other.newestInstance;
}

function moveInstance(context: Context, instance: InstanceHeader): void {
  const module = instance.module;
  const store = context.store;
  instance.context = context;
  if (store.heap !== null) instance.heapBase = store.heap.base;
  if (instance.wasiState !== null) instance.wasiState.store = store;
  for (const descriptor of module.functions) updateType(functionAt(instance, descriptor.place));
  for (const entity of module.imports)
    if (entity.kind === EntityKind.Function) updateType(functionAt(instance, entity.place));
  for (let i: u32 = 0; instance.externs !== null && i < module.exports.length; i++)
    moveExtern(store, instance.externs[i]);
  for (const descriptor of module.memories)
    if (!descriptor.isShared) memoryAt(instance, descriptor.place).store = store;
  for (const descriptor of module.tables) tableAt(instance, descriptor.place).store = store;
}

/** The record is still empty if its instance failed early. */
function updateType(record: FunctionRecord): void {
  if (record.type !== null) record.type = presentType(record.type);
}
