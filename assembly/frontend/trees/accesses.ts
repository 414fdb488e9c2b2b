// Builds the nodes that read and write locals, memory and contexts.

import { addressOfExternal, markRecord } from "../../ir/builder/externals";
import { choose } from "../../ir/builder/fold";
import { packRecord, RECORD_FIELD_BYTES } from "../../ir/graph/record";
import { Access, ALIAS_CLASS_COUNT, AliasClass, Type } from "../../ir/graph/type";
import { Trap } from "../../model/abi/trap";
import { HOLDS_REFERENCES, IMMUTABLE, IMMUTABLE_CLASS, Kind } from "../../model/trees/format";
import { Activation } from "./activation";
import { CLOSURE_CONTEXT_OFFSET } from "./contexts";
import { TreeNode } from "./tree";

/** Replaces the values of the node's children, which are on the stack, with its own. */
export function buildAccess(activation: Activation, node: TreeNode): void {
  const environment = activation.environment;
  const stack = environment.stack;
  const linkage = activation.build.linkage;
  const contexts = activation.contexts;
  switch (node.kind) {
    case Kind.Constant:
      stack.push(environment.constant(node.type, ((node.b as i64) << 32) | (node.a as i64)));
      break;
    case Kind.Get:
      stack.push(environment.locals.get(node.a));
      break;
    case Kind.Set:
      environment.locals.set(node.a, stack.pop());
      break;
    case Kind.Memory:
      stack.push(linkage.memory(environment));
      break;
    case Kind.Load:
      stack.push(environment.load(node.type, node.flags as Access, stack.pop(), node.a, aliasClassOf(node.b)));
      break;
    case Kind.Store: {
      const value = stack.pop();
      environment.store(withoutSign(node.flags as Access), stack.pop(), node.a, value, aliasClassOf(node.b));
      break;
    }
    case Kind.Select: {
      const ifFalse = stack.pop();
      const ifTrue = stack.pop();
      stack.push(choose(environment, stack.pop(), ifTrue, ifFalse));
      break;
    }
    case Kind.Address:
      stack.push(addressOfExternal(environment, stack.pop()));
      break;
    case Kind.StackSlot: {
      const area = node.flags === HOLDS_REFERENCES ? 0 : activation.build.firstSlotOffset;
      stack.push(environment.frameAddress(area + node.a));
      break;
    }
    case Kind.Record:
      buildRecord(activation, node);
      break;
    case Kind.Function:
      stack.push(linkage.reference(environment, linkage.unit.functions[node.a]));
      break;
    case Kind.Context:
      stack.push(contexts.at(node.a));
      break;
    case Kind.GetSlot:
      stack.push(contexts.get(node.type, node.a, node.b, node.flags === IMMUTABLE));
      break;
    case Kind.SetSlot:
      contexts.set(node.a, node.b, stack.pop());
      break;
    default: {
      assert(node.kind === Kind.Closure);
      const reference = linkage.reference(environment, linkage.unit.functions[node.a]);
      environment.store(Access.Whole, stack.last, 0, reference, AliasClass.Immutable);
      environment.store(Access.Whole, stack.last, CLOSURE_CONTEXT_OFFSET, contexts.innermost, AliasClass.Immutable);
    }
  }
}

/** The allocator is called like any function, but that it cannot throw. */
function buildRecord(activation: Activation, node: TreeNode): void {
  const environment = activation.environment;
  const stack = environment.stack;
  const linkage = activation.build.linkage;
  const count = node.childCount;
  stack.push(environment.constant(linkage.unit.contextType, 0));
  stack.push(environment.constant(Type.I64, count * RECORD_FIELD_BYTES));
  linkage.call(environment, linkage.unit.functions[node.a], false);
  const address = stack.pop();
  environment.trapIf(stack.pop(), Trap.OutOfResources);
  const record = markRecord(environment, address, packRecord(node.a, node.b, count));
  for (let i = count - 1; i >= 0; i--)
    environment.store(Access.Whole, record, node.b + i * RECORD_FIELD_BYTES, stack.pop());
  stack.push(record);
  activation.build.hasUnwatchedCall = true;
}

/** A tree may have more classes than the graph. Taking two for one only loses an optimization. */
function aliasClassOf(code: u32): AliasClass {
  if (code === 0) return AliasClass.Unknown;
  if (code === (IMMUTABLE_CLASS as u32)) return AliasClass.Immutable;
  return (AliasClass.FirstFree + ((code - 1) % ((ALIAS_CLASS_COUNT - AliasClass.FirstFree) as u32))) as AliasClass;
}

/** Each signed access follows the unsigned one of its size. */
function withoutSign(access: Access): Access {
  return access === Access.Whole || (access & 1) === 1 ? access : ((access - 1) as Access);
}
