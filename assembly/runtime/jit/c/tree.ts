// A tree that C is building, and its way to code. Its nodes may stand in any number of places, and all end with it.
// Whatever goes wrong gives null, and whatever takes null gives null, so C need only look at what compiling gives.

import { Bytes, HalfWords, Inline, Ref, Refs } from "../../../model/abi/record";
import { Trap } from "../../../model/abi/trap";
import { FIRST_BREAK, Kind, NO_OFFSET, NODE_BYTES, RecordKind, TypeCode } from "../../../model/trees/format";
import { MAX_CHILDREN, MAX_LOCALS, MAX_NODES } from "../../../model/trees/limits";
import { Address, load8, load64, store8, store64 } from "../../intrinsics";
import { moveBytes } from "../../support/bytes";
import { addressOf, onStack, recordAt, sizeOf } from "../../support/records";
import { textLength, textOf } from "../../support/text";
import { beginText, endText, TextBuffer } from "../../support/text-buffer";
import { beginCode, discardCode, installCode } from "../code";
import { lastMessage } from "../failures";
import { giveBack, takeMemory } from "../pool";
import { Callable, COUNTDOWN_OFFSET, Code, has, JitFlag } from "../records";
import { compileUnit } from "./session";
import { beginRecord, beginUnit, endRecord, freeUnit, UnitWriter, writeName, writeWord } from "./unit";

/** With the pool's header, a power of two. */
const CHUNK_BYTES: u64 = 8192 - 16;
const MESSAGE_BYTES: u64 = 512;
/** @lazy */
const NO_MEMORY: string = "out of memory";
/** @lazy */
const NO_SUCH_LOOP: string = "the label of an entry must be on exactly one node";
/** Marks the place of a label that is on several nodes. */
const REPEATED: u32 = 1 << 31;

/** `gyre_tree` */
@unmanaged
export class Tree {
  function!: Ref<Callable>;
  /** Each starts with the address of the one before. */
  newestChunk!: Address;
  free!: Address;
  freeEnd!: Address;
  file!: Address;
  /** The first thing that has gone wrong in building it, or 0. It is then of no more use. */
  problem!: Address;
  /** Why it has last failed to compile. */
  refusal!: Address;
  /** By label: one more than the index of its node, as of the last time that it was compiled. */
  places!: Ref<HalfWords>;
  labelCount!: u32;
  placedLabelCount!: u32;
  localCount!: u32;
  /** How far its stack slots reach: those for references, and the others. */
  rootBytes!: u32;
  slotBytes!: u32;
  message!: Bytes<512>;
  localTypes!: Bytes<4096>;
}

/** `gyre_node` */
@unmanaged
export class Node {
  tree!: Ref<Tree>;
  kind!: u8;
  type!: u8;
  flags!: u8;
  childCount!: u32;
  a!: u32;
  b!: u32;
  /** Its own, or for a jump its target's. 0 for none. */
  label!: u32;
  /** With all its descendants, each counted as often as it occurs, up to one past the limit. */
  size!: u32;
  children!: Inline<Refs<Node>>;
}

export function t_new(callable: Callable | null): Tree | null {
  if (callable === null) return null;
  const tree = recordAt<Tree | null>(takeMemory(callable.jit, sizeOf<Tree>()));
  if (tree === null) return null;
  const parameters = callable.callback.descriptor.parameters;
  tree.function = callable;
  tree.localCount = parameters.length;
  moveBytes(tree.localTypes, parameters.start, parameters.length);
  return tree;
}

export function t_free(tree: Tree | null): void {
  if (tree === null) return;
  const jit = tree.function.jit;
  while (tree.newestChunk !== 0) {
    const chunk = tree.newestChunk;
    tree.newestChunk = load64(chunk);
    giveBack(jit, chunk);
  }
  giveBack(jit, addressOf(tree.places));
  giveBack(jit, addressOf(tree));
}

export function t_error(tree: Tree | null): Address {
  if (tree === null) return textOf("there is no tree");
  return tree.problem !== 0 ? tree.problem : tree.refusal;
}

export function t_set_file(tree: Tree | null, file: Address): void {
  if (tree === null) return;
  tree.file = file !== 0 ? takeFromTree(tree, textLength(file) + 1) : 0;
  if (tree.file !== 0) moveBytes(tree.file, file, textLength(file));
}

export function t_local(tree: Tree | null, type: u64): u32 {
  if (tree === null) return 0;
  if (tree.localCount === MAX_LOCALS) spoil(tree, "a tree has more than 4096 locals");
  if (tree.problem !== 0) return 0;
  store8(tree.localTypes + tree.localCount, checkedType(tree, type));
  tree.localCount++;
  return tree.localCount - 1;
}

export function t_label(tree: Tree | null): u32 {
  if (tree === null) return 0;
  tree.labelCount++;
  return tree.labelCount;
}

export function t_token(tree: Tree | null, label: u64, isContinue: u64): u32 {
  const place = tree !== null ? placeOf(tree, label as u32) : 0;
  return place === 0 || place >= REPEATED ? 0 : FIRST_BREAK + 2 * (place - 1) + u32((isContinue as u8) !== 0);
}

/** `loop` is the label at which the code is entered, or 0. */
export function jit_prepare(tree: Tree | null, root: Node | null, loop: u64): Code | null {
  if (tree === null || tree.problem !== 0) return null;
  tree.refusal = 0;
  if (root === null || root.tree !== tree) return refuseTree(tree, "the root is null, or another tree's");
  if (root.size > (MAX_NODES as u32)) return refuseTree(tree, "a tree has more than 1000000 nodes");
  const jit = tree.function.jit;
  const unit = onStack<UnitWriter>();
  const fileBytes = tree.file !== 0 ? textLength(tree.file) : 0;
  if (!beginUnit(unit, jit, fileBytes + tree.localCount * 4 + root.size * NODE_BYTES))
    return refuseTree(tree, NO_MEMORY);
  const code = beginCode(jit);
  if (code === null) refuseTree(tree, "the JIT has too many pieces of code");
  else writeBody(unit, root, loop as u32, code.watch);
  if (code !== null && tree.refusal === 0) {
    const problem = onStack<TextBuffer>();
    beginText(problem, tree.message, MESSAGE_BYTES);
    if (!compileUnit(unit, code, problem)) tree.refusal = endText(problem);
  }
  freeUnit(unit);
  if (tree.refusal === 0) return code;
  discardCode(code);
  return null;
}

export function jit_compile(tree: Tree | null, root: Node | null): Code | null {
  return compile(tree, root, 0);
}

export function jit_compile_entry(tree: Tree | null, root: Node | null, loop: u64): Code | null {
  return tree !== null && (loop as u32) === 0 ? refuseTree(tree, NO_SUCH_LOOP) : compile(tree, root, loop);
}

function compile(tree: Tree | null, root: Node | null, loop: u64): Code | null {
  const code = jit_prepare(tree, root, loop);
  if (tree === null || code === null || installCode(code) === Trap.None) return code;
  tree.refusal = lastMessage(code.jit);
  discardCode(code);
  return null;
}

/** One that has room for so many children, which `adopt` then gives it. */
export function newNode(tree: Tree | null, kind: Kind, type: u64, room: u64, a: u64 = 0, b: u64 = 0): Node | null {
  if (tree === null) return null;
  if (room > (MAX_CHILDREN as u64)) return spoil(tree, "a node has more than 65535 children");
  const node = recordAt<Node | null>(takeFromTree(tree, sizeOf<Node>() + room * 8));
  if (node === null) return null;
  node.tree = tree;
  node.kind = kind as u8;
  node.type = checkedType(tree, type) as u8;
  node.a = a as u32;
  node.b = b as u32;
  node.size = 1;
  return node;
}

/** Gives the parent. */
export function adopt(parent: Node | null, child: Node | null): Node | null {
  if (parent === null) return null;
  if (child === null || child.tree !== parent.tree)
    return spoil(parent.tree, "a node has a child that is null, or another tree's");
  parent.children[parent.childCount] = child;
  parent.childCount++;
  parent.size = min(parent.size + child.size, MAX_NODES + 1);
  return parent;
}

export function spoil(tree: Tree, problem: string): Node | null {
  if (tree.problem === 0) tree.problem = textOf(problem);
  return null;
}

export function typeOfLocal(tree: Tree, local: u32): TypeCode {
  if (local >= tree.localCount) spoil(tree, "a node names an unknown local");
  return local < tree.localCount ? load8(tree.localTypes + local) : TypeCode.None;
}

function checkedType(tree: Tree, type: u64): TypeCode {
  if ((type as u32) > (TypeCode.Reference as u32)) spoil(tree, "a type is unknown");
  return type as TypeCode;
}

function refuseTree(tree: Tree, refusal: string): Code | null {
  tree.refusal = textOf(refusal);
  return null;
}

function takeFromTree(tree: Tree, bytes: u64): Address {
  const rounded = (bytes + 7) & -8;
  if (rounded > tree.freeEnd - tree.free) {
    const size = max(CHUNK_BYTES, 8 + rounded);
    const chunk = takeMemory(tree.function.jit, size);
    if (chunk === 0) return addressOf(spoil(tree, NO_MEMORY));
    store64(chunk, tree.newestChunk);
    tree.newestChunk = chunk;
    tree.free = chunk + 8;
    tree.freeEnd = chunk + size;
  }
  tree.free += rounded;
  return tree.free - rounded;
}

function placeOf(tree: Tree, label: u32): u32 {
  return label - 1 < tree.placedLabelCount ? tree.places[label - 1] : 0;
}

function writeBody(unit: UnitWriter, root: Node, loop: u32, watch: i32): void {
  const tree = root.tree;
  const index = tree.function.index as u32;
  if (tree.file !== 0) {
    beginRecord(unit, RecordKind.Source);
    writeName(unit, tree.file);
    endRecord(unit);
  }
  beginRecord(unit, loop !== 0 ? RecordKind.Entry : RecordKind.Body);
  const fields = recordAt<HalfWords>(unit.fields);
  if (loop !== 0) unit.size += 8;
  writeWord(unit, index);
  writeWord(unit, watch);
  writeWord(unit, has(unit.jit, JitFlag.CountsGuards) ? COUNTDOWN_OFFSET : NO_OFFSET);
  writeWord(unit, tree.localCount);
  for (let i: u32 = 0; i < tree.localCount; i++) writeWord(unit, load8(tree.localTypes + i));
  writeWord(unit, root.size);
  flatten(unit, root);
  endRecord(unit);
  if (loop === 0 || tree.refusal !== 0) return;
  if (placeOf(tree, loop) - 1 >= (MAX_NODES as u32)) refuseTree(tree, NO_SUCH_LOOP);
  fields[0] = index;
  fields[1] = placeOf(tree, loop) - 1;
}

/** A jump names the latest node that has its label, which is the one around it. */
function flatten(unit: UnitWriter, root: Node): void {
  const tree = root.tree;
  const pending = recordAt<Refs<Node>>(takeMemory(unit.jit, (root.size as u64) * 8));
  giveBack(unit.jit, addressOf(tree.places));
  tree.places = recordAt<HalfWords>(takeMemory(unit.jit, (tree.labelCount as u64) * 4));
  tree.placedLabelCount = addressOf(tree.places) !== 0 ? tree.labelCount : 0;
  if (addressOf(pending) === 0 || addressOf(tree.places) === 0) refuseTree(tree, NO_MEMORY);
  else pending[0] = root;
  for (let index: u32 = 0, count: u32 = 1; count > 0 && tree.refusal === 0; index++) {
    const node = pending[--count];
    const place = placeOf(tree, node.label);
    const isJump = node.kind === Kind.Break || node.kind === Kind.Continue;
    if (isJump && place === 0) refuseTree(tree, "a jump has no block, loop or switch of its label");
    if (!isJump && node.label !== 0) tree.places[node.label - 1] = (place !== 0 ? REPEATED : 0) | (index + 1);
    writeWord(
      unit,
      (node.kind as u32) | ((node.type as u32) << 8) | ((node.flags as u32) << 12) | (node.childCount << 16),
    );
    writeWord(unit, isJump ? (place & ~REPEATED) - 1 : node.a);
    writeWord(unit, node.b);
    for (let i = node.childCount; i > 0; i--) pending[count++] = node.children[i - 1];
  }
  giveBack(unit.jit, addressOf(pending));
}
