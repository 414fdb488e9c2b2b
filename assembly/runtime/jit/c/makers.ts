// Makes nodes of the usual shapes. Each gives null if a child is, and spoils the tree of any other child: that null
// might otherwise pass for an `else` or a context that is left out.

import { Refs } from "../../../model/abi/record";
import { Kind, TypeCode } from "../../../model/trees/format";
import { addressOf } from "../../support/records";
import { adopt, Node, newNode, Tree } from "./tree";

export function typeOf(node: Node | null): u64 {
  return node !== null ? node.type : TypeCode.None;
}

export function unary(kind: Kind, type: u64, child: Node | null, a: u64 = 0, b: u64 = 0): Node | null {
  return adopt(newNode(treeOf(child), kind, type, 1, a, b), child);
}

export function binary(kind: Kind, type: u64, first: Node | null, second: Node | null, a: u64 = 0): Node | null {
  return adopt(adopt(newNode(treeOf(either(first, second)), kind, type, 2, a), first), second);
}

export function ternary(
  kind: Kind,
  type: u64,
  first: Node | null,
  second: Node | null,
  third: Node | null,
): Node | null {
  const tree = treeOf(either(first, either(second, third)));
  return adopt(adopt(adopt(newNode(tree, kind, type, 3), first), second), third);
}

export function withList(kind: Kind, type: u64, first: Node | null, count: u64, rest: Refs<Node>): Node | null {
  const tree = treeOf(either(first, anyOf(count, rest)));
  return adoptAll(adopt(newNode(tree, kind, type, roomFor(count, 1)), first), count, rest);
}

/** @inline */
export function either(node: Node | null, other: Node | null): Node | null {
  return node === null ? other : node;
}

export function anyOf(count: u64, nodes: Refs<Node>): Node | null {
  return count === 0 || addressOf(nodes) === 0 ? null : nodes[0];
}

export function treeOf(node: Node | null): Tree | null {
  return node !== null ? node.tree : null;
}

export function adoptAll(parent: Node | null, count: u64, children: Refs<Node>): Node | null {
  let node = parent;
  for (let i: u64 = 0; i < count && node !== null; i++)
    node = adopt(node, addressOf(children) === 0 ? null : children[i]);
  return node;
}

/** So many children and some more, or too many. */
export function roomFor(count: u64, more: u64): u64 {
  return max(count, count + more);
}
