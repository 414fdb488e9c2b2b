// Selects and writes atomic accesses, by the sequences for `seq_cst` in Arm's "C/C++ Atomics Application Binary
// Interface Standard". ARMv8.0 has no single instruction that modifies memory, so that takes a loop. The loop is one
// instruction to the allocator, since a spill inside it could make its store fail forever.

import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { accessBytes } from "../../ir/graph/type";
import { Instruction, Policy } from "../machine/instruction";
import { registerOf } from "../machine/location";
import { Assembler } from "./assembler";
import {
  ADD,
  AND,
  B_CONDITION,
  CBNZ,
  ConditionCode,
  DMB_ISH,
  EOR,
  Extension,
  extended,
  Field,
  Form,
  LDAR,
  LDAXR,
  ORR,
  ofSize,
  STLR,
  STLXR,
  SUBS,
  WIDE,
} from "./forms";
import { OperandSelector } from "./operands";
import { ADDRESS_SCRATCH, SCRATCH, ZERO } from "./registers";
import { Shape } from "./shapes";

export function selectAtomic(selector: OperandSelector, node: Node): void {
  if (node.op === Op.Fence) {
    selector.emit(Shape.Plain, DMB_ISH);
  } else if (node.op === Op.AtomicLoad) {
    selector.computeFrom(ofSize(LDAR, accessBytes(node.access, node.type)), node, node.left);
  } else if (node.op === Op.AtomicStore) {
    const store = selector.emit(Shape.Plain, ofSize(STLR, accessBytes(node.access, node.right.type)));
    selector.putOrZero(store, Field.Result, node.right);
    selector.put(store, Field.Left, node.left);
  } else {
    const loop = selector.emit(Shape.Exclusive);
    loop.immediate = accessBytes(node.access, node.type);
    selector.define(loop, node, Policy.DefineEarly);
    for (let i = 0; i < node.inputCount; i++) selector.useLow(loop, node.input(i));
  }
}

/** Changes both scratch registers. */
export function writeExclusive(assembler: Assembler, instruction: Instruction): void {
  const op = instruction.operator as Op;
  const bytes = instruction.immediate as i32;
  const old = registerOf(instruction.first.location);
  const address = registerOf(instruction.second.location);
  let value = registerOf(instruction.lastOperand!.location);
  const done = op === Op.AtomicCompareExchange ? assembler.newLabel() : null;
  const again = assembler.labelHere();
  assembler.encode(ofSize(LDAXR, bytes), old, address);
  if (done) {
    assembler.encode(comparisonOf(bytes), ZERO, old, registerOf(instruction.third.location));
    assembler.reach(B_CONDITION | ConditionCode.NotEqual, done);
  } else if (op !== Op.AtomicExchange) {
    assembler.encode(operationOf(op) | (bytes === 8 ? WIDE : 0), SCRATCH, old, value);
    value = SCRATCH;
  }
  assembler.encode(ofSize(STLXR, bytes), value, address, ADDRESS_SCRATCH);
  assembler.reach(CBNZ | ADDRESS_SCRATCH, again);
  if (done) assembler.bind(done);
}

/** With so many bytes of the right operand. */
function comparisonOf(bytes: i32): Form {
  if (bytes >= 4) return SUBS | (bytes === 8 ? WIDE : 0);
  return extended(SUBS, bytes === 1 ? Extension.Unsigned8 : Extension.Unsigned16, 0);
}

function operationOf(op: Op): Form {
  return op === Op.AtomicAdd ? ADD : op === Op.AtomicAnd ? AND : op === Op.AtomicOr ? ORR : EOR;
}
