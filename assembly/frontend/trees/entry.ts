// Enters a tree at one of its loops. The buffer has a word for the innermost context, one for each local, and one for
// each slot of the stack. Those of dead locals are not read.

import { EntryPlace } from "../../ir/builder/osr";
import { Type } from "../../ir/graph/type";
import { Kind } from "../../model/trees/format";
import { Vector } from "../../support/vector";
import { Activation } from "./activation";
import { typesHeldByFinalizer } from "./jumps";
import { TreeNode } from "./tree";

const WORD_BYTES: i32 = 8;

export function enterLoop(activation: Activation, loop: TreeNode): void {
  const environment = activation.environment;
  const entry = activation.build.entry!;
  const types = activation.tree.body.localTypes;
  const stackTypes = stackTypesAt(activation, loop);
  entry.enter();
  activation.contexts.recover(entry.take(EntryPlace.Context, 0, activation.build.linkage.unit.contextType, 0));
  for (let i = 0; i < types.length; i++) {
    const isLive = loop.liveBefore!.has(i);
    const offset = (1 + i) * WORD_BYTES;
    environment.locals.set(
      i,
      isLive ? entry.take(EntryPlace.Local, i, types[i], offset) : environment.constant(types[i], 0),
    );
  }
  assert(stackTypes.length === environment.stack.length);
  for (let i = 0; i < stackTypes.length; i++) {
    environment.stack[i] = entry.take(EntryPlace.Stack, i, stackTypes[i], (1 + types.length + i) * WORD_BYTES);
  }
}

/** From the bottom: the operands that wait for a node around this one, and the token and values of each finally. */
function stackTypesAt(activation: Activation, start: TreeNode): Vector<Type> {
  const types = Vector.create<Type>();
  for (let node = start; node.parent; node = node.parent!) {
    const parent = node.parent!;
    if (parent.kind === Kind.TryFinally && node.previous) {
      for (const held = typesHeldByFinalizer(activation); held.length > 0; ) types.push(held.pop());
      types.push(Type.I32);
    } else if (!parent.isControl || (parent.kind === Kind.Scope && node.next)) {
      for (let operand = node.previous; operand !== null; operand = operand!.previous) types.push(operand.type);
    }
  }
  types.reverse();
  return types;
}
