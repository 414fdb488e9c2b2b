// Hands the halves of wide products from their stores to the loads behind them. A caller passes `frame + 16` to the
// function that multiplies, and then loads from `frame` at offset 16. Load elimination cannot equate the two, since the
// sum wraps and the offset does not. But two accesses that have both passed the bounds, at addresses that are equal
// modulo 2^32, are at the same address. So the value is known, and the load has to stay only if it might trap.
//
// Once an access to `frame` at some offset has passed, no smaller sum wraps. Those then become offsets, which are free.

import { Graph } from "../../ir/graph/graph";
import { Node } from "../../ir/graph/node";
import { CLOBBERS, Op, STORES, USES_EFFECT } from "../../ir/graph/operator";
import { Access, Type } from "../../ir/graph/type";
import { Slice, Vector } from "../../support/vector";
import { addendOf, rootOf } from "../aliasing";
import { useKnownValues } from "../load-elimination";

const WORD_BYTES: u32 = 8;
/** The stores that are remembered at once. A product of two numbers of five limbs makes 50. */
const MOST_STORES: i32 = 128;

/** Returns whether the graph may have changed. */
export function forwardHalves(graph: Graph): bool {
  if (!graph.hasWideProduct) return false;
  const nodes = graph.nodes;
  // By id of a load.
  const values = Slice.create<Node | null>(nodes.length);
  // By id of a root: the access with the greatest offset. It counts only within its own unbroken run of effects.
  const furthest = Slice.create<Node | null>(nodes.length);
  const needless = Vector.create<Node>();
  const stores = Vector.create<Node>();
  let lastEffect = graph.start;
  let runStart = 0;
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (!node.is(USES_EFFECT)) continue;
    if (node.effect !== lastEffect) runStart = id;
    if (node.effect !== lastEffect || node.is(CLOBBERS) || (node.is(STORES) && !accessesWord(node))) stores.length = 0;
    lastEffect = node;
    if (!accessesWord(node)) continue;

    const root = rootOf(node.right);
    const witness = furthest[root.id];
    const isWitnessed = witness !== null && witness.id >= runStart && witness.left === node.left;
    const isInBounds = isWitnessed && moveOnto(witness!, node);
    if (!isWitnessed || node.immediate > witness!.immediate) furthest[root.id] = node;
    if (node.op === Op.StoreMemory) noteStore(stores, node);
    const stored: Node | null = node.op === Op.LoadMemory ? findStored(stores, node) : null;
    if (!stored) continue;
    values[id] = values[stored.id] ? values[stored.id] : stored;
    // With no offset, the address is below 2^32, as the store's was.
    if (isInBounds || node.immediate === 0) needless.push(node);
  }
  for (let id = 0; id < nodes.length; id++) useKnownValues(nodes[id], values);
  for (let i = 0; i < needless.length; i++) needless[i].replaceWith(needless[i].effect!);
  return true;
}

function accessesWord(node: Node): bool {
  if (node.op !== Op.LoadMemory && node.op !== Op.StoreMemory) return false;
  return node.access === Access.Whole && (node.op === Op.LoadMemory ? node : node.lastInput).type === Type.I64;
}

/** Gives an access the index of an earlier one, if it lies between that index and the word that it reached. */
function moveOnto(witness: Node, access: Node): bool {
  const offset = ((addendOf(access.right) - addendOf(witness.right)) as i64) + access.immediate;
  if (offset > witness.immediate) return false;
  access.setInput(1, witness.right);
  access.immediate = offset;
  return true;
}

function shareRoot(first: Node, second: Node): bool {
  return first.left === second.left && rootOf(first.right) === rootOf(second.right);
}

/** Keeps to stores that share a root, and so are known to overlap or not. */
function noteStore(stores: Vector<Node>, store: Node): void {
  if (stores.length === MOST_STORES || (stores.length > 0 && !shareRoot(stores.last, store))) stores.length = 0;
  stores.push(store);
}

function findStored(stores: Vector<Node>, load: Node): Node | null {
  if (stores.length === 0 || !shareRoot(stores.last, load)) return null;
  const address = addendOf(load.right) + (load.immediate as u32);
  for (let i = stores.length - 1; i >= 0; i--) {
    const gap = addendOf(stores[i].right) + (stores[i].immediate as u32) - address;
    if (gap === 0) return stores[i].lastInput;
    if (gap < WORD_BYTES || 0 - gap < WORD_BYTES) break;
  }
  return null;
}
