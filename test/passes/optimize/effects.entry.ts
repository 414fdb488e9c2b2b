// Load elimination around an operator whose row in the table says nothing of its effects.

import { define, MAKES_EFFECT, Op, PINNED, USES_EFFECT } from "../../../assembly/ir/graph/operator";
import { GraphParser } from "../../../assembly/ir/graph/text/parse";
import { eliminateLoads } from "../../../assembly/optimize/load-elimination";
import { resetArena } from "../../../assembly/support/arena";

export function forgetEffectsOfDivision(): void {
  define(Op.DivideUnsigned, "divide_u", "II:I", PINNED | USES_EFFECT | MAKES_EFFECT);
}

export function losesALoad(text: string): bool {
  resetArena();
  return eliminateLoads(new GraphParser().parse(text)!);
}
