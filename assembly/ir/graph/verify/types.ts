// Checks each node's types against its operator's typing, and against what its details add: a signature, a condition,
// an access.

import { NULL_GUARD_BYTES } from "../../../model/abi/heap";
import { Trap } from "../../../model/abi/trap";
import { allocate } from "../../../support/arena";
import { hasFailed } from "../../../support/failure";
import { Condition, isFloatCondition } from "../condition";
import { Graph } from "../graph";
import { Node } from "../node";
import { Detail, LINEAR, ON_OBJECT, Op, operatorOf } from "../operator";
import { Access, accessBytes, bitWidth, isFloat, isInteger, isTraced, isWideWord, normalize, Type } from "../type";
import { isVectorConstant, VECTOR_BYTES, VectorOp, vectorOperation } from "../vector-operations";
import { describe, reject } from "./fault";
import { verifyStateInputs } from "./states";
import { inputLetter, Letter, resultLetter } from "./typing";

/** What each capital of a typing stands for in the node being checked. */
@unmanaged
class Bindings {
  someInteger: Type;
  someFloat: Type;
  someType: Type;
}

export function verifyTypes(graph: Graph): void {
  const bindings = allocate<Bindings>();
  for (let id = 0; id < graph.nodes.length && !hasFailed(); id++) {
    const node = graph.nodes[id];
    verifyTyping(node, bindings);
    if (!hasFailed()) verifyDetails(graph, node);
  }
}

function verifyTyping(node: Node, bindings: Bindings): void {
  const typing = operatorOf(node.op).typing;
  bindings.someInteger = Type.None;
  bindings.someFloat = Type.None;
  bindings.someType = Type.None;
  const result = resultLetter(typing);
  // A call's signature says whether it is a value.
  if (result !== Letter.AnyValue && !matches(bindings, result, node.type)) reject(node, "has the wrong type");
  for (let i = 0; i < node.inputCount; i++) {
    if (!matches(bindings, inputLetter(typing, i, node.inputCount), node.input(i).type)) rejectInput(node, i);
    const takesBase = i === 0 && node.is(LINEAR);
    if (node.input(i).op === Op.MemoryBase && !takesBase) reject(node, "takes the memory's base for a number");
    if (node.input(i).op === Op.UnmadeRecord && node.op !== Op.StateValues)
      reject(node, "uses a record that is not made");
    if (node.input(i).op === Op.ReferenceBits && !readsTagOrNumber(node)) reject(node, "computes with a reference");
  }
}

function readsTagOrNumber(node: Node): bool {
  const isAllowed = node.op === Op.And || node.op === Op.ShiftRightSigned || node.op === Op.ShiftRightUnsigned;
  return isAllowed && node.right.equals(1);
}

function matches(bindings: Bindings, letter: Letter, type: Type): bool {
  switch (letter) {
    case Letter.NoValue:
      return type === Type.None;
    case Letter.AnyValue:
      return type !== Type.None;
    case Letter.I32:
      return type === Type.I32;
    case Letter.I64:
      return type === Type.I64;
    case Letter.Reference:
      return type === Type.Reference;
    case Letter.External:
      return type === Type.External;
    case Letter.Address:
      return isWideWord(type);
    case Letter.SomeInteger:
      if (bindings.someInteger === Type.None) bindings.someInteger = type;
      return type === bindings.someInteger && isInteger(type);
    case Letter.SomeFloat:
      if (bindings.someFloat === Type.None) bindings.someFloat = type;
      return type === bindings.someFloat && isFloat(type);
    case Letter.SomeType:
      if (bindings.someType === Type.None) bindings.someType = type;
      return type === bindings.someType && type !== Type.None;
    default:
      return true;
  }
}

function verifyDetails(graph: Graph, node: Node): void {
  const detail = operatorOf(node.op).detail;
  if (detail === Detail.Access || detail === Detail.Field) verifyAccess(node);
  if (detail === Detail.Trap && (node.trap === Trap.None || node.trap >= Trap.Count)) reject(node, "names no trap");
  switch (node.op) {
    case Op.Call:
    case Op.CallIndirect:
      verifyCall(node);
      break;
    case Op.TailCall:
    case Op.TailCallIndirect:
      verifyTailCall(graph, node);
      break;
    case Op.CheckBounds: {
      // Selection tells the two kinds of bound by their operators, so no other node may stand between.
      const op = node.right.op;
      if (op !== Op.MemoryBehind && op !== Op.Load && op !== Op.Parameter) reject(node, "has a bound of unknown kind");
      break;
    }
    case Op.Threw:
      verifyThrew(graph, node);
      break;
    case Op.Guard:
    case Op.CheckedAdd:
    case Op.CheckedSubtract:
    case Op.CheckedMultiply:
    case Op.FrameState:
    case Op.StateValues:
    case Op.UnmadeRecord:
      verifyStateInputs(node);
      break;
    case Op.Return:
      verifyValues(node, node.inputCount, graph.signature.results);
      break;
    case Op.Parameter:
      verifyMember(node, graph.signature.parameters);
      break;
    case Op.Projection:
      verifyProjection(node);
      break;
    case Op.Constant:
      if (node.immediate !== normalize(node.type, node.immediate)) reject(node, "is not sign-extended");
      break;
    case Op.FrameAddress:
      if ((node.immediate as u64) > (graph.frameBytes as u64)) reject(node, "points outside the frame");
      break;
    case Op.Compare:
      if (isFloatCondition(node.condition) !== isFloat(node.left.type)) reject(node, "has another type's condition");
      if (isTraced(node.left.type) && node.condition > Condition.NotEqual) reject(node, "orders references");
      break;
    case Op.FloatResize:
      if (!isFloat(node.left.type) || node.left.type === node.type) rejectInput(node, 0);
      break;
    case Op.Vector:
      verifyVector(node);
      break;
    case Op.Reinterpret:
      if (isTraced(node.type) || isTraced(node.left.type)) reject(node, "computes with a reference");
      if (bitWidth(node.left.type) !== bitWidth(node.type) || node.left.type === node.type) rejectInput(node, 0);
      break;
  }
}

function verifyAccess(node: Node): void {
  // An instance's fields are reached from the memory behind it.
  const bias = !node.is(LINEAR) && node.left.op === Op.MemoryBehind ? node.left.immediate : 0;
  const offset = (node.immediate + bias) as u64;
  if (node.is(ON_OBJECT) ? node.fieldOffset >= NULL_GUARD_BYTES : offset > (u32.MAX_VALUE as u64)) {
    reject(node, node.is(ON_OBJECT) ? "has an offset past the guard for null" : "has an offset of more than 32 bits");
  }
  const access = node.access;
  if (access === Access.Whole) return;
  const isStore = node.type === Type.None;
  const type = isStore ? node.lastInput.type : node.type;
  if (!isInteger(type) || accessBytes(access, type) * 8 >= bitWidth(type)) reject(node, "cannot narrow its type");
  const isSigned = access === Access.Signed8 || access === Access.Signed16 || access === Access.Signed32;
  if (isStore && isSigned) reject(node, "has a load's access");
}

function verifyVector(node: Node): void {
  const operation = vectorOperation(node.index);
  if (operation === null || node.inputCount !== operation.inputCount) {
    reject(node, "names no operation with so many inputs");
    return;
  }
  if (node.type !== operation.resultType) reject(node, "has the wrong type");
  for (let i = 0; i < node.inputCount; i++) {
    if (node.input(i).type !== operation.inputType(i)) rejectInput(node, i);
  }
  const laneCount = operation.hasLane ? VECTOR_BYTES / operation.laneBytes : 1;
  if ((node.variant as i32) >= laneCount) reject(node, "names no lane");
  const lacksHalves = node.index === VectorOp.Pair && !(node.left.isConstant && node.right.isConstant);
  const lacksMask = node.index === VectorOp.Shuffle && !isVectorConstant(node.lastInput);
  if (lacksHalves || lacksMask) reject(node, "needs a constant");
}

function verifyCall(node: Node): void {
  const results = node.signature.results;
  verifyValues(node, node.inputCount - i32(node.op === Op.CallIndirect), node.signature.parameters);
  if (node.type !== (results.length === 1 ? results[0] : Type.None)) reject(node, "has the wrong type");
}

function verifyTailCall(graph: Graph, node: Node): void {
  const results = node.signature.results;
  let agrees = results.length === graph.signature.results.length;
  for (let i = 0; agrees && i < results.length; i++) agrees = results[i] === graph.signature.results[i];
  if (!agrees) reject(node, "has other results than its function");
  verifyValues(node, node.inputCount - i32(node.op === Op.TailCallIndirect), node.signature.parameters);
}

function verifyThrew(graph: Graph, node: Node): void {
  const call = node.left;
  const branch = graph.nodes[node.id + 1];
  let previous = node.id - 1;
  while (graph.nodes[previous].op === Op.Projection) previous--;
  if (!call.isCall || call.id !== previous || node.control !== call.control) {
    reject(node, "is not right behind a call");
  } else if (branch.op !== Op.Branch || branch.left !== node) {
    reject(node, "is not right before its branch");
  }
}

function verifyProjection(node: Node): void {
  const call = node.left;
  if (!call.isCall || call.signature.results.length < 2) {
    reject(node, `takes ${describe(call)} for a call with several results`);
  } else {
    verifyMember(node, call.signature.results);
    if (node.control !== call.control) reject(node, "is not in the block of its call");
  }
}

/** The node's first `count` inputs have the types. */
function verifyValues(node: Node, count: i32, types: StaticArray<Type>): void {
  if (count !== types.length) reject(node, `passes ${count} values where the signature has ${types.length}`);
  for (let i = 0; i < count && !hasFailed(); i++) {
    if (node.input(i).type !== types[i]) rejectInput(node, i);
  }
}

/** The node's index picks its type. */
function verifyMember(node: Node, types: StaticArray<Type>): void {
  if ((node.immediate as u64) >= (types.length as u64)) reject(node, "has an index outside the signature");
  else if (node.type !== types[node.index]) reject(node, "has the wrong type");
}

function rejectInput(node: Node, index: i32): void {
  reject(node, `has the wrong type at input ${index}, ${describe(node.input(index))}`);
}
