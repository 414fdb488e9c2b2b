// x64's allocation, its write barrier, and the stub through which both its code and the runtime reach the collector.

import { VECTOR_BYTES } from "../../ir/graph/vector-operations";
import {
  CONTROL_START,
  DIRTY_PAGE_SHIFT,
  DIRTY_START,
  HeapControl,
  NURSERY_START,
  OLD_START,
  REMEMBERED_START,
  SLOT_SHIFT,
  YOUNG_MASK,
} from "../../model/abi/heap";
import { Stub, SymbolId, SymbolKind, symbolFor } from "../../model/abi/symbol";
import { CodeLabel } from "../machine/code-buffer";
import { HeapWriter } from "../machine/emitter";
import { Instruction } from "../machine/instruction";
import { Register, registerOf, WORD_BYTES } from "../machine/location";
import { Assembler } from "./assembler";
import {
  ADD,
  BTS,
  CMP,
  ConditionCode,
  Form,
  LEA,
  MOV,
  MOV_IMMEDIATE,
  MOV_IMMEDIATE_8,
  MOV_STORE,
  SHR,
  SUB,
  TEST_IMMEDIATE,
  VMOVUPS,
  VMOVUPS_STORE,
  WIDE,
  withImmediate,
  XOR,
} from "./forms";
import { absolute, at, indexed, Place } from "./place";
import { RDI, RDX, RSI, RSP, SCRATCH } from "./registers";

/** And as many for vectors. */
const GENERAL_REGISTERS: i32 = 16;

export class X64HeapWriter extends HeapWriter {
  constructor(private readonly assembler: Assembler) {
    super();
  }

  allocate(instruction: Instruction, isFull: CodeLabel): void {
    const assembler = this.assembler;
    const object = registerOf(instruction.first.location);
    const top = control(instruction, offsetof<HeapControl>("top"));
    assembler.encode(MOV, object, top);
    assembler.apply(withImmediate(SUB), object, instruction.immediate as i32);
    assembler.encode(CMP, object, control(instruction, offsetof<HeapControl>("limit")));
    assembler.jump(ConditionCode.Below, isFull);
    assembler.encode(MOV_STORE, object, top);
  }

  collect(instruction: Instruction): void {
    const assembler = this.assembler;
    const base = instruction.base;
    assembler.apply(
      MOV_IMMEDIATE,
      control(instruction, offsetof<HeapControl>("wantedBytes")),
      instruction.immediate as i32,
    );
    if (base) assembler.encode(MOV | WIDE, SCRATCH, registerOf(base.location));
    else assembler.encode(XOR, SCRATCH, SCRATCH);
    assembler.call(symbolFor(SymbolKind.Stub, Stub.Collect));
  }

  jumpIfYoung(barrier: Instruction, target: CodeLabel): void {
    this.assembler.encode(LEA, SCRATCH, at(registerOf(barrier.first.location), -(NURSERY_START as i32)));
    this.assembler.apply(TEST_IMMEDIATE, SCRATCH, YOUNG_MASK);
    this.assembler.jump(ConditionCode.Equal, target);
  }

  /** The page comes first: a guest that is abandoned in between must leave no bit that the collector would not clear. */
  remember(barrier: Instruction, onward: CodeLabel): void {
    const assembler = this.assembler;
    const object = registerOf(barrier.second.location);
    const index = barrier.index;
    const field = at(object, barrier.displacement);
    const slot = index ? indexed(field, registerOf(index.location), barrier.indexShift) : field;
    assembler.apply(withImmediate(CMP), object, OLD_START);
    assembler.jump(ConditionCode.Below, onward);
    assembler.encode(LEA, SCRATCH, slot);
    assembler.apply(SHR, SCRATCH, DIRTY_PAGE_SHIFT);
    assembler.apply(MOV_IMMEDIATE_8, indexed(inHeap(barrier, DIRTY_START), SCRATCH, 0), 1);
    assembler.encode(LEA, SCRATCH, slot);
    assembler.apply(SHR, SCRATCH, SLOT_SHIFT);
    assembler.encode(BTS, SCRATCH, inHeap(barrier, REMEMBERED_START));
  }
}

function inHeap(instruction: Instruction, offset: u32): Place {
  const base = instruction.base;
  return base ? at(registerOf(base.location), offset) : absolute(offset);
}

function control(instruction: Instruction, field: usize): Place {
  return inHeap(instruction, CONTROL_START + (field as u32));
}

/** `Stub.Collect`, with the base in `base`. The collector keeps the callee-saved registers, but may update them here. */
export function collect(assembler: Assembler, base: Register, collector: SymbolId): void {
  const registers = GENERAL_REGISTERS * VECTOR_BYTES;
  // The last word aligns the stack.
  const bytes = registers + (GENERAL_REGISTERS + 1) * WORD_BYTES;
  assembler.apply(withImmediate(SUB | WIDE), RSP, bytes);
  assembler.setDepth(1 + bytes / WORD_BYTES);
  transferAll(assembler, MOV_STORE | WIDE, VMOVUPS_STORE, registers);
  assembler.encode(MOV | WIDE, RDI, base);
  assembler.encode(LEA | WIDE, RSI, at(RSP, registers));
  assembler.encode(LEA | WIDE, RDX, at(RSP, bytes + WORD_BYTES));
  assembler.call(collector);
  transferAll(assembler, MOV | WIDE, VMOVUPS, registers);
  assembler.apply(withImmediate(ADD | WIDE), RSP, bytes);
  assembler.setDepth(1);
}

function transferAll(assembler: Assembler, general: Form, vector: Form, generalStart: i32): void {
  for (let register = 0; register < GENERAL_REGISTERS; register++) {
    assembler.encode(vector, register, at(RSP, register * VECTOR_BYTES));
    if (register !== RSP) assembler.encode(general, register, at(RSP, generalStart + register * WORD_BYTES));
  }
}
