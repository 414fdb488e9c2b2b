// Validates and builds the instructions on memories.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { binary, compare, confine, withConstant } from "../../../ir/builder/fold";
import { Condition } from "../../../ir/graph/condition";
import { possibleBits } from "../../../ir/graph/known-bits";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { Access, accessBytes, Type } from "../../../ir/graph/type";
import { MEMORY64_CAPACITY, PAGE_BYTES, SPECULATION_GUARD_BYTES } from "../../../model/abi/instance";
import { Trap } from "../../../model/abi/trap";
import { Check } from "../../../model/checks";
import { enables, Optimization } from "../../../model/optimizations";
import { ValueType } from "../module/module";
import { HAS_MEMORY_INDEX } from "../scan/immediates";
import { machineType, Opcode, Row, Shape } from "../scan/opcodes";
import { narrowerOf, popWidened, pushNarrowed, widen } from "./addresses";
import { Body } from "./body";
import { buildShortCopy, buildShortFill, isShort } from "./short-copies";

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
    buildGeneralAccess(body, row, memory, offset, ValueType.I64);
  } else if (offset > (u32.MAX_VALUE as u64)) {
    operands.reject("offset out of range");
  } else if (lacksGuardRegions(body, memory)) {
    buildGeneralAccess(body, row, memory, offset, ValueType.I32);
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

/** @inline Whether an access behind the memory's end might not fault. */
function lacksGuardRegions(body: Body, memory: i32): bool {
  const module = body.module;
  return body.context.model.makes(Check.Bounds) || (module.hasBytePages && module.memories[memory].hasBytePages);
}

/** An access that guard regions alone do not cover. */
function buildGeneralAccess(body: Body, row: Row, memory: i32, offset: u64, addressType: ValueType): void {
  const environment = body.environment;
  const model = body.context.model;
  const access = row.detail as Access;
  const type = machineType(row.operand);
  const value = row.shape === Shape.Store ? body.operands.pop(row.operand) : null;
  const isWide = addressType === ValueType.I64;
  const reach = offset + accessBytes(access, type);
  let index = body.operands.pop(addressType);
  let base = isWide ? checkWideIndex(body, memory, index, offset) : body.instance.memoryBase(memory);
  let displacement = offset as u32;
  const isChecked = lacksGuardRegions(body, memory) && checkBounds(body, memory, index, offset, reach);
  const lacksGuard = isWide || model.makes(Check.CompactMemories) || reach > SPECULATION_GUARD_BYTES;
  const isConfined = isChecked && lacksGuard && model.makes(Check.Speculation);
  if (isConfined) {
    // Every memory has a spare page behind it. So small offsets stay outside, and accesses with one index share this.
    displacement = offset < PAGE_BYTES / 2 ? (offset as u32) : 0;
    const start = withConstant(environment, Op.Add, isWide ? index : widen(environment, index), offset - displacement);
    const confined = confine(environment, start, body.instance.memoryCapacity(memory));
    base = binary(environment, Op.Add, body.instance.memoryAddress(memory), confined);
  }
  if (isWide || isConfined) index = environment.constant(Type.I32, 0);
  if (value) environment.storeMemory(access, base, index, displacement, value);
  else body.operands.push(row.result, environment.loadMemory(type, access, base, index, displacement));
}

/** The whole address of an access, behind whatever checks the guard regions leave to code. */
export function checkedAddress(body: Body, memory: i32, index: Node, offset: u64, bytes: i32): Node {
  const environment = body.environment;
  const model = body.context.model;
  const isWide = body.module.memories[memory].addressType === ValueType.I64;
  const wideIndex = isWide ? index : widen(environment, index);
  const base = body.instance.memoryAddress(memory);
  const start = isWide ? checkWideIndex(body, memory, index, offset) : binary(environment, Op.Add, base, wideIndex);
  const isChecked = lacksGuardRegions(body, memory) && checkBounds(body, memory, index, offset, offset + bytes);
  if (!isChecked || !model.makes(Check.Speculation)) return withConstant(environment, Op.Add, start, offset as u32);
  const sum = withConstant(environment, Op.Add, wideIndex, offset);
  return binary(environment, Op.Add, base, confine(environment, sum, body.instance.memoryCapacity(memory)));
}

/** Returns false if no check is needed, since a memory never has less than its declared minimum. */
function checkBounds(body: Body, memory: i32, index: Node, offset: u64, reach: u64): bool {
  const least = body.module.memories[memory].leastBytes;
  if (offset < least && reach <= least && possibleBits(index) <= least - reach) return false;
  body.environment.effectful(Op.CheckBounds, Type.None, memory, reach, index, body.instance.memoryBound(memory), null);
  return true;
}

/**
 * The address of a 64-bit memory's index plus the upper half of an offset. The check is against a constant, which
 * keeps the access inside the memory's reservation; the pages there beyond its current size fault.
 */
function checkWideIndex(body: Body, memory: i32, index: Node, offset: u64): Node {
  const environment = body.environment;
  const upperOffset = min((offset >> 32) << 32, MEMORY64_CAPACITY);
  const limit = environment.constant(Type.I64, MEMORY64_CAPACITY - upperOffset);
  environment.trapIf(compare(environment, Condition.AboveOrEqual, index, limit), Trap.MemoryOutOfBounds);
  const checked = body.context.model.makes(Check.Speculation) ? confine(environment, index, limit) : index;
  const address = binary(environment, Op.Add, body.instance.memoryAddress(memory), checked);
  return withConstant(environment, Op.Add, address, upperOffset);
}

/** For a copy or a fill, whose count is on top of the stack. */
function isBuiltInPlace(body: Body, memory: i32): bool {
  const environment = body.environment;
  if (!environment.isReachable || !enables(body.context.optimizations, Optimization.ShortCopies)) return false;
  // The others confine each index against speculation.
  const isPlain =
    body.module.memories[memory].addressType === ValueType.I32 && !body.context.model.makes(Check.CompactMemories);
  return isPlain && body.operands.peekType() === ValueType.I32 && isShort(environment.stack.last);
}

export function decodeMemoryInstruction(body: Body, opcode: Opcode): void {
  const environment = body.environment;
  const instance = body.instance;
  const stack = environment.stack;
  const namesSegment = opcode === Opcode.MemoryInit || opcode === Opcode.DataDrop;
  const segment = environment.constant(Type.I32, namesSegment ? body.firstIndex : 0);
  if (opcode === Opcode.DataDrop) {
    stack.push(instance.address);
    stack.push(segment);
    instance.callRuntime(RuntimeFunction.dataDrop);
    return;
  }

  const memory = namesSegment ? body.secondIndex : body.firstIndex;
  const source = opcode === Opcode.MemoryCopy ? body.secondIndex : memory;
  const type = body.module.memories[memory].addressType;
  if (opcode === Opcode.MemorySize) {
    pushNarrowed(body, type, instance.memoryPages(memory));
  } else if (opcode === Opcode.MemoryGrow) {
    const delta = popWidened(body, type);
    stack.push(instance.memoryRecord(memory));
    stack.push(delta);
    const isShared = body.module.memories[memory].isShared;
    instance.callRuntime(isShared ? RuntimeFunction.sharedMemoryGrow : RuntimeFunction.memoryGrow);
    pushNarrowed(body, type, stack.pop());
  } else if (opcode !== Opcode.MemoryInit && source === memory && isBuiltInPlace(body, memory)) {
    const count = body.operands.pop(ValueType.I32).index;
    const from = body.operands.pop(ValueType.I32);
    const to = body.operands.pop(ValueType.I32);
    if (lacksGuardRegions(body, memory)) {
      if (opcode === Opcode.MemoryCopy) checkBounds(body, memory, from, 0, count);
      checkBounds(body, memory, to, 0, count);
    }
    if (opcode === Opcode.MemoryCopy) buildShortCopy(body, memory, to, from, count);
    else buildShortFill(body, memory, to, from, count);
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
    if (opcode === Opcode.MemoryCopy)
      instance.callRuntime(source === memory ? RuntimeFunction.memoryCopy : RuntimeFunction.memoryCopyBetween);
    else instance.callRuntime(opcode === Opcode.MemoryInit ? RuntimeFunction.memoryInit : RuntimeFunction.memoryFill);
  }
}
