// Makes the instruction for each step of a vector recipe.

import { Policy, Tie } from "../machine/instruction";
import { Step } from "../machine/recipes";
import { VectorSelector } from "../machine/vector-selector";
import { Field } from "./forms";
import { Shape } from "./shapes";
import { IN_PLACE, vectorForm } from "./vector-forms";
import { Arm64Recipes } from "./vector-recipes";

export class Arm64VectorSelector extends VectorSelector {
  constructor() {
    super(new Arm64Recipes());
  }

  protected selectStep(step: Step, immediate: i32): void {
    const operands = step.operands;
    const isInPlace = (step.mnemonic.layout & IN_PLACE) !== 0;
    const instruction = this.emit(isInPlace ? Shape.InPlace : Shape.Plain, vectorForm(step.mnemonic, immediate));
    if (instruction.operands) instruction.operandFields = 1 << Field.Result;
    if (isInPlace) {
      instruction.tie = Tie.First as u8;
      this.use(instruction, operands[0]);
    }
    for (let i = i32(isInPlace), field = Field.Left; i < operands.length; i++, field = Field.Right) {
      instruction.operandFields |= 1 << field;
      this.use(instruction, operands[i], isInPlace ? Policy.UseLate : Policy.Use);
    }
  }
}
