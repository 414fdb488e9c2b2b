// What dumps call a target's registers and opcodes.

import { Opcode } from "./instruction";
import { Register, RegisterClass } from "./location";

export abstract class Names {
  protected readonly opcodes: Map<i32, string> = new Map<i32, string>();

  constructor() {
    this.opcodes.set(Opcode.Entry, "entry");
    this.opcodes.set(Opcode.LoadConstant, "load_constant");
    this.opcodes.set(Opcode.Copy, "copy");
    this.opcodes.set(Opcode.Call, "call");
    this.opcodes.set(Opcode.CallIndirect, "call_indirect");
    this.opcodes.set(Opcode.TailCall, "tail_call");
    this.opcodes.set(Opcode.TailCallIndirect, "tail_call_indirect");
    this.opcodes.set(Opcode.Fork, "fork");
    this.opcodes.set(Opcode.Return, "return");
    this.opcodes.set(Opcode.Trap, "trap");
    this.opcodes.set(Opcode.TrapIf, "trap_if");
    this.opcodes.set(Opcode.Guard, "guard");
    this.opcodes.set(Opcode.Branch, "branch");
    this.opcodes.set(Opcode.Switch, "switch");
  }

  abstract register(registerClass: RegisterClass, register: Register): string;

  opcode(opcode: i32): string {
    return this.opcodes.has(opcode) ? this.opcodes.get(opcode) : `opcode${opcode}`;
  }
}
