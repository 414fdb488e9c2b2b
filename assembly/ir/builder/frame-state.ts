// Builds frame states, and the guards and checked arithmetic that leave through them.

import { Cause } from "../../model/abi/deoptimization";
import { SymbolId } from "../../model/abi/symbol";
import { Trap } from "../../model/abi/trap";
import { Vector } from "../../support/vector";
import { packCheck, packFrame, packValues, STATE_FAN_OUT } from "../graph/frame-state";
import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Type } from "../graph/type";
import { Environment } from "./environment";
import { foldCondition } from "./fold";

/** The end of every chain of frames. A failure calls `symbol`, which has the function's own results. */
export function deoptimizer(environment: Environment, symbol: SymbolId, instance: Node): Node {
  return environment.floating(Op.Deoptimizer, Type.None, 0, symbol, instance, null, null);
}

/** One node for a list in which null is a blank. The list is used up. */
export function stateValues(environment: Environment, values: Vector<Node | null>): Node {
  let span = 1;
  do {
    let count = 0;
    for (let first = 0; first < values.length; first += STATE_FAN_OUT) {
      values[count++] = gather(environment, values, first, span);
    }
    values.length = count;
    span *= STATE_FAN_OUT;
  } while (values.length > 1);
  const root = values.length > 0 ? values.pop() : null;
  return root ? root : environment.floating(Op.StateValues, Type.None, 0, 0, null, null, null);
}

/** Null if all are blank. Each item stands for `span` values. */
function gather(environment: Environment, items: Vector<Node | null>, first: i32, span: i32): Node | null {
  let a: Node | null = null;
  let b: Node | null = null;
  let c: Node | null = null;
  let present = 0;
  for (let i = min(STATE_FAN_OUT, items.length - first) - 1; i >= 0; i--) {
    const item = items[first + i];
    if (!item) continue;
    c = b;
    b = a;
    a = item.resolved;
    present |= 1 << i;
  }
  if (!a || (!b && span > 1)) return a;
  return environment.floating(Op.StateValues, Type.None, 0, packValues(first * span, present), a, b, c);
}

export function frameState(
  environment: Environment,
  functionIndex: i32,
  point: u32,
  locals: Node,
  stack: Node,
  outer: Node,
): Node {
  return environment.floating(Op.FrameState, Type.None, 0, packFrame(functionIndex, point), locals, stack, outer);
}

export function deoptimizeIf(environment: Environment, value: Node, state: Node, cause: Cause, reason: u32): void {
  const condition = foldCondition(value);
  if (condition.equals(0)) return;
  environment.effectful(Op.Guard, Type.None, 0, packCheck(cause, reason), condition, state, null);
  if (condition.isConstant) environment.trap(Trap.Unreachable);
}

/** `op` is one of the three checked operators. Without a state, an overflow traps. */
export function checked(
  environment: Environment,
  op: Op,
  first: Node,
  second: Node,
  state: Node | null,
  reason: u32,
): Node {
  const swaps = first.isConstant && op !== Op.CheckedSubtract;
  const left = swaps ? second : first;
  const right = swaps ? first : second;
  if (right.equals(i64(op === Op.CheckedMultiply))) return left;
  if (left.isConstant && right.isConstant && left.type === Type.I32) {
    const a = left.immediate;
    const b = right.immediate;
    const exact = op === Op.CheckedAdd ? a + b : op === Op.CheckedSubtract ? a - b : a * b;
    if (exact === (exact as i32 as i64)) return environment.constant(Type.I32, exact);
  }
  return environment.effectful(op, left.type, 0, packCheck(Cause.Guard, reason), left, right, state);
}
