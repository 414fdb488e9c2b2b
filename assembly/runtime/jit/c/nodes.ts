// C's functions for the kinds of node. Those for arithmetic are all alike, and the build writes them from the table of
// kinds. C leaves the upper half of an `int` undefined, so each is taken as 64 bits.

import { Refs } from "../../../model/abi/record";
import {
  DEFAULT,
  HOLDS_REFERENCES,
  IMMUTABLE,
  INLINE,
  Kind,
  RESUMABLE,
  TAIL,
  TypeCode,
  VARIADIC,
} from "../../../model/trees/format";
import { MAX_STACK_SLOT_BYTES } from "../../../model/trees/limits";
import { load8 } from "../../intrinsics";
import { Callable, has, JitFlag } from "../records";
import { adoptAll, anyOf, binary, either, roomFor, ternary, treeOf, typeOf, unary, withList } from "./makers";
import { adopt, Node, newNode, spoil, Tree, typeOfLocal } from "./tree";

const SLOT_ALIGNMENT: u32 = 16;
/** `GYRE_T_S32` */
const LAST_ACCESS: u32 = 6;
const LIKELY: u32 = 1;
const UNLIKELY: u32 = 2;

function constant(tree: Tree | null, type: TypeCode, bits: u64): Node | null {
  return newNode(tree, Kind.Constant, type, 0, bits, bits >> 32);
}

function contextTypeOf(tree: Tree | null): TypeCode {
  return tree !== null && has(tree.function.jit, JitFlag.TracesContexts) ? TypeCode.Reference : TypeCode.I64;
}

function contextOrZero(tree: Tree | null, context: Node | null): Node | null {
  return context !== null ? context : constant(tree, contextTypeOf(tree), 0);
}

function indexOf(tree: Tree | null, callable: Callable | null): u64 {
  if (tree !== null && (callable === null || callable.jit !== tree.function.jit))
    spoil(tree, "a node names a function that is null, or another JIT's");
  return callable !== null ? callable.index : 0;
}

/** A call with several results has no value. */
function resultOf(callable: Callable | null): TypeCode {
  if (callable === null) return TypeCode.None;
  const results = callable.callback.descriptor.results;
  return results.length === 1 ? load8(results.start) : TypeCode.None;
}

/** Changes a node whose kind lies in a range. */
function addFlags(node: Node | null, first: Kind, last: Kind, flags: u32): Node | null {
  if (node === null) return null;
  if ((node.kind as Kind) < first || (node.kind as Kind) > last)
    return spoil(node.tree, "a node is changed in a way that its kind does not have");
  node.flags |= flags as u8;
  return node;
}

/** For flags that are one choice, of which the last holds. */
function setFlags(node: Node | null, first: Kind, last: Kind, flags: u32): Node | null {
  const changed = addFlags(node, first, last, 0);
  if (changed !== null) changed.flags = flags as u8;
  return changed;
}

export function t_i32(tree: Tree | null, value: u64): Node | null {
  return constant(tree, TypeCode.I32, value as u32);
}

export function t_i64(tree: Tree | null, value: u64): Node | null {
  return constant(tree, TypeCode.I64, value);
}

export function t_f32(tree: Tree | null, value: f32): Node | null {
  return constant(tree, TypeCode.F32, reinterpret<u32>(value));
}

export function t_f64(tree: Tree | null, value: f64): Node | null {
  return constant(tree, TypeCode.F64, reinterpret<u64>(value));
}

export function t_ref(tree: Tree | null, bits: u64): Node | null {
  return constant(tree, TypeCode.Reference, bits);
}

export function t_get(tree: Tree | null, local: u64): Node | null {
  return tree !== null ? newNode(tree, Kind.Get, typeOfLocal(tree, local as u32), 0, local) : null;
}

export function t_set(local: u64, value: Node | null): Node | null {
  return unary(Kind.Set, TypeCode.None, value, local);
}

export function t_memory(tree: Tree | null): Node | null {
  return newNode(tree, Kind.Memory, TypeCode.I64, 0);
}

export function t_load(type: u64, address: Node | null, offset: u64): Node | null {
  return unary(Kind.Load, type, address, offset);
}

export function t_store(address: Node | null, offset: u64, value: Node | null): Node | null {
  return binary(Kind.Store, TypeCode.None, address, value, offset);
}

export function t_narrow(access: u64, node: Node | null): Node | null {
  return setFlags(node, Kind.Load, Kind.Store, min(access as u32, LAST_ACCESS + 1));
}

export function t_alias(aliasClass: u64, node: Node | null): Node | null {
  const access = addFlags(node, Kind.Load, Kind.Store, 0);
  if (access !== null) access.b = aliasClass as u32;
  return access;
}

export function t_select(condition: Node | null, ifTrue: Node | null, ifFalse: Node | null): Node | null {
  return ternary(Kind.Select, typeOf(ifTrue), condition, ifTrue, ifFalse);
}

export function t_stack_slot(tree: Tree | null, bytes: u64): Node | null {
  if (tree === null) return null;
  const offset = tree.slotBytes;
  const size = min(bytes, MAX_STACK_SLOT_BYTES + 1) as u32;
  tree.slotBytes = min(offset + ((size + SLOT_ALIGNMENT - 1) & -SLOT_ALIGNMENT), MAX_STACK_SLOT_BYTES);
  return newNode(tree, Kind.StackSlot, TypeCode.I64, 0, offset, size);
}

export function t_root_slot(tree: Tree | null, words: u64): Node | null {
  if (tree === null) return null;
  const offset = tree.rootBytes;
  const size = (min(words, MAX_STACK_SLOT_BYTES) as u32) * 8;
  tree.rootBytes = min(offset + size, MAX_STACK_SLOT_BYTES);
  return addFlags(
    newNode(tree, Kind.StackSlot, TypeCode.I64, 0, offset, size),
    Kind.StackSlot,
    Kind.StackSlot,
    HOLDS_REFERENCES,
  );
}

export function t_record(
  tree: Tree | null,
  allocator: Callable | null,
  offset: u64,
  count: u64,
  fields: Refs<Node>,
): Node | null {
  return adoptAll(
    newNode(tree, Kind.Record, resultOf(allocator), count, indexOf(tree, allocator), offset),
    count,
    fields,
  );
}

export function t_address(reference: Node | null): Node | null {
  return unary(Kind.Address, TypeCode.I64, reference);
}

export function t_context(tree: Tree | null, depth: u64): Node | null {
  return newNode(tree, Kind.Context, contextTypeOf(tree), 0, depth);
}

export function t_get_slot(tree: Tree | null, type: u64, depth: u64, slot: u64): Node | null {
  return newNode(tree, Kind.GetSlot, type, 0, depth, slot);
}

export function t_immutable(slot: Node | null): Node | null {
  return addFlags(slot, Kind.GetSlot, Kind.GetSlot, IMMUTABLE);
}

export function t_set_slot(depth: u64, slot: u64, value: Node | null): Node | null {
  return unary(Kind.SetSlot, TypeCode.None, value, depth, slot);
}

export function t_scope(record: Node | null, count: u64, values: Refs<Node>, body: Node | null): Node | null {
  const scope = newNode(treeOf(either(record, body)), Kind.Scope, typeOf(body), roomFor(count, 2));
  return adopt(adoptAll(adopt(scope, record), count, values), body);
}

export function t_closure(callable: Callable | null, record: Node | null): Node | null {
  return unary(Kind.Closure, typeOf(record), record, indexOf(treeOf(record), callable));
}

export function t_function(tree: Tree | null, callable: Callable | null): Node | null {
  return newNode(tree, Kind.Function, TypeCode.I64, 0, indexOf(tree, callable));
}

export function t_call(
  tree: Tree | null,
  callable: Callable | null,
  context: Node | null,
  count: u64,
  values: Refs<Node>,
): Node | null {
  const call = newNode(tree, Kind.Call, resultOf(callable), roomFor(count, 1), indexOf(tree, callable));
  return adoptAll(adopt(call, contextOrZero(tree, context)), count, values);
}

export function t_call_indirect(
  result: u64,
  reference: Node | null,
  context: Node | null,
  count: u64,
  values: Refs<Node>,
): Node | null {
  const tree = treeOf(either(reference, either(context, anyOf(count, values))));
  const call = adopt(newNode(tree, Kind.CallIndirect, result, roomFor(count, 2)), reference);
  return adoptAll(adopt(call, contextOrZero(tree, context)), count, values);
}

export function t_call_closure(result: u64, closure: Node | null, count: u64, values: Refs<Node>): Node | null {
  return withList(Kind.CallClosure, result, closure, count, values);
}

export function t_call_c(result: u64, address: Node | null, count: u64, values: Refs<Node>): Node | null {
  return withList(Kind.CallC, result, address, count, values);
}

export function t_variadic(fixedCount: u64, node: Node | null): Node | null {
  const call = addFlags(node, Kind.CallC, Kind.CallC, VARIADIC);
  if (call !== null) call.a = fixedCount as u32;
  return call;
}

export function t_resumable(point: u64, node: Node | null): Node | null {
  const call = addFlags(node, Kind.Call, Kind.CallC, RESUMABLE);
  if (call !== null) call.b = point as u32;
  return call;
}

export function t_inline(call: Node | null): Node | null {
  return addFlags(call, Kind.Call, Kind.Call, INLINE);
}

export function t_tail(node: Node | null): Node | null {
  return withoutValue(addFlags(node, Kind.Call, Kind.CallClosure, TAIL));
}

export function t_receive(firstLocal: u64, count: u64, call: Node | null): Node | null {
  return unary(
    Kind.Receive,
    TypeCode.None,
    withoutValue(addFlags(call, Kind.Call, Kind.CallClosure, 0)),
    firstLocal,
    count,
  );
}

function withoutValue(call: Node | null): Node | null {
  if (call !== null) call.type = TypeCode.None as u8;
  return call;
}

export function t_guard(condition: Node | null, reason: u64): Node | null {
  return unary(Kind.Guard, TypeCode.None, condition, reason);
}

export function t_deoptimize(tree: Tree | null, reason: u64): Node | null {
  return newNode(tree, Kind.Deoptimize, TypeCode.None, 0, reason);
}

export function t_checkpoint(point: u64, body: Node | null): Node | null {
  return unary(Kind.Checkpoint, typeOf(body), body, point);
}

export function t_position(line: u64, column: u64, body: Node | null): Node | null {
  return unary(Kind.Position, typeOf(body), body, line, column);
}

export function t_block(tree: Tree | null, count: u64, statements: Refs<Node>): Node | null {
  return adoptAll(newNode(tree, Kind.Block, TypeCode.None, count), count, statements);
}

export function t_sequence(statement: Node | null, value: Node | null): Node | null {
  return binary(Kind.Block, typeOf(value), statement, value);
}

export function t_if(condition: Node | null, then: Node | null, otherwise: Node | null): Node | null {
  const second = otherwise !== null ? otherwise : newNode(treeOf(condition), Kind.Block, TypeCode.None, 0);
  return ternary(Kind.If, TypeCode.None, condition, then, second);
}

export function t_conditional(condition: Node | null, ifTrue: Node | null, ifFalse: Node | null): Node | null {
  return ternary(Kind.If, typeOf(ifTrue), condition, ifTrue, ifFalse);
}

export function t_likely(isLikely: u64, branch: Node | null): Node | null {
  return setFlags(branch, Kind.If, Kind.If, (isLikely as u8) !== 0 ? LIKELY : UNLIKELY);
}

export function t_and_then(left: Node | null, right: Node | null): Node | null {
  return binary(Kind.AndThen, TypeCode.I32, left, right);
}

export function t_or_else(left: Node | null, right: Node | null): Node | null {
  return binary(Kind.OrElse, TypeCode.I32, left, right);
}

export function t_while(condition: Node | null, body: Node | null): Node | null {
  return binary(Kind.While, TypeCode.None, condition, body);
}

export function t_do(body: Node | null, condition: Node | null): Node | null {
  return binary(Kind.Do, TypeCode.None, body, condition);
}

export function t_for(condition: Node | null, step: Node | null, body: Node | null): Node | null {
  return ternary(Kind.For, TypeCode.None, condition, body, step);
}

export function t_switch(value: Node | null, count: u64, cases: Refs<Node>): Node | null {
  return withList(Kind.Switch, TypeCode.None, value, count, cases);
}

export function t_case(value: u64, body: Node | null): Node | null {
  return unary(Kind.Case, TypeCode.None, body, value);
}

export function t_default(body: Node | null): Node | null {
  return addFlags(t_case(0, body), Kind.Case, Kind.Case, DEFAULT);
}

export function t_labeled(label: u64, node: Node | null): Node | null {
  return withLabel(addFlags(node, Kind.Block, Kind.Switch, 0), label as u32);
}

export function t_break(tree: Tree | null, label: u64): Node | null {
  return withLabel(newNode(tree, Kind.Break, TypeCode.None, 0), label as u32);
}

export function t_continue(tree: Tree | null, label: u64): Node | null {
  return withLabel(newNode(tree, Kind.Continue, TypeCode.None, 0), label as u32);
}

function withLabel(node: Node | null, label: u32): Node | null {
  if (node === null) return null;
  if (label - 1 >= node.tree.labelCount) return spoil(node.tree, "a node names an unknown label");
  node.label = label;
  return node;
}

export function t_return(tree: Tree | null, count: u64, values: Refs<Node>): Node | null {
  return adoptAll(newNode(tree, Kind.Return, TypeCode.None, count), count, values);
}

export function t_throw(exception: Node | null): Node | null {
  return unary(Kind.Throw, TypeCode.None, exception);
}

export function t_try_catch(body: Node | null, local: u64, handler: Node | null): Node | null {
  return binary(Kind.TryCatch, TypeCode.None, body, handler, local);
}

export function t_try_finally(body: Node | null, finalizer: Node | null): Node | null {
  return binary(Kind.TryFinally, TypeCode.None, body, finalizer);
}

export function t_trap(tree: Tree | null): Node | null {
  return newNode(tree, Kind.Trap, TypeCode.None, 0);
}
