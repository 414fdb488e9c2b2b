// What dumps call arm64's registers, and those of its opcodes that define no value.

import { Register, RegisterClass } from "../machine/location";
import { Names } from "../machine/names";
import { Shape } from "./shapes";

export class Arm64Names extends Names {
  constructor() {
    super();
    this.opcodes.set(Shape.Plain, "plain");
    this.opcodes.set(Shape.Access, "store");
    this.opcodes.set(Shape.StoreZero, "store_zero");
  }

  register(registerClass: RegisterClass, register: Register): string {
    return `${registerClass === RegisterClass.Vector ? "v" : "x"}${register}`;
  }
}
