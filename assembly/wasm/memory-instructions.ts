// Validates and builds the instructions on memories.

import { MEMORY64_CAPACITY, PAGE_BYTES } from "../abi/instance";
import { Trap } from "../abi/trap";
import { binary, compareWithConstant, withConstant } from "../builder/fold";
import { Check } from "../checks";
import { Condition } from "../graph/condition";
import { possibleBits } from "../graph/known-bits";
import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Access, accessBytes, Type } from "../graph/type";
import { hasFailed } from "../support/failure";
import { narrowerOf, popWidened, pushNarrowed } from "./addresses";
import { Body } from "./body";
import { ValueType } from "./module";
import { machineType, Opcode, Row, Shape } from "./opcodes";

/** In the alignment field of a load or store: a memory's index follows. */
export const HAS_MEMORY_INDEX: u32 = 0x40;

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
  } else if (body.module.hasWideMemory && body.module.memories[memory].addressType === ValueType.I64) {
    buildWideAccess(body, row, memory, offset);
  } else if (offset > (u32.MAX_VALUE as u64)) {
    operands.reject("offset out of range");
  } else if (row.shape === Shape.Load) {
    const index = operands.pop(ValueType.I32);
    if (body.context.checks & Check.Bounds) checkBounds(body, row, memory, index, offset);
    const base = body.instance.memoryBase(memory);
    operands.push(row.result, body.environment.loadMemory(type, access, base, index, offset as u32));
  } else {
    const value = operands.pop(row.operand);
    const index = operands.pop(ValueType.I32);
    if (body.context.checks & Check.Bounds) checkBounds(body, row, memory, index, offset);
    body.environment.storeMemory(access, body.instance.memoryBase(memory), index, offset as u32, value);
  }
}

/** A memory never has less than its declared minimum. */
function checkBounds(body: Body, row: Row, memory: i32, index: Node, offset: u64): void {
  const reach = offset + accessBytes(row.detail as Access, machineType(row.operand));
  const least = min(body.module.memories[memory].minimum, MEMORY64_CAPACITY / PAGE_BYTES) * PAGE_BYTES;
  if (offset < least && reach <= least && possibleBits(index) <= least - reach) return;
  body.environment.effectful(Op.CheckBounds, Type.None, memory, reach, index, body.instance.memoryLength(memory), null);
}

function buildWideAccess(body: Body, row: Row, memory: i32, offset: u64): void {
  const environment = body.environment;
  const access = row.detail as Access;
  const value = row.shape === Shape.Store ? body.operands.pop(row.operand) : null;
  const index = body.operands.pop(ValueType.I64);
  const base = checkWideIndex(body, memory, index, offset);
  if (body.context.checks & Check.Bounds) checkBounds(body, row, memory, index, offset);
  const zero = environment.constant(Type.I32, 0);
  if (value) environment.storeMemory(access, base, zero, offset as u32, value);
  else
    body.operands.push(row.result, environment.loadMemory(machineType(row.operand), access, base, zero, offset as u32));
}

/**
 * The address of a 64-bit memory's index plus the upper half of an offset. The check is against a constant, which
 * keeps the access inside the memory's reservation; the pages there beyond its current size fault.
 */
export function checkWideIndex(body: Body, memory: i32, index: Node, offset: u64): Node {
  const environment = body.environment;
  const upperOffset = (offset >> 32) << 32;
  const limit = MEMORY64_CAPACITY - min(upperOffset, MEMORY64_CAPACITY);
  environment.trapIf(compareWithConstant(environment, Condition.AboveOrEqual, index, limit), Trap.MemoryOutOfBounds);
  const address = binary(environment, Op.Add, body.instance.memoryBase(memory), index);
  return withConstant(environment, Op.Add, address, upperOffset);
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
  const source = opcode === Opcode.MemoryCopy ? readMemory(body) : memory;
  if (hasFailed()) return;
  const type = body.module.memories[memory].addressType;
  if (opcode === Opcode.MemorySize) {
    pushNarrowed(body, type, instance.memoryPages(memory));
  } else if (opcode === Opcode.MemoryGrow) {
    const delta = popWidened(body, type);
    stack.push(instance.memoryRecord(memory));
    stack.push(delta);
    instance.callRuntime("memoryGrow");
    pushNarrowed(body, type, stack.pop());
  } else {
    const sourceType = opcode === Opcode.MemoryCopy ? body.module.memories[source].addressType : ValueType.I32;
    const count = popWidened(body, opcode === Opcode.MemoryFill ? type : narrowerOf(type, sourceType));
    const from = opcode === Opcode.MemoryFill ? body.operands.pop(ValueType.I32) : popWidened(body, sourceType);
    const to = popWidened(body, type);
    if (opcode === Opcode.MemoryInit) stack.push(instance.address);
    stack.push(instance.memoryRecord(memory));
    if (opcode === Opcode.MemoryInit) stack.push(segment);
    if (source !== memory) stack.push(instance.memoryRecord(source));
    stack.push(to);
    stack.push(from);
    stack.push(count);
    if (opcode === Opcode.MemoryCopy) instance.callRuntime(source === memory ? "memoryCopy" : "memoryCopyBetween");
    else instance.callRuntime(opcode === Opcode.MemoryInit ? "memoryInit" : "memoryFill");
  }
}

function readMemory(body: Body): i32 {
  return body.readIndex(body.module.memories.length, "memory");
}

export function readDataIndex(body: Body): i32 {
  if (!body.module.hasDataCount) body.reader.reject("data count section required");
  return body.readIndex(body.module.dataSegments.length, "data segment");
}
