// The call that an executable makes in place of `_start`: its export, and its arguments as they were spelled.

import { ExternalKind, Module, NO_INDEX, REACTOR_ENTRY, ValueType } from "../../frontend/wasm/module/module";
import { describeType, quote } from "../../frontend/wasm/module/wording";
import { EntryCall } from "../../frontend/wasm/thunks/thunks";
import { Options } from "../../model/options";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { readNumber } from "./number-text";

/** The options name an entry. Null on failure. */
export function resolveEntryCall(module: Module, options: Options): EntryCall | null {
  const name = options.entry!;
  const callee = module.findExport(name, ExternalKind.Function);
  if (callee === NO_INDEX) return refuseCall(name, "the module exports no such function");
  const type = module.typeOfFunction(callee);
  const texts = options.entryArguments;
  if (!areNumbers(type.parameters) || !areNumbers(type.results)) {
    return refuseCall(name, `it has the type ${describeType(type, 0)}, and only numbers can be passed and printed`);
  }
  if (texts.length < type.parameters.length) {
    return refuseCall(name, `it has the type ${describeType(type, 0)}; give it an argument for each parameter`);
  }
  const initializer = name === REACTOR_ENTRY ? NO_INDEX : module.findExport(REACTOR_ENTRY, ExternalKind.Function);
  if (initializer !== NO_INDEX && describeType(module.typeOfFunction(initializer), 0) !== "() -> ()") {
    return refuseCall(name, `${quote(REACTOR_ENTRY)} must have no parameters and no results`);
  }
  const bits: i64[] = [];
  for (let i = 0; i < type.parameters.length; i++) bits.push(readNumber(texts[i], type.parameters[i]));
  return hasFailed() ? null : new EntryCall(initializer, callee, bits);
}

function refuseCall(name: string, reason: string): EntryCall | null {
  fail(FailureKind.Unlinkable, `cannot invoke ${quote(name)}: ${reason}`);
  return null;
}

function areNumbers(types: StaticArray<ValueType>): bool {
  return types.every((type: ValueType): bool => type >= ValueType.F64 && type <= ValueType.I32);
}
