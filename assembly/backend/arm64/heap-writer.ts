// arm64's allocation, its write barrier, and the stub through which both its code and the runtime reach the collector.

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
import { AccessWriter } from "./accesses";
import { Assembler } from "./assembler";
import {
  ADD,
  ANDS,
  B_CONDITION,
  ConditionCode,
  EOR,
  Form,
  LOAD,
  LSLV,
  ORR,
  Shift,
  STP_Q,
  STR_W,
  STR_X,
  STRB,
  SUBS,
  shifted,
  WIDE,
} from "./forms";
import { Frame } from "./frame";
import { withLogicalImmediate } from "./immediates";
import { ADDRESS_SCRATCH, SCRATCH, SP, ZERO } from "./registers";
import { moveStack } from "./stub-parts";

/** The link register is saved apart, and the last number is no register. */
const SAVED_GENERAL: i32 = 30;
const VECTOR_REGISTERS: i32 = 32;
/** The platform's own register, which must keep whatever the system has put there meanwhile. */
const PLATFORM: Register = 18;
/** Slots that a word of the remembered set stands for. */
const SLOTS_PER_WORD_SHIFT: i32 = 5;

export class Arm64HeapWriter extends HeapWriter {
  constructor(
    private readonly assembler: Assembler,
    private readonly accesses: AccessWriter,
  ) {
    super();
  }

  allocate(instruction: Instruction, isFull: CodeLabel): void {
    const assembler = this.assembler;
    const object = registerOf(instruction.first.location);
    const base = instruction.base;
    this.accesses.forgetSum();
    if (base) assembler.addImmediate(ADD | WIDE, ADDRESS_SCRATCH, registerOf(base.location), CONTROL_START);
    else assembler.moveImmediate(ADDRESS_SCRATCH, CONTROL_START);
    this.accessControl(STR_W | LOAD, object, offsetof<HeapControl>("top"));
    this.accessControl(STR_W | LOAD, SCRATCH, offsetof<HeapControl>("limit"));
    assembler.addImmediate(ADD, object, object, -instruction.immediate);
    assembler.encode(SUBS, ZERO, object, SCRATCH);
    assembler.reach(B_CONDITION | ConditionCode.Below, isFull);
    this.accessControl(STR_W, object, offsetof<HeapControl>("top"));
  }

  /** A far jump to here may have changed the scratch registers. */
  collect(instruction: Instruction): void {
    const assembler = this.assembler;
    const base = instruction.base;
    const object = registerOf(instruction.first.location);
    assembler.move(ADDRESS_SCRATCH, base ? registerOf(base.location) : ZERO);
    assembler.moveImmediate(object, instruction.immediate);
    assembler.access(STR_W, object, ADDRESS_SCRATCH, CONTROL_START + offsetof<HeapControl>("wantedBytes"), SCRATCH);
    assembler.call(symbolFor(SymbolKind.Stub, Stub.Collect));
  }

  jumpIfYoung(barrier: Instruction, target: CodeLabel): void {
    const assembler = this.assembler;
    this.accesses.forgetSum();
    assembler.encode(withLogicalImmediate(EOR, NURSERY_START), SCRATCH, registerOf(barrier.second.location));
    assembler.encode(withLogicalImmediate(ANDS, YOUNG_MASK), ZERO, SCRATCH);
    assembler.reach(B_CONDITION | ConditionCode.Equal, target);
  }

  /** The page comes first: a guest that is abandoned in between must leave no bit that the collector would not clear. */
  remember(barrier: Instruction, onward: CodeLabel): void {
    const assembler = this.assembler;
    const slot = registerOf(barrier.first.location);
    const object = registerOf(barrier.third.location);
    const index = barrier.index;
    assembler.encode(withLogicalImmediate(ANDS, -(OLD_START as i32)), ZERO, object);
    assembler.reach(B_CONDITION | ConditionCode.Equal, onward);
    assembler.addImmediate(ADD, slot, object, barrier.displacement);
    if (index) assembler.encode(shifted(ADD, Shift.Left, barrier.indexShift), slot, slot, registerOf(index.location));

    this.locate(barrier, DIRTY_START, slot, DIRTY_PAGE_SHIFT, 0);
    assembler.moveImmediate(SCRATCH, 1);
    assembler.access(STRB, SCRATCH, ADDRESS_SCRATCH, 0, SCRATCH);

    this.locate(barrier, REMEMBERED_START, slot, SLOT_SHIFT + SLOTS_PER_WORD_SHIFT, 2);
    assembler.encode(shifted(ORR, Shift.RightUnsigned, SLOT_SHIFT), slot, ZERO, slot);
    assembler.moveImmediate(SCRATCH, 1);
    assembler.encode(LSLV, slot, SCRATCH, slot);
    assembler.access(STR_W | LOAD, SCRATCH, ADDRESS_SCRATCH, 0, SCRATCH);
    assembler.encode(ORR, SCRATCH, SCRATCH, slot);
    assembler.access(STR_W, SCRATCH, ADDRESS_SCRATCH, 0, SCRATCH);
  }

  /** Puts the address of a slot's entry in a table in `ADDRESS_SCRATCH`. */
  private locate(barrier: Instruction, table: u32, slot: Register, slotShift: i32, entryShift: i32): void {
    const assembler = this.assembler;
    const base = barrier.base;
    assembler.encode(shifted(ORR, Shift.RightUnsigned, slotShift), SCRATCH, ZERO, slot);
    assembler.encode(
      shifted(ADD | WIDE, Shift.Left, entryShift),
      ADDRESS_SCRATCH,
      base ? registerOf(base.location) : ZERO,
      SCRATCH,
    );
    assembler.addImmediate(ADD | WIDE, ADDRESS_SCRATCH, ADDRESS_SCRATCH, table);
  }

  private accessControl(form: Form, register: Register, field: usize): void {
    this.assembler.access(form, register, ADDRESS_SCRATCH, field as i64, SCRATCH);
  }
}

/** `Stub.Collect`, with the base in `base`. The collector keeps the callee-saved registers, but may update them here. */
export function collect(assembler: Assembler, base: Register, collector: SymbolId): void {
  const frame = new Frame(assembler);
  frame.planSaves(0, 0, SAVED_GENERAL + 2 * VECTOR_REGISTERS);
  frame.build();
  transferAll(assembler, 0);
  assembler.move(0, base);
  moveStack(assembler, 1, SP);
  assembler.addImmediate(ADD | WIDE, 2, SP, frame.depth(true) * WORD_BYTES);
  assembler.call(collector);
  transferAll(assembler, LOAD);
  frame.drop();
}

/** `direction` is 0 or `LOAD`. */
function transferAll(assembler: Assembler, direction: Form): void {
  for (let register = 0; register < SAVED_GENERAL; register++) {
    if (register !== PLATFORM) assembler.access(STR_X | direction, register, SP, register * WORD_BYTES, SCRATCH);
  }
  for (let register = 0; register < VECTOR_REGISTERS; register += 2) {
    assembler.accessPair(
      STP_Q | direction,
      register,
      register + 1,
      SP,
      SAVED_GENERAL * WORD_BYTES + register * VECTOR_BYTES,
    );
  }
}
