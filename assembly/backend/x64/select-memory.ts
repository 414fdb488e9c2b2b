// Selects loads and stores, and the arithmetic that can be done in memory.

import { Node } from "../../ir/graph/node";
import { COMMUTATIVE, Op } from "../../ir/graph/operator";
import { Access, accessBytes, isFloat, isWord, Type } from "../../ir/graph/type";
import {
  Form,
  MOV,
  MOV_IMMEDIATE,
  MOV_IMMEDIATE_8,
  MOV_IMMEDIATE_16,
  MOV_STORE,
  MOV_STORE_8,
  MOV_STORE_16,
  MOVSX_8,
  MOVSX_16,
  MOVSXD,
  MOVZX_8,
  MOVZX_16,
  onBytes,
  scalar,
  sized,
  toMemory,
  VMOVS,
  VMOVS_STORE,
  VMOVUPS,
  VMOVUPS_STORE,
  WIDE,
  withImmediate,
} from "./forms";
import { isImmediate, OperandSelector } from "./operands";
import { arithmeticForm } from "./select-integer";
import { Shape } from "./shapes";

/** By `Access`. */
const LOADS: StaticArray<Form> = [MOV, MOVZX_8, MOVSX_8, MOVZX_16, MOVSX_16, MOV, MOVSXD];
/** By the logarithm of the size. */
const STORES: StaticArray<Form> = [MOV_STORE_8, MOV_STORE_16, MOV_STORE, MOV_STORE | WIDE, VMOVUPS_STORE];
const IMMEDIATE_STORES: StaticArray<Form> = [MOV_IMMEDIATE_8, MOV_IMMEDIATE_16, MOV_IMMEDIATE, MOV_IMMEDIATE | WIDE];

export function selectLoad(selector: OperandSelector, node: Node): void {
  const access = node.access;
  const isUnsigned = access === Access.Unsigned8 || access === Access.Unsigned16 || access === Access.Unsigned32;
  let form = sized(LOADS[access], isUnsigned ? Type.I32 : node.type);
  if (!isWord(node.type)) form = isFloat(node.type) ? scalar(VMOVS, node.type) : VMOVUPS;
  selector.addresses.attachAccess(selector.compute(Shape.Unary, form, node), node);
}

export function selectStore(selector: OperandSelector, node: Node): void {
  const value = node.lastInput;
  const bytes = accessBytes(node.access, value.type);
  if (selectUpdate(selector, node, bytes)) return;
  if (value.op === Op.Vector && selector.vectors.selectLaneStore(node, bytes)) return;
  const isConstant = bytes === 8 ? isImmediate(value) : value.isConstant && bytes < 8;
  const form = isFloat(value.type) ? scalar(VMOVS_STORE, value.type) : STORES[ctz(bytes)];
  const instruction = isConstant
    ? selector.emit(Shape.ApplyImmediate, IMMEDIATE_STORES[ctz(bytes)])
    : selector.emit(Shape.Apply, form);
  if (isConstant) instruction.immediate = value.immediate;
  else selector.useLow(instruction, value);
  selector.addresses.attachAccess(instruction, node);
}

/** Makes one instruction of a load, an operation and a store to the same place. */
function selectUpdate(selector: OperandSelector, store: Node, bytes: i32): bool {
  const value = store.lastInput;
  const operation = arithmeticForm(value.op) | (bytes === 8 ? WIDE : 0);
  // A 16-bit immediate stalls the decoder.
  if (arithmeticForm(value.op) === 0 || bytes === 2 || !selector.canFold(value)) return false;
  const isLeft = readsSamePlace(selector, value.left, store, bytes);
  if (!isLeft && !(value.is(COMMUTATIVE) && readsSamePlace(selector, value.right, store, bytes))) return false;

  const other = isLeft ? value.right : value.left;
  const form = isImmediate(other) ? withImmediate(operation) : toMemory(operation);
  const instruction = selector.emit(
    isImmediate(other) ? Shape.ApplyImmediate : Shape.Apply,
    bytes === 1 ? onBytes(form) : form,
  );
  if (isImmediate(other)) instruction.immediate = other.immediate;
  else selector.useLow(instruction, other);
  selector.useLoad(instruction, isLeft ? value.left : value.right);
  return true;
}

function readsSamePlace(selector: OperandSelector, load: Node, store: Node, bytes: i32): bool {
  const op = store.op === Op.Store ? Op.Load : store.op === Op.StoreField ? Op.LoadField : Op.LoadMemory;
  if (load.op !== op || load.inputCount !== store.inputCount - 1 || !selector.canCover(load)) return false;
  let hasSameAddress = true;
  for (let i = 0; i < load.inputCount; i++) hasSameAddress = hasSameAddress && load.input(i) === store.input(i);
  return hasSameAddress && load.immediate === store.immediate && accessBytes(load.access, load.type) === bytes;
}
