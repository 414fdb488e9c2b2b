// The function that an executable starts with: it runs a command, or makes calls whose arguments are known already.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { NO_INDEX, ValueType } from "../../wasm/module/module";
import { FunctionItem } from "../instantiate/items";
import { signatureOf } from "../types/signature";
import { writeCall } from "./calls";
import { Code, Numeric } from "./code";
import { Glue, identityOf, Task } from "./glue";
import { Place } from "./place";
import { printText, printValue } from "./printing";
import { Side } from "./side";

/** Bytes that the arguments of a call need in the host's memory, which is not cleared. */
export class ArgumentWord {
  constructor(
    readonly offset: u64,
    readonly bytes: u32,
    readonly bits: i64,
    /** The bits are an offset among the arguments, which is to become an address. */
    readonly isAddress: bool = false,
  ) {}
}

export class HostCall {
  /** The parameters lie at offset 0, and all that they point to behind them. */
  readonly words: ArgumentWord[] = [];
  size: u64;

  constructor(readonly callee: FunctionItem) {
    this.size = callee.type.parameters.wide.size;
  }
}

/** `run` has no parameters, and a result with no payloads. Leaves the exit status on the stack. */
export function writeCommand(glue: Glue, code: Code, run: FunctionItem): void {
  const host = Side.host(glue, false);
  writeCall(glue, code, run, Place.inLocals(host, 0, 0), Place.onStack(host), NO_INDEX);
}

/** Prints the result on a line. */
export function writeInvocation(glue: Glue, code: Code, call: HostCall): void {
  const callee = glue.request(
    `invoke ${identityOf(call)}`,
    signatureOf([], []),
    "canon invoke",
    new InvocationTask(call),
  );
  glue.module.invocations.push(callee);
  code.call(callee);
}

class InvocationTask extends Task {
  constructor(private readonly call: HostCall) {
    super();
  }

  write(glue: Glue, code: Code): void {
    const call = this.call;
    const host = Side.host(glue, false);
    const resultType = call.callee.type.result;
    glue.callRuntime(glue.pushState(code), RuntimeFunction.componentEnterScope);
    const start = allocate(glue, code, call.size);
    const parameters = Place.inMemory(host, start);
    const result = Place.inMemory(host, allocate(glue, code, resultType ? resultType.wide.size : 0));
    for (let i = 0; i < call.words.length; i++) {
      const word = call.words[i];
      const place = parameters.at(word.offset, 0);
      const type = word.bytes === 8 ? ValueType.I64 : ValueType.I32;
      place.beginWrite(code).constant(type, word.bits);
      if (word.isAddress) code.get(start).op(Numeric.I64Add);
      place.endWrite(code, type, word.bytes);
    }
    writeCall(glue, code, call.callee, parameters, result, NO_INDEX);
    if (resultType) printValue(glue, code, resultType, result);
    printText(glue, code, resultType ? "\n" : "()\n");
    glue.callRuntime(glue.pushState(code), RuntimeFunction.componentFlush);
    glue.callRuntime(glue.pushState(code), RuntimeFunction.componentLeaveScope);
  }
}

/** Returns the local with the address. */
function allocate(glue: Glue, code: Code, bytes: u64): i32 {
  return glue.callRuntime(glue.pushState(code).long(bytes), RuntimeFunction.componentAllocate).keep(ValueType.I64);
}
