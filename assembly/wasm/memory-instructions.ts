// Validates and builds the instructions on memories.

import { Access, accessBytes, Type } from "../graph/type";
import { Body } from "./body";
import { NO_INDEX, ValueType } from "./module";
import { machineType, Opcode, Row, Shape } from "./opcodes";

/** In the alignment field of a load or store: a memory's index follows. */
const HAS_MEMORY_INDEX: u32 = 0x40;

export function decodeAccess(body: Body, row: Row): void {
  const reader = body.reader;
  const operands = body.operands;
  const type = machineType(row.operand);
  const access = row.detail as Access;
  const flags = reader.unsigned32();
  const memory = flags & HAS_MEMORY_INDEX ? reader.unsigned32() : 0;
  const offset = reader.peek() < 0x80 ? (reader.byte() as u64) : reader.unsigned64();
  if (flags >= 2 * HAS_MEMORY_INDEX) {
    reader.reject("malformed memop flags");
  } else if (memory >= (body.module.memories.length as u32)) {
    body.rejectIndex(memory, "memory");
  } else if ((flags & ~HAS_MEMORY_INDEX) > (ctz(accessBytes(access, type)) as u32)) {
    operands.reject("alignment must not be larger than natural");
  } else if (offset > (u32.MAX_VALUE as u64)) {
    operands.reject("offset out of range");
  } else if (row.shape === Shape.Load) {
    const index = operands.pop(ValueType.I32);
    const base = body.instance.memoryBase(memory);
    operands.push(row.result, body.environment.loadMemory(type, access, base, index, offset as u32));
  } else {
    const value = operands.pop(row.operand);
    const index = operands.pop(ValueType.I32);
    body.environment.storeMemory(access, body.instance.memoryBase(memory), index, offset as u32, value);
  }
}

export function decodeMemoryInstruction(body: Body, opcode: Opcode): void {
  const environment = body.environment;
  const instance = body.instance;
  const stack = environment.stack;
  const namesSegment = opcode === Opcode.MemoryInit || opcode === Opcode.DataDrop;
  const segment = environment.constant(Type.I32, namesSegment ? readDataIndex(body) : 0);
  if (opcode === Opcode.DataDrop) {
    stack.push(instance.address);
    stack.push(segment);
    instance.callRuntime("dataDrop");
    return;
  }

  const memory = readMemory(body);
  if (memory === NO_INDEX) return;
  if (opcode === Opcode.MemorySize) {
    body.operands.push(ValueType.I32, instance.memoryPages(memory));
  } else if (opcode === Opcode.MemoryGrow) {
    const delta = body.operands.pop(ValueType.I32);
    stack.push(instance.memoryRecord(memory));
    stack.push(delta);
    instance.callRuntime("memoryGrow");
    body.operands.push(ValueType.I32, stack.pop());
  } else {
    if (opcode === Opcode.MemoryCopy) readMemory(body);
    body.operands.handOver(BULK_OPERANDS);
    if (opcode === Opcode.MemoryInit) environment.insertBelow(3, instance.address);
    environment.insertBelow(3, instance.memoryRecord(memory));
    if (opcode === Opcode.MemoryInit) environment.insertBelow(3, segment);
    instance.callRuntime(
      opcode === Opcode.MemoryInit ? "memoryInit" : opcode === Opcode.MemoryCopy ? "memoryCopy" : "memoryFill",
    );
  }
}

/** A target, a source or a value, and a count. */
export const BULK_OPERANDS: StaticArray<ValueType> = [ValueType.I32, ValueType.I32, ValueType.I32];

function readMemory(body: Body): i32 {
  return body.readIndex(body.module.memories.length, "memory");
}

function readDataIndex(body: Body): i32 {
  if (!body.module.hasDataCount) body.reader.reject("data count section required");
  return body.readIndex(body.module.dataSegments.length, "data segment");
}
