// Makes the tables, memories, globals and tags that a host asks for.

import { Context } from "../../model/abi/context";
import { EntityKind, StorageDescriptor } from "../../model/abi/descriptors";
import { ExternType } from "../../model/abi/embedding";
import { CELL_BYTES, MemoryRecord, TableRecord, TypeRecord } from "../../model/abi/instance";
import { HalfWords, Out } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { HeapType, MUTABLE } from "../../model/abi/type-bits";
import { formWord } from "../../model/abi/type-key";
import { convertForStore } from "../heap/handles";
import { Address, copyForward, currentContext, enter, load8, load64, sharesMemory, stackAllocate } from "../intrinsics";
import { thisProgram } from "../program";
import { allocate, create } from "../store/allocation";
import { asMemory, asTable } from "../store/externs";
import { createMemory } from "../store/memory";
import { Extern, Store } from "../store/records";
import { createSharedMemory, shareMemory } from "../store/shared-memory";
import { SharedMemory } from "../store/shared-records";
import { createTable } from "../store/table";
import { createType, internGroup, membersOf } from "../store/types";
import { fillBytes } from "../support/bytes";
import { addressOf, onStack, recordAt, sizeOf } from "../support/records";
import { isEmpty } from "../support/text";
import { fail, leaveWithFailure } from "../thread/failure";
import { isCompatible } from "./store";

const V128_TYPE: u32 = 0x7b;
const I32_TYPE: u32 = 0x7f;
const MOST_PARAMETERS: u32 = 1000;
/** A function type's key has these besides its parameters: its form, its supertype and three counts. */
const KEY_WORDS: u32 = 5;

export function extern_create(context: Context, type: ExternType, initial: Address, out: Out<Extern>): Trap {
  out.value = null;
  if (!isCompatible(context)) return Trap.Unsupported;
  const problem = findProblem(type);
  if (!isEmpty(problem)) return fail(context, Trap.BadArgument, problem);
  if (!sharesMemory() && type.kind === EntityKind.Memory && type.isShared)
    return fail(context, Trap.Unsupported, "only a library whose module has a shared memory can create one");
  return enter(addressOf(type), initial, addressOf(out), 0, context, thisProgram().buildExtern.target);
}

export function memory_share(context: Context, item: Extern, out: Out<Extern>): Trap {
  out.value = null;
  if (!isCompatible(context)) return Trap.Unsupported;
  if (item.kind !== EntityKind.Memory || !asMemory(item).isShared)
    return fail(context, Trap.BadArgument, "the extern is no shared memory");
  return enter(item.address, addressOf(out), 0, 0, context, thisProgram().buildShare.target);
}

/** Runs as a guest, like `buildExtern`. */
export function buildShare(memory: SharedMemory, out: Out<Extern>): void {
  out.value = shareMemory(currentContext().store, memory);
}

function findProblem(type: ExternType): string {
  const kind = type.kind;
  if (kind === EntityKind.Global) return isValueType(type.valueType) ? "" : "a global needs a value type";
  if (kind === EntityKind.Tag) return isTagType(type) ? "" : "a tag needs at most 1,000 value types, and no results";
  if (kind !== EntityKind.Table && kind !== EntityKind.Memory)
    return "only a table, memory, global or tag can be created";
  if (kind === EntityKind.Table && !isReferenceType(type.valueType)) return "a table needs a reference type";
  if (kind === EntityKind.Memory && type.isShared && type.maximum === u64.MAX_VALUE)
    return "a shared memory needs a maximum";
  return type.minimum <= type.maximum ? "" : "the minimum is above the maximum; for no maximum, give GYRE_NO_MAXIMUM";
}

function isReferenceType(code: u32): bool {
  return code === HeapType.Func || code === HeapType.Extern || code === HeapType.Exception || code === HeapType.Any;
}

function isValueType(code: u32): bool {
  return (code >= V128_TYPE && code <= I32_TYPE) || isReferenceType(code);
}

function isTagType(type: ExternType): bool {
  if (type.parameterCount > (MOST_PARAMETERS as u64) || type.resultCount !== 0) return false;
  for (let i: u64 = 0; i < type.parameterCount; i++) if (!isValueType(load8(type.parameters + i))) return false;
  return true;
}

/** Runs as a guest, so that a lack of resources can end it anywhere. `initial` is a cell, or 0. */
export function buildExtern(type: ExternType, initial: Address, out: Out<Extern>): void {
  const store = currentContext().store;
  const kind = type.kind;
  const item = create(store, sizeOf<Extern>());
  item.kind = kind;
  item.valueType = type.valueType | (kind === EntityKind.Global && type.isMutable ? MUTABLE : 0);
  item.address = allocate(store, max<u32>(sizeOf<MemoryRecord>(), sizeOf<TableRecord>()));
  item.store = store;

  const value = stackAllocate(CELL_BYTES);
  fillBytes(value, 0, CELL_BYTES);
  if (initial !== 0 && (kind === EntityKind.Table || kind === EntityKind.Global)) {
    copyForward(value, initial, kind === EntityKind.Table ? 8 : CELL_BYTES);
    const outcome = convertForStore(store, type.valueType, value);
    if (outcome !== Trap.None) leaveWithFailure(store.context, outcome);
  }
  const limits = onStack<StorageDescriptor>();
  limits.minimum = type.minimum;
  limits.maximum = type.maximum;
  limits.hasMaximum = type.maximum !== u64.MAX_VALUE;
  limits.is64Bit = type.is64Bit;
  limits.hasBytePages = type.hasBytePages;
  if (sharesMemory() && kind === EntityKind.Memory && type.isShared)
    item.address = addressOf(createSharedMemory(store, limits, 0));
  else if (kind === EntityKind.Memory) createMemory(store, asMemory(item), limits, 0);
  else if (kind === EntityKind.Table) createTable(store, asTable(item), limits, 0, load64(value));
  else if (kind === EntityKind.Tag) item.type = internTagType(store, type.parameters, type.parameterCount);
  else copyForward(item.address, value, CELL_BYTES);

  item.next = store.newestExtern;
  store.newestExtern = item;
  out.value = item;
}

/** `parameters` are value types, a byte each. */
export function internTagType(store: Store, parameters: Address, count: u64): TypeRecord {
  const codes = allocate(store, count);
  copyForward(codes, parameters, count);
  const key = recordAt<HalfWords>(allocate(store, (count + KEY_WORDS) * 4));
  key[0] = formWord(HeapType.Func, true);
  key[2] = count as u32;
  for (let i: u64 = 0; i < count; i++) key[3 + i] = load8(codes + i);
  const members = membersOf(internGroup(store, null, key, count + KEY_WORDS, 1));
  if (members[0] !== null) return members[0];
  const type = createType(store, null);
  type.parameters = codes;
  type.parameterCount = count;
  members[0] = type;
  return type;
}
