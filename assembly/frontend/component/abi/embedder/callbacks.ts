// A call of a function that the embedder supplies. It borrows its arguments, and its result is checked, passed and freed.

import { RuntimeFunction } from "../../../../../build/generated/runtime-functions";
import { STAGED_BYTES } from "../../../../model/abi/embedder";
import { Trap } from "../../../../model/abi/trap";
import { NO_INDEX, ValueType } from "../../../wasm/module/module";
import { PrivilegeKind } from "../../../wasm/module/privilege";
import { Opcode } from "../../../wasm/scan/opcodes";
import { Callback } from "../../instantiate/items";
import { signatureOf } from "../../types/signature";
import { Trait, Type } from "../../types/type";
import { Code, Numeric } from "../code";
import { Glue } from "../glue";
import { checkSpilled, Place } from "../place";
import { Side } from "../side";
import { transfer } from "../transfer";
import { CallStateAccess, placeAt } from "./call-state";
import { checkValue } from "./checks";
import { freeValue } from "./freeing";
import { allocateScratch, clearResult, needsScratch } from "./results";

/** Takes what `writeCall` does. */
export function callEmbedder(
  glue: Glue,
  code: Code,
  callee: Callback,
  parameters: Place,
  result: Place,
  resultPointer: i32,
): void {
  const type = callee.type;
  const resultType = type.result;
  const state = new CallStateAccess(glue, code);
  if (callee.isOptional) {
    state.pushImport(callee.index).op(Numeric.I64IsZero).open(Opcode.If);
    failCallback(glue, code, callee, code.int(Trap.UnknownImport).keep(ValueType.I32)).end();
  }
  const hasScope = type.has(Trait.Borrows) || hasIndirect(type.parameters) || needsScratch(resultType);
  if (hasScope) glue.callRuntime(glue.pushState(code), RuntimeFunction.componentEnterScope);
  state.pushImport(callee.index);
  state.pushUser();
  const types: ValueType[] = [ValueType.I64, ValueType.I64];
  pushArguments(glue, code, type.parameters, parameters, types);
  let answer = result;
  if (resultType) {
    answer = needsScratch(resultType)
      ? allocateScratch(glue, code, resultType)
      : placeAt(glue, state.pushStaged()).at(STAGED_BYTES, 0);
    clearResult(code, resultType, answer);
    answer.pushPointer(code);
    types.push(ValueType.I64);
  }
  if (type.parameters.has(Trait.Resources)) glue.callRuntime(glue.pushInstance(code), RuntimeFunction.embedderHandOver);
  code.call(
    glue.module.importPrivilege(PrivilegeKind.CallEmbedder, 0, signatureOf(types, [ValueType.I32]), "canon callback"),
  );
  const status = code.keep(ValueType.I32);
  failCallback(glue, code.get(status).open(Opcode.If), callee, status).end();
  if (resultType) {
    if (resultType.has(Trait.Constraints)) state.setSubject(-callee.index);
    if (resultType.has(Trait.Resources)) state.forgetOffers();
    checkValue(glue, code, resultType, answer);
    if (resultPointer !== NO_INDEX) checkSpilled(code, result.side, resultPointer, resultType);
    transfer(glue, code, resultType, answer, result);
    freeValue(glue, code, resultType, answer);
  }
  // Only now, since the result may point into the arguments.
  if (hasScope) glue.callRuntime(glue.pushState(code), RuntimeFunction.componentLeaveScope);
}

function hasIndirect(parameters: Type): bool {
  return parameters.children.some((parameter: Type | null): bool => !parameter!.isPassedByValue);
}

/** Appends the type of each to `types`. */
function pushArguments(glue: Glue, code: Code, parameters: Type, from: Place, types: ValueType[]): void {
  const side = Side.embedder(glue, true);
  const sources = from.fields(parameters);
  for (let i = 0; i < sources.length; i++) {
    const type = parameters.children[i]!;
    types.push(passedAs(type));
    if (type.isPassedByValue) {
      transfer(glue, code, type, sources[i], Place.onStack(side));
      continue;
    }
    const address = allocateScratch(glue, code, type).pushPointer(code).keep(ValueType.I64);
    transfer(glue, code, type, sources[i], Place.inMemory(side, address));
    code.get(address);
  }
}

/** The core type of a parameter in C. */
export function passedAs(type: Type): ValueType {
  return type.isPassedByValue ? type.embedded.flat[0] : ValueType.I64;
}

function failCallback(glue: Glue, code: Code, callee: Callback, status: i32): Code {
  glue.pushInstance(code).int(callee.index).get(status);
  return glue.callRuntime(code, RuntimeFunction.embedderCallbackFailed).op(Opcode.Unreachable);
}
