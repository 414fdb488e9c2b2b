// Makes the tables, memories, globals and tags that a host asks for.

import { Context } from "../../model/abi/context";
import { EntityKind, StorageDescriptor } from "../../model/abi/descriptors";
import { ExternType } from "../../model/abi/embedding";
import { CELL_BYTES, MemoryRecord, TableRecord, TypeRecord } from "../../model/abi/instance";
import { ProgramDescriptor } from "../../model/abi/program";
import { Trap } from "../../model/abi/trap";
import { HeapType, MUTABLE } from "../../model/abi/type-bits";
import { formWord } from "../../model/abi/type-key";
import { Extern } from "../externs";
import { fail } from "../failure";
import {
  Address,
  copyForward,
  currentContext,
  enter,
  load8,
  load32,
  load64,
  stackAllocate,
  store32,
  store64,
} from "../intrinsics";
import { createMemory } from "../memory";
import { thisProgram } from "../program";
import { follow } from "../records";
import { allocate, prepend } from "../store";
import { createTable } from "../table";
import { isEmpty } from "../text";
import { createType, internGroup } from "../types";
import { isCompatible } from "./store";

const V128_TYPE: u32 = 0x7b;
const I32_TYPE: u32 = 0x7f;
const MOST_PARAMETERS: u32 = 1000;
/** A function type's key has these besides its parameters: its form, its supertype and three counts. */
const KEY_WORDS: u32 = 5;

export function extern_create(store: Address, type: Address, initial: Address, out: Address): Trap {
  store64(out, 0);
  if (!isCompatible(store)) return Trap.Unsupported;
  const problem = findProblem(type);
  if (!isEmpty(problem)) return fail(store, Trap.BadArgument, problem);
  return enter(type, initial, out, 0, store, follow(thisProgram() + offsetof<ProgramDescriptor>("buildExtern")));
}

function findProblem(type: Address): string {
  const kind = load32(type + offsetof<ExternType>("kind")) as EntityKind;
  const valueType = load32(type + offsetof<ExternType>("valueType"));
  if (kind === EntityKind.Global) return isValueType(valueType) ? "" : "a global needs a value type";
  if (kind === EntityKind.Tag) return isTagType(type) ? "" : "a tag needs at most 1,000 value types, and no results";
  if (kind !== EntityKind.Table && kind !== EntityKind.Memory)
    return "only a table, memory, global or tag can be created";
  if (kind === EntityKind.Table && !isReferenceType(valueType)) return "a table needs a reference type";
  const fits = load64(type + offsetof<ExternType>("minimum")) <= load64(type + offsetof<ExternType>("maximum"));
  return fits ? "" : "the minimum is above the maximum; for no maximum, give GYRE_NO_MAXIMUM";
}

function isReferenceType(code: u32): bool {
  return code === HeapType.Func || code === HeapType.Extern || code === HeapType.Exception || code === HeapType.Any;
}

function isValueType(code: u32): bool {
  return (code >= V128_TYPE && code <= I32_TYPE) || isReferenceType(code);
}

function isTagType(type: Address): bool {
  const count = load64(type + offsetof<ExternType>("parameterCount"));
  if (count > (MOST_PARAMETERS as u64) || load64(type + offsetof<ExternType>("resultCount")) !== 0) return false;
  for (let i: u64 = 0; i < count; i++) {
    if (!isValueType(load8(load64(type + offsetof<ExternType>("parameters")) + i))) return false;
  }
  return true;
}

/** Runs as a guest, so that a lack of resources can end it anywhere. */
export function buildExtern(type: Address, initial: Address, out: Address): void {
  const store = currentContext();
  const kind = load32(type + offsetof<ExternType>("kind")) as EntityKind;
  const isMutable = kind === EntityKind.Global && load32(type + offsetof<ExternType>("isMutable")) !== 0;
  const item = allocate(store, offsetof<Extern>());
  const record = allocate(store, max(offsetof<MemoryRecord>(), offsetof<TableRecord>()));
  const limits = stackAllocate(offsetof<StorageDescriptor>() as u32);
  const maximum = load64(type + offsetof<ExternType>("maximum"));
  store64(limits + offsetof<StorageDescriptor>("minimum"), load64(type + offsetof<ExternType>("minimum")));
  store64(limits + offsetof<StorageDescriptor>("maximum"), maximum);
  store32(limits + offsetof<StorageDescriptor>("hasMaximum"), u32(maximum !== u64.MAX_VALUE));
  store32(limits + offsetof<StorageDescriptor>("is64Bit"), u32(load32(type + offsetof<ExternType>("is64Bit")) !== 0));
  if (kind === EntityKind.Memory) createMemory(store, record, limits, 0);
  else if (kind === EntityKind.Table) createTable(store, record, limits, 0, initial !== 0 ? load64(initial) : 0);
  else if (kind === EntityKind.Tag) store64(item + offsetof<Extern>("type"), internTagType(store, type));
  else if (initial !== 0) copyForward(record, initial, CELL_BYTES);

  store32(item + offsetof<Extern>("kind"), kind);
  store32(
    item + offsetof<Extern>("valueType"),
    load32(type + offsetof<ExternType>("valueType")) | (isMutable ? MUTABLE : 0),
  );
  store64(item + offsetof<Extern>("address"), record);
  store64(item + offsetof<Extern>("context"), store);
  prepend(store + offsetof<Context>("newestExtern"), item);
  store64(out, item);
}

export function internTagType(store: Address, type: Address): Address {
  const count = load64(type + offsetof<ExternType>("parameterCount"));
  const codes = allocate(store, count);
  copyForward(codes, load64(type + offsetof<ExternType>("parameters")), count);
  const key = allocate(store, (count + KEY_WORDS) * 4);
  store32(key, formWord(HeapType.Func, true));
  store32(key + 8, count as u32);
  for (let i: u64 = 0; i < count; i++) store32(key + 12 + i * 4, load8(codes + i));
  const slot = internGroup(store, 0, key, count + KEY_WORDS, 1);
  if (load64(slot) === 0) {
    store64(slot, createType(store, 0));
    store64(load64(slot) + offsetof<TypeRecord>("parameters"), codes);
    store64(load64(slot) + offsetof<TypeRecord>("parameterCount"), count);
  }
  return load64(slot);
}
