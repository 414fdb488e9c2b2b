// An entry of the control stack.

import { BlockBuilder, IfBuilder, LoopBuilder } from "../../../ir/builder/control";
import { Label } from "../../../ir/builder/label";
import { FunctionType, ValueType } from "../module/module";
import { Opcode } from "../scan/opcodes";
import { Try } from "./exceptions";

@unmanaged
export class Construct {
  /** `Block`, `Loop`, `If` or a kind of try; `Else` or a catch once that has begun. The function itself is a block. */
  kind: Opcode;
  type: FunctionType;
  /** Where a branch to it goes, and with what. */
  label: Label;
  labelTypes: StaticArray<ValueType>;
  block: BlockBuilder;
  loop: LoopBuilder;
  /** The address of a loop's first instruction. */
  start: usize;
  conditional: IfBuilder;
  attempt: Try;
  /** Where an exception from right inside it goes, and where one goes that leaves it. */
  handler: Label | null;
  onward: Label | null;
  /** The state of the operand stack in the enclosing construct. */
  outerFloor: i32;
  outerIsPolymorphic: bool;
  outerSetLocalCount: i32;
}
