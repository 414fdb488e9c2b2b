// Checks that frame states are made of the right parts, and that guards leave through one.

import { presentPlaces, StatePart } from "../frame-state";
import { Node } from "../node";
import { Op } from "../operator";
import { Type } from "../type";
import { describe, reject } from "./fault";

export function verifyStateInputs(node: Node): void {
  if (node.op === Op.StateValues && popcnt(presentPlaces(node)) !== node.inputCount) {
    reject(node, "has other inputs than it says");
  }
  const first = node.isState ? 0 : node.op === Op.Guard ? 1 : 2;
  for (let i = first; i < node.inputCount; i++) {
    if (!fits(node, i, first)) reject(node, `cannot have ${describe(node.input(i))} in its state`);
  }
}

function fits(node: Node, index: i32, first: i32): bool {
  const input = node.input(index);
  if (node.op === Op.StateValues) {
    return input.op === Op.StateValues || (input.type !== Type.None && input.type !== Type.V128);
  }
  if (node.op === Op.UnmadeRecord) return input.op === Op.StateValues;
  if (node.op !== Op.FrameState) return index === first && input.op === Op.FrameState;
  if (index !== StatePart.Outer) return input.op === Op.StateValues;
  return input.op === Op.FrameState || input.op === Op.Deoptimizer;
}
