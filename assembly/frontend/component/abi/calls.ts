// A call across the canonical ABI: the arguments go over, the callee runs, the result comes back, and the callee cleans up.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { HOST_RESULT_BYTES, StringEncoding, Violation } from "../../../model/abi/component";
import { FunctionType, NO_INDEX, ValueType } from "../../wasm/module/module";
import { PrivilegeKind } from "../../wasm/module/privilege";
import { Opcode } from "../../wasm/scan/opcodes";
import {
  Callback,
  ComponentInstance,
  FunctionItem,
  HostFunction,
  LiftedFunction,
  resourceOf,
} from "../instantiate/items";
import { flatSignature, signatureOf, spillsParameters, spillsResult } from "../types/signature";
import { Trait, Type, TypeKind } from "../types/type";
import { Code } from "./code";
import { callEmbedder } from "./embedder/callbacks";
import { Glue } from "./glue";
import { checkSpilled, Place } from "./place";
import { Side } from "./side";
import { transfer, transferFields } from "./transfer";

/** `parameters` and `result` are on the caller's side. A flat result goes on the stack. One in a guest's memory has the local `resultPointer`. */
export function writeCall(
  glue: Glue,
  code: Code,
  callee: FunctionItem,
  parameters: Place,
  result: Place,
  resultPointer: i32,
): void {
  if (callee instanceof LiftedFunction)
    callGuest(glue, code, callee as LiftedFunction, parameters, result, resultPointer);
  else if (callee instanceof Callback) callEmbedder(glue, code, callee as Callback, parameters, result, resultPointer);
  else callHost(glue, code, callee as HostFunction, parameters, result, resultPointer);
}

function callGuest(
  glue: Glue,
  code: Code,
  callee: LiftedFunction,
  parameters: Place,
  result: Place,
  resultPointer: i32,
): void {
  const type = callee.type;
  const options = callee.options;
  const side = Side.guest(glue, options);
  const caller = parameters.side.owner;
  const signature = flatSignature(type, false);
  const hasScope = caller ? type.has(Trait.Borrows) : addsBorrowedHandles(type.parameters, options.owner);
  glue.markEntered(code, caller, options.owner, true);
  if (hasScope) glue.callRuntime(glue.pushState(code), RuntimeFunction.componentEnterScope);
  passParameters(glue, code, type, parameters, side);
  // Nothing catches what reaches the host, and its report has the backtrace.
  code.call(caller ? glue.guarded(callee.callee, signature) : glue.functionOf(callee.callee, signature));
  const postReturn = options.postReturn;
  // With no local for its result, the adapter of a function on numbers is small enough to be inlined anywhere.
  const isInPlace = !type.result || (isWholeNumber(type.result!) && result.isFlat && !postReturn);
  const returned = isInPlace ? NO_INDEX : code.keep(signature.results[0]);
  if (!isInPlace) passResult(glue, code, type, side, returned, result, resultPointer);
  if (hasScope) glue.callRuntime(glue.pushState(code), RuntimeFunction.componentLeaveScope);
  if (postReturn) {
    if (returned !== NO_INDEX) code.get(returned);
    glue.callBack(code, options.owner, postReturn, new FunctionType(signature.results, []));
  }
  glue.markEntered(code, caller, options.owner, false);
}

/** The host's handles need no loans, and the implementer of a resource borrows its bare representation. */
function addsBorrowedHandles(parameters: Type, callee: ComponentInstance): bool {
  for (let i = 0; i < parameters.children.length; i++) {
    const type = parameters.children[i]!;
    if (type.has(Trait.Borrows) && !(type.isHandle && resourceOf(type.element).implementer === callee)) return true;
  }
  return false;
}

/** One that fills its core value. */
function isWholeNumber(type: Type): bool {
  return type.kind >= TypeKind.S32 && type.kind <= TypeKind.F64;
}

function callHost(
  glue: Glue,
  code: Code,
  callee: HostFunction,
  parameters: Place,
  result: Place,
  resultPointer: i32,
): void {
  if (callee.binding === NO_INDEX) {
    code
      .call(glue.module.importPrivilege(PrivilegeKind.None, 0, signatureOf([], []), callee.name))
      .op(Opcode.Unreachable);
    return;
  }
  const type = callee.type;
  const side = Side.host(glue, true);
  // The runtime's own call is in a scope already, which keeps the result until it has been printed.
  const caller = parameters.side;
  const hasScope = (!caller.isHost || caller.isEmbedder) && needsScratch(type.parameters, caller.encoding);
  if (hasScope) glue.callRuntime(glue.pushState(code), RuntimeFunction.componentEnterScope);
  passParameters(glue, glue.pushInstance(code), type, parameters, side);
  let returned = NO_INDEX;
  if (spillsResult(type)) {
    // One place serves all calls, since the `realloc` that runs while a result is copied cannot make another.
    assert(type.result!.wide.size <= (HOST_RESULT_BYTES as u64));
    returned = code.addLocal(ValueType.I64);
    glue.pushState(code).tee(returned);
  }
  glue.callRuntime(code, callee.binding);
  if (type.result !== null && returned === NO_INDEX) returned = code.keep(type.result!.wide.flat[0]);
  passResult(glue, code, type, side, returned, result, resultPointer);
  if (hasScope) glue.callRuntime(glue.pushState(code), RuntimeFunction.componentLeaveScope);
}

/** Whether any parameter points to something that the host cannot read where it lies. */
function needsScratch(parameters: Type, encoding: StringEncoding): bool {
  for (let i = 0; i < parameters.children.length; i++) {
    const type = parameters.children[i]!;
    const isText = type.kind === TypeKind.String && encoding === StringEncoding.Utf8;
    const isPlainList = type.kind === TypeKind.List && !type.element.has(Trait.Gaps);
    if (type.has(Trait.Pointers) && !isText && !isPlainList) return true;
  }
  return false;
}

/** Leaves the callee's core arguments on the stack. */
function passParameters(glue: Glue, code: Code, type: Type, from: Place, side: Side): void {
  if (!spillsParameters(type)) {
    transferFields(glue, code, type.parameters, from, Place.onStack(side));
    return;
  }
  const layout = side.layoutOf(type.parameters);
  if (layout.size > (u32.MAX_VALUE as u64)) glue.trap(code, Violation.AllocationOutOfBounds);
  code
    .constant(side.addressType, 0)
    .int(0)
    .int(layout.alignment)
    .int(layout.size as i32);
  const room = side.callRealloc(code).keep(side.addressType);
  transferFields(glue, code, type.parameters, from, Place.inMemory(side, room));
  code.get(room);
}

/** `returned` is the local with the callee's result, or its address. */
function passResult(
  glue: Glue,
  code: Code,
  type: Type,
  side: Side,
  returned: i32,
  to: Place,
  resultPointer: i32,
): void {
  const result = type.result;
  if (!result) return;
  const from = spillsResult(type) ? checkSpilled(code, side, returned, result) : Place.inLocals(side, returned, 1);
  if (resultPointer !== NO_INDEX) checkSpilled(code, to.side, resultPointer, result);
  transfer(glue, code, result, from, to);
}
