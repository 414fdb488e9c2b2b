// Validates the instructions of threads. Gyre does not build them.

import { Feature } from "../module/features";
import { ValueType } from "../module/module";
import { HAS_MEMORY_INDEX } from "../scan/immediates";
import { AtomicOpcode } from "../scan/opcodes";
import { Body } from "./body";

const I32 = ValueType.I32;
const I64 = ValueType.I64;
const WIDTH_TYPES: StaticArray<ValueType> = [I32, I64, I32, I32, I64, I64, I64];
const WIDTH_ALIGNMENTS: StaticArray<u32> = [2, 3, 0, 1, 0, 1, 2];

export function validateAtomicInstruction(body: Body): void {
  if (!body.admits(Feature.Threads)) return;
  const operands = body.operands;
  const number = body.reader.unsigned32();
  const opcode = min(number, AtomicOpcode.Limit as u32) as AtomicOpcode;
  if (opcode === AtomicOpcode.Limit || (opcode > AtomicOpcode.Fence && opcode < AtomicOpcode.Load)) {
    body.reader.reject(`illegal opcode 0xfe ${number}`);
    return;
  }
  if (opcode === AtomicOpcode.Fence) {
    if (body.reader.byte() !== 0) body.reader.reject("malformed fence flags");
    return;
  }
  const isAccess = opcode >= AtomicOpcode.Load;
  const width = isAccess ? (opcode - AtomicOpcode.Load) % WIDTH_TYPES.length : i32(opcode === AtomicOpcode.Wait64);
  const type = WIDTH_TYPES[width];
  const address = readAddressType(body, WIDTH_ALIGNMENTS[width]);
  if (opcode === AtomicOpcode.Notify) operands.take(address, I32).give(I32);
  else if (!isAccess) operands.take(address, type, I64).give(I32);
  else if (opcode < AtomicOpcode.Store) operands.take(address).give(type);
  else if (opcode < AtomicOpcode.Modify) operands.take(address, type);
  else if (opcode < AtomicOpcode.CompareExchange) operands.take(address, type).give(type);
  else operands.take(address, type, type).give(type);
}

function readAddressType(body: Body, alignment: u32): ValueType {
  const flags = body.reader.unsigned32();
  const memory = flags & HAS_MEMORY_INDEX ? body.reader.unsigned32() : 0;
  const offset = body.reader.unsigned64();
  if ((flags & ~HAS_MEMORY_INDEX) !== alignment) body.operands.reject("atomic alignment must be natural");
  if (memory >= (body.module.memories.length as u32)) {
    body.rejectIndex(memory, "memory");
    return I32;
  }
  const type = body.module.memories[memory].addressType;
  if (type === I32 && offset > (u32.MAX_VALUE as u64)) body.operands.reject("offset out of range");
  return type;
}
