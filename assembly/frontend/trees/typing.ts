// Checks a node, once its children are known, against its kind's typing and against what its fields name.

import { TYPE_WORDS } from "../../ir/graph/text/words";
import { Access, accessBytes, bitWidth, isFloat, isInteger, Type } from "../../ir/graph/type";
import { allowsInputCount, inputLetter, Letter, resultLetter } from "../../ir/graph/verify/typing";
import { FailureKind, hasFailed } from "../../support/failure";
import { Kind, rowOf } from "./format";
import { MAX_CONTEXT_DEPTH, MAX_PARAMETERS, MAX_SLOT } from "./limits";
import { Tree, TreeNode } from "./tree";
import { Unit } from "./unit";

/** The letters of format.ts that the graph's typings lack. */
const enum TreeLetter {
  /** `<` */
  FirstType = 0x3c,
  /** `=` */
  OwnType = 0x3d,
  /** `c` */
  Case = 0x63,
  /** `s` */
  Statement = 0x73,
  /** `v` */
  Value = 0x76,
}

export function checkNode(tree: Tree, unit: Unit, node: TreeNode): void {
  checkTyping(tree, node);
  if (hasFailed()) return;
  switch (node.kind) {
    case Kind.Constant:
      if (bitWidth(node.type) === 32 && node.b !== 0) tree.reject(node, "has bits beyond its type's");
      break;
    case Kind.Get:
      checkLocal(tree, node, node.type);
      break;
    case Kind.Set:
      checkLocal(tree, node, node.first!.type);
      break;
    case Kind.TryCatch:
      checkLocal(tree, node, Type.I64);
      break;
    case Kind.Load:
    case Kind.Store:
      checkAccess(tree, node);
      break;
    case Kind.Function:
    case Kind.Closure:
    case Kind.Call:
      if (node.a >= (unit.functions.length as u32)) tree.reject(node, `names the unknown function ${node.a}`);
      else if (node.kind === Kind.Call) checkCall(tree, unit, node);
      break;
    case Kind.CallIndirect:
    case Kind.CallClosure:
      checkLimit(tree, node, node.childCount - 1 - i32(node.kind === Kind.CallIndirect), MAX_PARAMETERS, "arguments");
      break;
    case Kind.Context:
    case Kind.GetSlot:
    case Kind.SetSlot:
      checkLimit(tree, node, node.a, MAX_CONTEXT_DEPTH, "as its depth");
      checkLimit(tree, node, node.b, MAX_SLOT, "as its slot");
      break;
    case Kind.Return: {
      const result = tree.body.owner.result;
      if (node.childCount > 1 || (node.first ? node.first!.type : Type.None) !== result) {
        tree.reject(node, `must give ${describe(result)}, as its function does`);
      }
      break;
    }
    case Kind.Reinterpret:
      if (bitWidth(node.first!.type) !== bitWidth(node.type)) tree.reject(node, "changes the width of its child");
      break;
  }
}

function checkTyping(tree: Tree, node: TreeNode): void {
  const typing = rowOf(node.kind)!.typing;
  const isEmptyBlock = node.kind === Kind.Block && node.childCount === 0 && node.type === Type.None;
  if (!isEmptyBlock && !allowsInputCount(typing, node.childCount)) {
    tree.reject(node, `cannot have ${node.childCount} children`);
  } else if (!fits(resultLetter(typing), node.type, node)) {
    tree.reject(node, `cannot give ${describe(node.type)}`);
  }
  for (let child = node.first; child !== null && !hasFailed(); child = child!.next) {
    const letter = inputLetter(typing, child.position, node.childCount) as i32;
    const isStatement = letter === TreeLetter.Statement || (letter === TreeLetter.OwnType && node.type === Type.None);
    child.isDropped = isStatement && child.type !== Type.None;
    if ((letter === TreeLetter.Case) !== (child.kind === Kind.Case)) {
      tree.reject(child, child.kind === Kind.Case ? "is not among a switch's cases" : "stands where a case must");
    } else if (!isStatement && !fits(letter, child.type, node)) {
      tree.reject(node, `cannot take ${describe(child.type)} from its child ${child.position}, node ${child.index}`);
    }
  }
}

function fits(letter: i32, type: Type, node: TreeNode): bool {
  switch (letter) {
    case Letter.NoValue:
      return type === Type.None;
    case Letter.I32:
      return type === Type.I32;
    case Letter.I64:
      return type === Type.I64;
    case Letter.SomeInteger:
      return isInteger(type);
    case Letter.SomeFloat:
      return isFloat(type);
    case TreeLetter.Value:
      return type !== Type.None;
    case TreeLetter.OwnType:
      return type === node.type;
    case TreeLetter.FirstType:
      return type === node.first!.type;
    default:
      return true;
  }
}

function checkLocal(tree: Tree, node: TreeNode, type: Type): void {
  const types = tree.body.localTypes;
  if (node.a >= (types.length as u32)) tree.reject(node, `names the unknown local ${node.a}`);
  else if (types[node.a] !== type) {
    tree.reject(node, `takes local ${node.a} for ${describe(type)}, but it is ${describe(types[node.a])}`);
  }
}

function checkAccess(tree: Tree, node: TreeNode): void {
  const access = node.flags as Access;
  const type = node.kind === Kind.Load ? node.type : node.last!.type;
  checkLimit(tree, node, node.a, i32.MAX_VALUE, "as its offset");
  if (access !== Access.Whole && !(isInteger(type) && accessBytes(access, type) * 8 < bitWidth(type))) {
    tree.reject(node, `cannot narrow ${describe(type)} to ${accessBytes(access, type)} bytes`);
  }
}

function checkCall(tree: Tree, unit: Unit, node: TreeNode): void {
  const callee = unit.functions[node.a];
  const parameters = callee.parameters;
  if (node.type !== callee.result) {
    tree.reject(node, `gives ${describe(node.type)}, but "${callee.name}" gives ${describe(callee.result)}`);
  } else if (node.childCount - 1 !== parameters.length) {
    tree.reject(node, `passes ${node.childCount - 1} arguments, but "${callee.name}" takes ${parameters.length}`);
  }
  for (let child = node.first!.next; child !== null && !hasFailed(); child = child!.next) {
    const expected = parameters[child.position - 1];
    if (child.type === expected) continue;
    tree.reject(node, `passes ${describe(child.type)}, node ${child.index}, for ${describe(expected)}`);
  }
}

function checkLimit(tree: Tree, node: TreeNode, count: u32, limit: u32, what: string): void {
  if (count > limit) tree.reject(node, `has ${count} ${what}; the limit is ${limit}`, FailureKind.Limit);
}

function describe(type: Type): string {
  return type === Type.None ? "no value" : `an ${TYPE_WORDS[type]}`;
}
