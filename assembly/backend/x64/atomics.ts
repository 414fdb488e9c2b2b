// Selects and writes atomic accesses. Every one that writes is locked, and so a full barrier, which leaves a plain `mov`
// enough for a load: see "Memory Ordering" in volume 3 of Intel's manual.

import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { accessBytes } from "../../ir/graph/type";
import { Clobber, DEFINES, Instruction, MOVED, Policy } from "../machine/instruction";
import { inRegister, Register, RegisterClass, registerOf } from "../machine/location";
import { Assembler } from "./assembler";
import {
  ADD,
  AND,
  CMPXCHG,
  ConditionCode,
  Form,
  MOV,
  MOVZX_8,
  MOVZX_16,
  OR,
  ofWidth,
  toMemory,
  WIDE,
  XADD,
  XCHG,
  XOR,
} from "./forms";
import { OperandSelector } from "./operands";
import { Place } from "./place";
import { RAX, SCRATCH } from "./registers";
import { selectLoad } from "./select-memory";
import { Shape } from "./shapes";

/** By the logarithm of the size. */
const ZERO_EXTENSIONS: StaticArray<Form> = [MOVZX_8, MOVZX_16, MOV, MOV | WIDE];

export function selectAtomic(selector: OperandSelector, node: Node): void {
  if (node.op === Op.Fence) selector.emit(Shape.Fence);
  else if (node.op === Op.AtomicLoad) selectLoad(selector, node);
  else selectWrite(selector, node);
}

function selectWrite(selector: OperandSelector, node: Node): void {
  const op = node.op;
  const isUsed = node.useCount > 0 && op !== Op.AtomicStore;
  const compares = op === Op.AtomicCompareExchange || (isUsed && op !== Op.AtomicAdd && op !== Op.AtomicExchange);
  const instruction = selector.emit(Shape.Atomic);
  instruction.immediate = accessBytes(node.access, node.lastInput.type);
  if (compares) {
    const accumulator = inRegister(RegisterClass.General, RAX);
    instruction.clobber = Clobber.Arithmetic as u8;
    selector.defineFixed(instruction, node, accumulator);
    if (op === Op.AtomicCompareExchange) selector.useFixed(instruction, node.right, accumulator);
  } else if (isUsed) {
    selector.define(instruction, node);
  }
  const policy = compares ? Policy.UseLate : Policy.Use;
  selector.useLow(instruction, node.lastInput, policy);
  selector.addresses.attachAccess(instruction, node, policy);
}

export function writeAtomic(assembler: Assembler, instruction: Instruction, place: Place): void {
  const op = instruction.operator as Op;
  const bytes = instruction.immediate as i32;
  const hasResult = instruction.first.is(DEFINES);
  let operand = instruction.first;
  while (operand.is(DEFINES | MOVED)) operand = operand.next!;
  const value = registerOf(operand.location);
  const swaps = op === Op.AtomicStore || op === Op.AtomicExchange;
  if (op === Op.AtomicCompareExchange) {
    assembler.encodeLocked(ofWidth(CMPXCHG, bytes), value, place);
    // After a success, the rest of the register is still the expected value's.
    if (hasResult && bytes < 8) assembler.encode(ZERO_EXTENSIONS[ctz(bytes)], RAX, RAX);
  } else if (instruction.clobber === Clobber.Arithmetic) {
    writeRetries(assembler, operationOf(op), bytes, value, place);
  } else if (swaps || hasResult) {
    assembler.encode(MOV | WIDE, SCRATCH, value);
    if (swaps) assembler.encode(ofWidth(XCHG, bytes), SCRATCH, place);
    else assembler.encodeLocked(ofWidth(XADD, bytes), SCRATCH, place);
    if (hasResult) assembler.encode(ZERO_EXTENSIONS[ctz(bytes)], registerOf(instruction.first.location), SCRATCH);
  } else {
    assembler.encodeLocked(ofWidth(toMemory(operationOf(op)), bytes), value, place);
  }
}

/** No logical instruction gives the old value. A `cmpxchg` that fails loads the new one. */
function writeRetries(assembler: Assembler, operation: Form, bytes: i32, value: Register, place: Place): void {
  assembler.encode(ZERO_EXTENSIONS[ctz(bytes)], RAX, place);
  const again = assembler.labelHere();
  assembler.encode(MOV | WIDE, SCRATCH, RAX);
  assembler.encode(operation | WIDE, SCRATCH, value);
  assembler.encodeLocked(ofWidth(CMPXCHG, bytes), SCRATCH, place);
  assembler.jump(ConditionCode.NotEqual, again);
}

function operationOf(op: Op): Form {
  return op === Op.AtomicAdd ? ADD : op === Op.AtomicAnd ? AND : op === Op.AtomicOr ? OR : XOR;
}
