// Looks ahead through a nest of loops for the locals that each assigns. It judges nothing: on bytes that make no sense
// its answers are of no use, but the decoder fails there too.

import { LoopAssignments } from "../builder/loop-assignments";
import { ByteReader } from "../support/byte-reader";
import { takeFailure } from "../support/failure";
import { Vector } from "../support/vector";
import { HAS_MEMORY_INDEX } from "./memory-instructions";
import { Opcode, PREFIXED } from "./opcodes";
import { NON_NULL_PREFIX, NULLABLE_PREFIX } from "./types";

/** For each opcode whose immediates are all LEB128 numbers: how many. */
const NUMBER_COUNTS = new StaticArray<u8>(Opcode.Limit);

function countNumbers(count: u8, opcodes: StaticArray<i32>): void {
  for (let i = 0; i < opcodes.length; i++) NUMBER_COUNTS[opcodes[i]] = count;
}

countNumbers(1, [Opcode.CallRef, Opcode.BranchOnNull, Opcode.BranchOnNonNull]);
countNumbers(1, [Opcode.Branch, Opcode.BranchIf, Opcode.Call, Opcode.LocalGet]);
countNumbers(1, [Opcode.GlobalGet, Opcode.GlobalSet, Opcode.I32Const, Opcode.I64Const, Opcode.RefNull, Opcode.RefFunc]);
countNumbers(1, [Opcode.MemorySize, Opcode.MemoryGrow, Opcode.MemoryFill, Opcode.DataDrop, Opcode.ElementDrop]);
countNumbers(1, [Opcode.TableGet, Opcode.TableSet, Opcode.TableGrow, Opcode.TableSize, Opcode.TableFill]);
countNumbers(2, [Opcode.CallIndirect, Opcode.MemoryInit, Opcode.MemoryCopy, Opcode.TableInit, Opcode.TableCopy]);

const FIRST_ACCESS: i32 = 0x28;
const LAST_ACCESS: i32 = 0x3e;

/** A value type or a block type. */
function skipType(reader: ByteReader): void {
  const first = reader.byte();
  if (first >= 0x80 || first === NULLABLE_PREFIX || first === NON_NULL_PREFIX) reader.skipNumber();
}

/** The reader stands at the first instruction of the outermost loop, and is left there. */
export function scanLoopNest(reader: ByteReader, localCount: i32, assignments: LoopAssignments): void {
  const start = reader.cursor;
  const isLoop = Vector.create<bool>();
  isLoop.push(true);
  assignments.beginLoop();
  while (isLoop.length > 0) {
    let opcode = reader.atEnd ? Opcode.End : (reader.byte() as i32);
    if (opcode === Opcode.Prefix) opcode = PREFIXED + min(reader.unsigned32(), (Opcode.Limit - 1 - PREFIXED) as u32);
    for (let count = NUMBER_COUNTS[opcode]; count > 0; count--) reader.skipNumber();
    if (opcode >= FIRST_ACCESS && opcode <= LAST_ACCESS) {
      if (reader.unsigned32() & HAS_MEMORY_INDEX) reader.skipNumber();
      reader.skipNumber();
      continue;
    }
    switch (opcode) {
      case Opcode.Block:
      case Opcode.If:
        skipType(reader);
        isLoop.push(false);
        break;
      case Opcode.Loop:
        skipType(reader);
        isLoop.push(true);
        assignments.beginLoop();
        break;
      case Opcode.End:
        if (isLoop.pop()) assignments.endLoop();
        break;
      case Opcode.LocalSet:
      case Opcode.LocalTee: {
        const local = reader.unsigned32();
        if (local < (localCount as u32)) assignments.assign(local);
        break;
      }
      case Opcode.BranchTable:
        for (let count = reader.unsigned32(); count > 0 && !reader.atEnd; count--) reader.skipNumber();
        reader.skipNumber();
        break;
      case Opcode.TypedSelect:
        reader.skipNumber();
        skipType(reader);
        break;
      case Opcode.F32Const:
        reader.take(4);
        break;
      case Opcode.F64Const:
        reader.take(8);
        break;
    }
  }
  takeFailure();
  reader.cursor = start;
}
