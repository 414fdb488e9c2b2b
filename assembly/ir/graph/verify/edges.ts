// Checks that each node has the edges that its operator calls for, that they lead to the right kinds of node in this
// graph, and that ids are topological.

import { FailureKind, fail, hasFailed } from "../../../support/failure";
import { Graph } from "../graph";
import { Node } from "../node";
import { BLOCK_END, BLOCK_HEAD, FLOATING, JOINS, MAKES_EFFECT, Op, operatorOf, PINNED, USES_EFFECT } from "../operator";
import { describe, reject } from "./fault";
import { allowsInputCount, inputLetter, Letter } from "./typing";

export function verifyEdges(graph: Graph): void {
  const nodes = graph.nodes;
  if (nodes.length < 2) fail(FailureKind.Internal, "bad graph: it lacks a start or an end");
  for (let id = 0; id < nodes.length && !hasFailed(); id++) {
    const node = nodes[id];
    if (node.id !== id) reject(node, `stands at position ${id}`);
    if ((node.op === Op.Start) !== (id === 0)) reject(node, "is misplaced: the one start comes first");
    if ((node.op === Op.End) !== (id === nodes.length - 1)) reject(node, "is misplaced: the one end comes last");
    if (node.op === Op.Identity) reject(node, "has been replaced but is still in the graph");
    verifyControlEdge(graph, node);
    verifyEffectEdge(graph, node);
    if (!hasFailed()) verifyInputs(graph, node);
  }
}

function verifyControlEdge(graph: Graph, node: Node): void {
  const control = node.control;
  if (!control) {
    if (node.is(PINNED | FLOATING)) reject(node, "has no block");
  } else if (!node.is(PINNED | FLOATING)) {
    reject(node, "takes no control edge");
  } else if (verifyTarget(graph, node, control, false)) {
    if (!control.is(BLOCK_HEAD)) reject(node, `is in ${describe(control)}, which starts no block`);
    else if (!mayHold(control, node)) reject(node, `cannot be in ${describe(control)}`);
    else if (node.is(JOINS) && node.inputCount !== control.inputCount) {
      reject(node, `has ${node.inputCount} inputs for the ${control.inputCount} of ${describe(control)}`);
    }
  }
}

function mayHold(head: Node, node: Node): bool {
  if (node.op === Op.ExitValue || node.op === Op.ExitEffect) return head.op === Op.LoopExit;
  if (node.is(JOINS)) return head.op === Op.Merge || head.op === Op.Loop;
  if (node.op === Op.Parameter) return head.op === Op.Start;
  return node.op !== Op.KeepAlive || head.op === Op.Loop;
}

function verifyEffectEdge(graph: Graph, node: Node): void {
  const effect = node.effect;
  if (!effect) {
    if (node.is(USES_EFFECT)) reject(node, "has no effect edge");
  } else if (!node.is(USES_EFFECT)) {
    reject(node, "takes no effect edge");
  } else if (verifyTarget(graph, node, effect, false) && !effect.is(MAKES_EFFECT)) {
    reject(node, `comes after ${describe(effect)}, which is no effect`);
  }
}

function verifyInputs(graph: Graph, node: Node): void {
  const typing = operatorOf(node.op).typing;
  const count = node.inputCount;
  if (!allowsInputCount(typing, count)) reject(node, `cannot have ${count} inputs`);
  const closesLoop = node.op === Op.Loop || (node.is(JOINS) && node.control!.op === Op.Loop);
  for (let i = 0; i < count && !hasFailed(); i++) {
    const input = node.input(i);
    if (changetype<usize>(input) === 0) reject(node, `lacks input ${i}`);
    else if (verifyTarget(graph, node, input, closesLoop && i > 0)) {
      const letter = inputLetter(typing, i, count);
      if (letter === Letter.Control && !mayFollow(node, input)) reject(node, `cannot follow ${describe(input)}`);
      if (node.op === Op.Loop && i > 0 && input.id < node.id) reject(node, "comes after its own back edge");
      if (letter === Letter.Effect && !input.is(MAKES_EFFECT)) reject(node, `takes ${describe(input)} for an effect`);
    }
  }
}

function mayFollow(node: Node, input: Node): bool {
  switch (node.op) {
    case Op.End:
      return input.is(BLOCK_END) ? input.is(USES_EFFECT) : input.op === Op.KeepAlive;
    case Op.IfTrue:
    case Op.IfFalse:
      return input.op === Op.Branch;
    case Op.Case:
      return input.op === Op.Switch;
    default:
      return input.is(BLOCK_HEAD);
  }
}

function verifyTarget(graph: Graph, node: Node, target: Node, isBackEdge: bool): bool {
  if ((target.id as u32) >= (graph.nodes.length as u32) || graph.nodes[target.id] !== target) {
    reject(node, `has an edge to a ${operatorOf(target.op).name} that is not in the graph`);
  } else if (target.id >= node.id && !isBackEdge) {
    reject(node, `has an edge to ${describe(target)}, which does not come before it`);
  }
  return !hasFailed();
}
