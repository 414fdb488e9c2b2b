// Validates and builds the instructions that make and test references, and the calls through them.

import { compareWithConstant } from "../../../ir/builder/fold";
import { forkOnThrow } from "../../../ir/builder/try";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Type, unsignedBits } from "../../../ir/graph/type";
import { Trap } from "../../../model/abi/trap";
import { HeapType } from "../../../model/abi/type-bits";
import { enables, Optimization } from "../../../model/optimizations";
import { hasFailed } from "../../../support/failure";
import { NO_INDEX, ValueType } from "../module/module";
import { areSubtypes, isDefaultable, isReference, nonNull, readNullType, referenceTo, typeName } from "../module/types";
import { machineType, Opcode } from "../scan/opcodes";
import { Body } from "./body";
import { ControlStack } from "./control-stack";
import { countIndirectCall } from "./counting";
import { buildGuardedCall, CallBuilder } from "./guarded-calls";
import { buildFunctionReference } from "./objects";
import { expectElements } from "./table-instructions";

export function decodeReferenceInstruction(body: Body, control: ControlStack, opcode: Opcode): void {
  if (opcode === Opcode.RefNull) {
    const type = readNullType(body.reader, body.module);
    body.operands.push(type, body.environment.constant(machineType(type), 0));
  } else if (opcode === Opcode.RefFunc) {
    decodeFunctionReference(body);
  } else {
    decodeNullTest(body, control, opcode);
  }
}

function decodeFunctionReference(body: Body): void {
  const index = body.firstIndex;
  if (!body.module.isReferenced[index]) body.operands.reject(`undeclared function reference ${index}`);
  body.operands.push(nonNull(referenceTo(body.module.typeOfFunction(index))), buildFunctionReference(body, index));
}

function decodeNullTest(body: Body, control: ControlStack, opcode: Opcode): void {
  const environment = body.environment;
  const operands = body.operands;
  const found = operands.peekType();
  const type = found === ValueType.Unknown ? (HeapType.Bottom as i32 as ValueType) : found;
  if (!isReference(type)) operands.reject(`type mismatch: expected a reference, found ${typeName(type)}`);
  const value = operands.pop(found);
  const condition = opcode === Opcode.BranchOnNonNull ? Condition.NotEqual : Condition.Equal;
  const mayBeNull = isDefaultable(body.knowledge.typeOf(value, type));
  const test = mayBeNull
    ? compareWithConstant(environment, condition, value, 0)
    : environment.constant(Type.I32, i64(condition === Condition.NotEqual));
  if (opcode === Opcode.RefIsNull) {
    operands.push(ValueType.I32, test);
    return;
  }
  if (opcode === Opcode.RefAsNonNull) environment.trapIf(test, Trap.NullReference);
  if (opcode === Opcode.BranchOnNull) control.branchWhen(control.readTarget(), test);
  operands.push(nonNull(type), value);
  if (opcode === Opcode.BranchOnNonNull) control.branchWithReference(control.readTarget(), test);
  else body.knowledge.learn(value, nonNull(type));
}

export function decodeCallIndirect(body: Body, buildCall: CallBuilder): void {
  const typeIndex = body.firstIndex;
  const table = body.secondIndex;
  const type = body.module.types[typeIndex];
  expectElements(body, table, ValueType.FuncRef);
  const index = body.operands.pop(body.module.tables[table].limits.addressType);
  body.operands.handOver(type.parameters);
  if (body.counts) countIndirectCall(body, index);
  const callee = devirtualize(body, typeIndex, table, index);
  if (callee !== NO_INDEX) {
    buildCall(body, callee, body.callCount);
  } else if (body.guidance) {
    buildGuardedCall(body, typeIndex, table, index, buildCall);
  } else {
    body.instance.callIndirect(typeIndex, table, index);
    body.completeCall(type.results);
  }
}

/** The function that an indirect call is sure to reach once the checks built here have passed, or `NO_INDEX`. */
function devirtualize(body: Body, typeIndex: i32, table: i32, index: Node): i32 {
  const content = body.environment.isReachable && !hasFailed() ? body.context.staticTable(table) : null;
  if (!content) return NO_INDEX;
  if (index.isConstant) return content.functionAt(unsignedBits(index.type, index.immediate), typeIndex);
  const callee = content.soleFunction(typeIndex);
  if (callee !== NO_INDEX) body.instance.checkCallee(typeIndex, table, index);
  return callee;
}

/** Returns `NO_INDEX`, or a function that is left for the caller to call directly, with its arguments handed over. */
export function decodeCallReference(body: Body): i32 {
  const typeIndex = body.firstIndex;
  const type = body.module.types[typeIndex];
  const mayBeNull = isDefaultable(body.operands.peekType());
  const reference = body.operands.pop(referenceTo(type));
  body.knowledge.learnTop(body.operands, type.parameters.length);
  body.operands.handOver(type.parameters);
  const callee = knownCallee(body, reference);
  if (callee !== NO_INDEX) return callee;
  if (mayBeNull) {
    const isNull = compareWithConstant(body.environment, Condition.Equal, reference, 0);
    body.environment.trapIf(isNull, Trap.NullFunctionReference);
  }
  body.instance.callReference(typeIndex, reference);
  body.completeCall(type.results);
  return NO_INDEX;
}

function knownCallee(body: Body, reference: Node): i32 {
  const isOn = !hasFailed() && enables(body.context.optimizations, Optimization.Devirtualization);
  return isOn ? body.knowledge.calleeOf(reference) : NO_INDEX;
}

export function decodeTailCall(body: Body, control: ControlStack, opcode: Opcode): void {
  const module = body.module;
  const environment = body.environment;
  const operands = body.operands;
  const isDirect = opcode === Opcode.ReturnCall;
  const index = body.firstIndex;
  const table = opcode === Opcode.ReturnCallIndirect ? body.secondIndex : NO_INDEX;
  const type = isDirect ? module.typeOfFunction(index) : module.types[index];
  if (table !== NO_INDEX) expectElements(body, table, ValueType.FuncRef);
  const calleeType = table !== NO_INDEX ? module.tables[table].limits.addressType : referenceTo(type);
  const mayBeNull = !isDirect && isDefaultable(operands.peekType());
  const callee = isDirect ? environment.placeholder : operands.pop(calleeType);
  operands.handOver(type.parameters);
  if (!areSubtypes(module, type.results, control.resultTypes)) {
    operands.reject("type mismatch: a tail call gives other results than its caller");
  }
  // The frame of an inlined function is gone already, so a plain call takes no more stack.
  const isTail = !body.isInlined;
  const direct = isDirect ? index : table === NO_INDEX ? knownCallee(body, callee) : NO_INDEX;
  if (direct !== NO_INDEX) {
    body.instance.call(direct, isTail);
  } else if (table !== NO_INDEX) {
    body.instance.callIndirect(index, table, callee, isTail);
  } else {
    if (mayBeNull)
      environment.trapIf(compareWithConstant(environment, Condition.Equal, callee, 0), Trap.NullFunctionReference);
    body.instance.callReference(index, callee, isTail);
  }
  operands.retype(operands.height, type.results);
  const handler = control.outermostHandler;
  if (handler !== null && (direct === NO_INDEX || !module.isBuiltInPlace(direct))) forkOnThrow(environment, handler);
  if (!hasFailed()) control.return();
}
