// Writes a unit of trees in the binary format, into memory of a JIT's pool.

import { Ref } from "../../../model/abi/record";
import { RecordKind, UNIT_MAGIC, UNIT_VERSION } from "../../../model/trees/format";
import { Address, store32 } from "../../intrinsics";
import { moveBytes } from "../../support/bytes";
import { textLength } from "../../support/text";
import { giveBack, takeMemory } from "../pool";
import { Jit } from "../records";

/** More than the header, and the fixed fields of the few records that a unit has here. */
const FIXED_BYTES: u64 = 256;

/** It starts as the canonical ABI's list of bytes. */
@unmanaged
export class UnitWriter {
  start!: Address;
  size!: u64;
  jit!: Ref<Jit>;
  /** The size of the record at hand lies in front of this. */
  fields!: Address;
}

/** `bytes`: those of all its names and lists. False if there is no memory. */
export function beginUnit(unit: UnitWriter, jit: Jit, bytes: u64): bool {
  unit.start = takeMemory(jit, FIXED_BYTES + bytes);
  unit.size = 0;
  unit.jit = jit;
  if (unit.start === 0) return false;
  writeWord(unit, UNIT_MAGIC);
  writeWord(unit, UNIT_VERSION);
  return true;
}

export function freeUnit(unit: UnitWriter): void {
  giveBack(unit.jit, unit.start);
}

export function beginRecord(unit: UnitWriter, kind: RecordKind): void {
  writeWord(unit, kind);
  writeWord(unit, 0);
  unit.fields = unit.start + unit.size;
}

export function endRecord(unit: UnitWriter): void {
  store32(unit.fields - 4, (unit.start + unit.size - unit.fields) as u32);
}

/** @inline */
export function writeWord(unit: UnitWriter, word: u32): void {
  store32(unit.start + unit.size, word);
  unit.size += 4;
}

export function writeName(unit: UnitWriter, name: Address): void {
  const length = textLength(name);
  writeWord(unit, length as u32);
  moveBytes(unit.start + unit.size, name, length);
  unit.size += (length + 3) & -4;
}
