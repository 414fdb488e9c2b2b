// Spoils a right allocation in one place.

import { MachineBlock, MachineCode } from "../../../assembly/backend/machine/code";
import { DEFINES, MOVED, Operand } from "../../../assembly/backend/machine/instruction";
import { isRegister, kindOf, LocationKind } from "../../../assembly/backend/machine/location";

export const enum Fault {
  None,
  WrongOperand,
  DroppedMove,
  WrongPhiMove,
  UnsavedRegister,
  /** This one is planted by telling the allocator that a caller-saved register is callee-saved. */
  CallerSavedAcrossCall,
}

export class Planter {
  constructor(
    private readonly code: MachineCode,
    /** How many suitable places to pass over. */
    private site: i32,
  ) {}

  /** Returns whether there was such a place. */
  plant(fault: Fault): bool {
    if (fault === Fault.DroppedMove) return this.dropMove();
    if (fault === Fault.UnsavedRegister) return this.forgetSave();
    for (let i = 0; i < this.code.blocks.length; i++) {
      if (fault === Fault.WrongOperand && this.misplaceOperand(this.code.blocks[i])) return true;
      if (fault === Fault.WrongPhiMove && this.misdirectPhiMove(this.code.blocks[i])) return true;
    }
    return false;
  }

  private isChosen(): bool {
    return this.site-- === 0;
  }

  /** An input is read from the register of the next. */
  private misplaceOperand(block: MachineBlock): bool {
    for (let instruction = block.instructions; instruction !== null; instruction = instruction!.next) {
      for (let operand = instruction.operands; operand !== null; operand = operand!.next) {
        const other: Operand | null = operand.next;
        if (!other || operand.is(DEFINES | MOVED) || other.value === operand.value) continue;
        if (!isRegister(other.location) || !this.isChosen()) continue;
        operand.location = other.location;
        return true;
      }
    }
    return false;
  }

  /** One that loads from a slot or stores to one. */
  private dropMove(): bool {
    const moves = this.code.moves;
    for (let position = 0; position < moves.length; position++) {
      const move = moves[position];
      if (!move || (kindOf(move.source) !== LocationKind.Slot && kindOf(move.target) !== LocationKind.Slot)) continue;
      if (!this.isChosen()) continue;
      moves[position] = move.next;
      return true;
    }
    return false;
  }

  /** A phi's value goes to the place of another phi. */
  private misdirectPhiMove(block: MachineBlock): bool {
    for (let move = block.phiInputs ? block.exitMoves : null; move !== null; move = move!.next) {
      for (let phi = this.code.successor(block, 0).phis; phi !== null; phi = phi!.next) {
        const other: Operand | null = phi.next;
        if (!other || phi.location !== move.target || !isRegister(move.source) || !this.isChosen()) continue;
        move.target = other.location;
        return true;
      }
    }
    return false;
  }

  private forgetSave(): bool {
    for (let rest = this.code.savedGeneral; rest !== 0; rest &= rest - 1) {
      if (!this.isChosen()) continue;
      this.code.savedGeneral ^= 1 << ctz(rest);
      return true;
    }
    return false;
  }
}
