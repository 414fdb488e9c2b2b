// Validates and builds the instructions of threads.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { binary, compareWithConstant, withConstant } from "../../../ir/builder/fold";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { Access, accessBytes, Type } from "../../../ir/graph/type";
import { Trap } from "../../../model/abi/trap";
import { hasFailed } from "../../../support/failure";
import { ValueType } from "../module/module";
import { HAS_MEMORY_INDEX } from "../scan/immediates";
import { AtomicOpcode, machineType } from "../scan/opcodes";
import { popWidened } from "./addresses";
import { Body } from "./body";
import { checkedAddress } from "./memory-instructions";

const I32 = ValueType.I32;
const I64 = ValueType.I64;

// The opcodes of accesses form a table, with a row for each operation and a column for each width.
const TYPES: StaticArray<ValueType> = [I32, I64, I32, I32, I64, I64, I64];
const ACCESSES: StaticArray<Access> = [
  Access.Whole,
  Access.Whole,
  Access.Unsigned8,
  Access.Unsigned16,
  Access.Unsigned8,
  Access.Unsigned16,
  Access.Unsigned32,
];
const OPERATIONS: StaticArray<Op> = [
  Op.AtomicLoad,
  Op.AtomicStore,
  Op.AtomicAdd,
  Op.Subtract,
  Op.AtomicAnd,
  Op.AtomicOr,
  Op.AtomicXor,
  Op.AtomicExchange,
  Op.AtomicCompareExchange,
];

export function decodeAtomicInstruction(body: Body): void {
  const reader = body.reader;
  const number = reader.unsigned32();
  const opcode = min(number, AtomicOpcode.Limit as u32) as AtomicOpcode;
  if (opcode === AtomicOpcode.Limit || (opcode > AtomicOpcode.Fence && opcode < AtomicOpcode.Load)) {
    reader.reject(`illegal opcode 0xfe ${number}`);
  } else if (opcode === AtomicOpcode.Fence) {
    if (reader.byte() !== 0) reader.reject("malformed fence flags");
    body.environment.fence();
  } else if (opcode >= AtomicOpcode.Load) {
    const column = (opcode - AtomicOpcode.Load) % TYPES.length;
    decodeAtomicAccess(body, OPERATIONS[(opcode - AtomicOpcode.Load) / TYPES.length], TYPES[column], ACCESSES[column]);
  } else {
    decodeWaitOrNotify(body, opcode);
  }
}

function decodeAtomicAccess(body: Body, op: Op, valueType: ValueType, access: Access): void {
  const environment = body.environment;
  const type = machineType(valueType);
  const bytes = accessBytes(access, type);
  const offset = readOffset(body, bytes);
  if (hasFailed()) return;
  const replacement = op === Op.AtomicCompareExchange ? body.operands.pop(valueType) : null;
  let value = op !== Op.AtomicLoad ? body.operands.pop(valueType) : null;
  const address = popAddress(body, offset, bytes);
  if (op === Op.AtomicStore) {
    environment.atomic(op, Type.None, access, address, value);
    return;
  }
  // Adds the opposite.
  if (op === Op.Subtract) value = binary(environment, op, environment.constant(type, 0), value!);
  const old = environment.atomic(op === Op.Subtract ? Op.AtomicAdd : op, type, access, address, value, replacement);
  body.operands.push(valueType, old);
}

function decodeWaitOrNotify(body: Body, opcode: AtomicOpcode): void {
  const environment = body.environment;
  const stack = environment.stack;
  const type = opcode === AtomicOpcode.Wait64 ? I64 : I32;
  const bytes = type === I64 ? 8 : 4;
  const offset = readOffset(body, bytes);
  if (hasFailed()) return;
  const memory = body.firstIndex;
  const timeout = opcode !== AtomicOpcode.Notify ? body.operands.pop(I64) : null;
  const expectedOrCount = popWidened(body, type);
  const address = popAddress(body, offset, bytes);
  // An address in a guard region must fault here, and not where the runtime holds a lock.
  environment.atomic(Op.AtomicLoad, machineType(type), Access.Whole, address);
  if (!body.module.memories[memory].isShared) {
    if (timeout) environment.trap(Trap.UnsharedWait);
    body.operands.push(I32, environment.constant(Type.I32, 0));
    return;
  }
  stack.push(body.instance.memoryRecord(memory));
  stack.push(address);
  stack.push(expectedOrCount);
  if (timeout) {
    stack.push(environment.constant(Type.I32, bytes));
    stack.push(timeout);
  }
  body.instance.callRuntime(timeout ? RuntimeFunction.memoryWait : RuntimeFunction.memoryNotify);
  body.operands.push(I32, stack.pop());
}

/** Leaves the memory's index in `body.firstIndex`. */
function readOffset(body: Body, bytes: i32): u64 {
  const flags = body.reader.unsigned32();
  const memory = flags & HAS_MEMORY_INDEX ? body.reader.unsigned32() : 0;
  const offset = body.reader.unsigned64();
  if (flags >= 2 * HAS_MEMORY_INDEX) body.reader.reject("malformed memop flags");
  else if (memory >= (body.module.memories.length as u32)) body.rejectIndex(memory, "memory");
  else if ((flags & ~HAS_MEMORY_INDEX) !== (ctz(bytes) as u32))
    body.operands.reject("atomic alignment must be natural");
  else if (body.module.memories[memory].addressType === I32 && offset > (u32.MAX_VALUE as u64))
    body.operands.reject("offset out of range");
  body.firstIndex = memory;
  return offset;
}

/** Behind the checks of alignment and then of bounds. */
function popAddress(body: Body, offset: u64, bytes: i32): Node {
  const environment = body.environment;
  const memory = body.firstIndex;
  const index = body.operands.pop(body.module.memories[memory].addressType);
  if (bytes > 1) {
    const start = withConstant(environment, Op.Add, index, (offset as i64) & (bytes - 1));
    const excess = withConstant(environment, Op.And, start, bytes - 1);
    environment.trapIf(compareWithConstant(environment, Condition.NotEqual, excess, 0), Trap.UnalignedAtomic);
  }
  return checkedAddress(body, memory, index, offset, bytes);
}
