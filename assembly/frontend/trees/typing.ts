// Checks a node, once its children are known, against its kind's typing and against what its fields name.

import { Access, accessBytes, bitWidth, isFloat, isInteger, isWideWord, Type } from "../../ir/graph/type";
import { allowsInputCount, inputLetter, Letter, resultLetter } from "../../ir/graph/verify/typing";
import { HOLDS_REFERENCES, Kind, VARIADIC } from "../../model/trees/format";
import {
  MAX_CONTEXT_DEPTH,
  MAX_PARAMETERS,
  MAX_RECORD_OFFSET,
  MAX_RESULTS,
  MAX_ROOT_SLOT_BYTES,
  MAX_SLOT,
  MAX_STACK_SLOT_BYTES,
} from "../../model/trees/limits";
import { FailureKind, hasFailed } from "../../support/failure";
import { rowOf, Tree, TreeNode } from "./tree";
import { areEqual, nameOfType, resultList } from "./types";
import { Declaration, NO_REFERENCES, Unit } from "./unit";

/** The letters of format.ts that the graph's typings lack. */
const enum TreeLetter {
  /** `<` */
  FirstType = 0x3c,
  /** `=` */
  OwnType = 0x3d,
  /** `c` */
  Case = 0x63,
  /** `e` */
  Exception = 0x65,
  /** `n` */
  Number = 0x6e,
  /** `p` */
  Pointer = 0x70,
  /** `s` */
  Statement = 0x73,
  /** `v` */
  Value = 0x76,
  /** `x` */
  Context = 0x78,
}

export function checkNode(tree: Tree, unit: Unit, node: TreeNode): void {
  const usesReferences =
    node.type === Type.External || (node.kind === Kind.StackSlot && node.flags === HOLDS_REFERENCES);
  if (usesReferences && !unit.hasReferences) tree.reject(node, `is refused: ${NO_REFERENCES}`, FailureKind.Unsupported);
  checkTyping(tree, unit, node);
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
      checkLocal(tree, node, unit.exceptionType);
      break;
    case Kind.Load:
    case Kind.Store:
      checkAccess(tree, node);
      break;
    case Kind.Function:
    case Kind.Closure:
    case Kind.Call:
    case Kind.Record:
      if (node.a >= (unit.functions.length as u32)) tree.reject(node, `names the unknown function ${node.a}`);
      else if (node.kind === Kind.Call) checkCall(tree, unit.functions[node.a], node);
      else if (node.kind === Kind.Record) checkRecord(tree, unit.functions[node.a], node);
      break;
    case Kind.CallIndirect:
    case Kind.CallClosure:
      checkAnyCall(tree, node);
      break;
    case Kind.CallC:
      checkForeignCall(tree, node);
      break;
    case Kind.Receive:
      if (!node.first!.isCall || node.first!.kind === Kind.CallC)
        tree.reject(node, "must have a call of a tree as its child");
      break;
    case Kind.StackSlot:
      checkStackSlot(tree, node);
      break;
    case Kind.Context:
    case Kind.GetSlot:
    case Kind.SetSlot:
      checkLimit(tree, node, node.a, MAX_CONTEXT_DEPTH, "as its depth");
      checkLimit(tree, node, node.b, MAX_SLOT, "as its slot");
      break;
    case Kind.Return:
      checkReturn(tree, node);
      break;
    case Kind.Reinterpret:
      if (bitWidth(node.first!.type) !== bitWidth(node.type)) tree.reject(node, "changes the width of its child");
      break;
  }
}

/** Before its child, whose results these locals give. */
export function checkReceivers(tree: Tree, node: TreeNode): void {
  checkLimit(tree, node, node.b, MAX_RESULTS, "results");
  if ((node.a as u64) + (node.b as u64) > (tree.body.localTypes.length as u64))
    tree.reject(node, "names unknown locals");
}

function checkTyping(tree: Tree, unit: Unit, node: TreeNode): void {
  const typing = rowOf(node.kind)!.typing;
  const isEmptyBlock = node.kind === Kind.Block && node.childCount === 0 && node.type === Type.None;
  if (!isEmptyBlock && !allowsInputCount(typing, node.childCount)) {
    tree.reject(node, `cannot have ${node.childCount} children`);
  } else if (!fits(resultLetter(typing), node.type, node, unit)) {
    tree.reject(node, `cannot give ${describe(node.type)}`);
  }
  for (let child = node.first; child !== null && !hasFailed(); child = child!.next) {
    const letter = inputLetter(typing, child.position, node.childCount) as i32;
    const isStatement = letter === TreeLetter.Statement || (letter === TreeLetter.OwnType && node.type === Type.None);
    child.isDropped = isStatement && child.type !== Type.None;
    if ((letter === TreeLetter.Case) !== (child.kind === Kind.Case)) {
      tree.reject(child, child.kind === Kind.Case ? "is not among a switch's cases" : "stands where a case must");
    } else if (!isStatement && !fits(letter, child.type, node, unit)) {
      tree.reject(node, `cannot take ${describe(child.type)} from its child ${child.position}, node ${child.index}`);
    }
  }
}

function fits(letter: i32, type: Type, node: TreeNode, unit: Unit): bool {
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
    case Letter.Reference:
      return type === Type.External;
    case TreeLetter.Number:
      return isInteger(type) || isFloat(type);
    case TreeLetter.Pointer:
      return isWideWord(type);
    case TreeLetter.Context:
      return type === unit.contextType;
    case TreeLetter.Exception:
      return type === unit.exceptionType;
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

function checkStackSlot(tree: Tree, node: TreeNode): void {
  const holdsReferences = node.flags === HOLDS_REFERENCES;
  const end = min((node.a as u64) + (node.b as u64), u32.MAX_VALUE as u64) as u32;
  checkLimit(tree, node, end, holdsReferences ? MAX_ROOT_SLOT_BYTES : MAX_STACK_SLOT_BYTES, "as its end");
  if (holdsReferences && (node.a | node.b) % sizeof<u64>() !== 0) tree.reject(node, "holds a part of a reference");
}

function checkRecord(tree: Tree, allocator: Declaration, node: TreeNode): void {
  checkLimit(tree, node, node.b, MAX_RECORD_OFFSET, "as its offset");
  if (areEqual(allocator.parameters, resultList(Type.I64)) && areEqual(allocator.results, resultList(node.type)))
    return;
  tree.reject(
    node,
    `needs an allocator that takes an i64 and gives ${describe(node.type)}, unlike "${allocator.name}"`,
  );
}

function checkReturn(tree: Tree, node: TreeNode): void {
  const results = tree.body.owner.results;
  let agrees = node.childCount === results.length;
  for (let child = node.first; child !== null && agrees; child = child!.next)
    agrees = child.type === results[child.position];
  if (!agrees) tree.reject(node, `must give ${describeAll(results)}, as its function does`);
}

function checkAnyCall(tree: Tree, node: TreeNode): void {
  const isReceived = node.parent !== null && node.parent!.kind === Kind.Receive;
  checkLimit(tree, node, node.childCount - 1 - i32(node.kind === Kind.CallIndirect), MAX_PARAMETERS, "arguments");
  if (node.isTailCall && (node.handler !== null || isReceived))
    tree.reject(node, "is a tail call in a try or a receive");
  if ((node.isTailCall || isReceived) && node.type !== Type.None)
    tree.reject(node, `cannot give ${describe(node.type)}`);
}

function checkForeignCall(tree: Tree, node: TreeNode): void {
  const count = (node.childCount - 1) as u32;
  checkLimit(tree, node, count, MAX_PARAMETERS, "arguments");
  if (node.a > (node.flags & VARIADIC ? count : 0))
    tree.reject(node, `cannot have ${node.a} arguments before variadic ones`);
  for (let child = node.first; child !== null && (node.flags & VARIADIC) !== 0; child = child!.next) {
    if (child.type === Type.F32 && (child.position as u32) > node.a)
      tree.reject(child, "is a variadic f32, where C expects an f64");
  }
}

function checkCall(tree: Tree, callee: Declaration, node: TreeNode): void {
  const parameters = callee.parameters;
  const results = tree.resultsOf(node);
  checkAnyCall(tree, node);
  if (!areEqual(results, callee.results)) {
    tree.reject(node, `gives ${describeAll(results)}, but "${callee.name}" gives ${describeAll(callee.results)}`);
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
  return type === Type.None ? "no value" : `${type === Type.External ? "a" : "an"} ${nameOfType(type)}`;
}

function describeAll(types: StaticArray<Type>): string {
  return types.length > 0 ? types.map<string>((type: Type): string => describe(type)).join(", ") : describe(Type.None);
}
