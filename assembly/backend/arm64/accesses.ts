// Writes loads and stores. No instruction adds both an index and an offset to a base, so the first sum goes through a
// scratch register, where the next access of the block often finds it: fields of one record share their index.

import { Instruction, VirtualRegister } from "../machine/instruction";
import { Register, registerOf } from "../machine/location";
import { Assembler } from "./assembler";
import { ADD, Extension, extended, Shift, shifted, sizeLogarithm, WIDE } from "./forms";
import { ADDRESS_SCRATCH, SCRATCH } from "./registers";

const NO_VALUE: VirtualRegister = -1;

export class AccessWriter {
  // The sum in `ADDRESS_SCRATCH`. Virtual registers never change, so it outlasts any moves of its terms.
  private index: VirtualRegister = NO_VALUE;
  /** A virtual register, or the complement of a reserved register's number. */
  private base: i32 = 0;
  private addition: u32 = 0;
  private block: i32 = 0;

  constructor(private readonly assembler: Assembler) {}

  /** For whatever else may change `ADDRESS_SCRATCH`. */
  @inline
  forgetSum(): void {
    this.index = NO_VALUE;
  }

  write(instruction: Instruction, register: Register, block: i32): void {
    const assembler = this.assembler;
    const form = instruction.form;
    const baseOperand = instruction.base;
    const base = baseOperand ? registerOf(baseOperand.location) : (instruction.reservedBase as Register);
    const index = instruction.index;
    const offset = instruction.immediate;
    if (!index) {
      assembler.access(form, register, base, offset, SCRATCH);
      return;
    }
    const extension = instruction.addressing as Extension;
    const count = instruction.indexShift as i32;
    if (offset === 0 && (count === 0 || count === sizeLogarithm(form))) {
      assembler.accessIndexed(form, register, base, registerOf(index.location), extension, count !== 0);
      return;
    }
    const addition =
      extension === Extension.None ? shifted(ADD | WIDE, Shift.Left, count) : extended(ADD | WIDE, extension, count);
    const baseValue = baseOperand ? baseOperand.value : ~base;
    if (index.value !== this.index || baseValue !== this.base || addition !== this.addition || block !== this.block) {
      assembler.encode(addition, ADDRESS_SCRATCH, base, registerOf(index.location));
      this.index = index.value;
      this.base = baseValue;
      this.addition = addition;
      this.block = block;
    }
    assembler.access(form, register, ADDRESS_SCRATCH, offset, SCRATCH);
  }
}
