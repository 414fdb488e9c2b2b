// Selects sums and differences of 128 bits.

import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { matchCarryChain } from "../machine/carries";
import { ADC, ADDS, Field, SBC, SUBS, WIDE } from "./forms";
import { OperandSelector } from "./operands";
import { ZERO } from "./registers";
import { Shape } from "./shapes";

/** Returns false if the `Add` or `Subtract` is no upper half. */
export function selectCarryChain(selector: OperandSelector, node: Node): bool {
  const chain = matchCarryChain(selector, node);
  const adds = node.op === Op.Add;
  // Here a comparison leaves the opposite of a carry, which is of no use to `adc`.
  if (!chain || (adds && !chain.low)) return false;
  const high = selector.compute((adds ? ADC : SBC) | WIDE, node);
  const highRight = chain.highRight;
  selector.putOrZero(high, Field.Left, chain.highLeft);
  if (highRight) selector.putOrZero(high, Field.Right, highRight);
  else high.form |= ZERO << Field.Right;

  const form = (adds ? ADDS : SUBS) | WIDE;
  const lowNode = chain.low;
  const low = lowNode ? selector.compute(form, lowNode) : selector.emit(Shape.Plain, form | (ZERO << Field.Result));
  selector.putOrZero(low, Field.Left, chain.lowLeft);
  selector.putOrZero(low, Field.Right, chain.lowRight);
  return true;
}
