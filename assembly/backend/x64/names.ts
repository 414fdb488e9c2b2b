// What dumps call x64's registers, and those of its opcodes that define no value.

import { Register, RegisterClass } from "../machine/location";
import { Names } from "../machine/names";
import { Shape } from "./shapes";

const FIRST_REGISTERS: string[] = ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"];

export class X64Names extends Names {
  constructor() {
    super();
    this.opcodes.set(Shape.Apply, "store");
    this.opcodes.set(Shape.ApplyImmediate, "store_immediate");
    this.opcodes.set(Shape.Atomic, "atomic");
    this.opcodes.set(Shape.Fence, "fence");
    this.opcodes.set(Shape.Compare, "compare");
    this.opcodes.set(Shape.CompareImmediate, "compare_immediate");
    this.opcodes.set(Shape.CompareFloatsEqual, "compare_floats_equal");
  }

  register(registerClass: RegisterClass, register: Register): string {
    if (registerClass === RegisterClass.Vector) return `xmm${register}`;
    return register < FIRST_REGISTERS.length ? FIRST_REGISTERS[register] : `r${register}`;
  }
}
