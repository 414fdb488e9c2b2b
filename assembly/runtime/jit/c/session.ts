// C's way to a session: each JIT has an instance of the compiler, which one thread uses at a time.

import { InstanceHeader } from "../../../model/abi/instance-header";
import { Bytes, Out } from "../../../model/abi/record";
import { Trap } from "../../../model/abi/trap";
import { RecordKind, TRACES_CONTEXTS, TRACES_EXCEPTIONS, TypeCode } from "../../../model/trees/format";
import { Address, load8, load64, stackAllocate, store64 } from "../../intrinsics";
import { instance_create, instance_destroy } from "../../library/instance";
import { targetName } from "../../os/index";
import { fillBytes, moveBytes } from "../../support/bytes";
import { lock, unlock } from "../../support/lock";
import { addressOf, addressOfField, onStack, recordAt, sizeOf } from "../../support/records";
import { textLength, textOf } from "../../support/text";
import { appendLiteral, appendText, beginText, endText, TextBuffer } from "../../support/text-buffer";
import { addThunk, stageCode } from "../code";
import { refuse } from "../failures";
import { addFunction, closeJit, openJit } from "../jit";
import {
  Callable,
  Code,
  DEOPTIMIZER,
  has,
  Jit,
  JitFlag,
  JitOptions,
  memoryOf,
  stateOf,
  TRAP_TEXT_BYTES,
  tablesOf,
} from "../records";
import * as compiler from "./compiler";
import { beginRecord, beginUnit, endRecord, freeUnit, UnitWriter, writeName, writeWord } from "./unit";

/** @lazy By `TypeCode`, from `I32` on. */
const TYPE_LETTERS: string = "ilfdr";
/** @lazy */
const NO_ROOM: string = "the JIT has no room for more code";

/** A result of the WIT's, of code or of bytes. Both start with their bytes, and a failure with its kind and its message. */
@unmanaged
class Answer {
  isFailure!: u8;
  bytes!: Address;
  sizeOrMessage!: u64;
  protected rest!: Bytes<32>;
}

export function jit_new(options: JitOptions | null, result: Out<Jit>): Trap {
  const own = onStack<JitOptions>();
  if (options !== null) moveBytes(addressOf(own), addressOf(options), sizeOf<JitOptions>());
  else fillBytes(addressOf(own), 0, sizeOf<JitOptions>());
  const status = openJit(own, result);
  const jit = result.value;
  if (jit === null || (startSession(jit) && declareDeoptimizer(jit))) return status;
  jit_free(jit);
  result.value = null;
  return Trap.OutOfResources;
}

export function jit_free(jit: Jit | null): void {
  if (jit === null) return;
  if (jit.compiler !== 0) instance_destroy(recordAt<InstanceHeader>(jit.compiler));
  closeJit(jit);
}

export function jit_declare(jit: Jit | null, name: Address, parameters: Address, results: Address): Callable | null {
  if (jit === null) return null;
  if (name === 0 || parameters === 0 || results === 0) {
    refuse(jit, Trap.BadArgument, "a function's name, parameters or results are null");
    return null;
  }
  const unit = onStack<UnitWriter>();
  let callable: Callable | null = null;
  if (!beginUnit(unit, jit, textLength(name) + 4 * (textLength(parameters) + textLength(results)))) {
    refuse(jit, Trap.OutOfResources, "out of memory");
  } else if (!writeFunction(unit, name, parameters, results)) {
    refuse(jit, Trap.BadArgument, "each letter of a signature must be one of i, l, f, d and r");
  } else {
    callable = declareFunction(jit, unit);
  }
  freeUnit(unit);
  return callable;
}

export function jit_pointer(callable: Callable | null, takesContext: u64): Address {
  if (callable === null) return 0;
  const jit = callable.jit;
  const which = u32((takesContext as u8) !== 0);
  if (callable.pointers[which] !== 0) return callable.pointers[which];
  const answer = onStack<Answer>();
  const problem = beginMessage(jit, onStack<TextBuffer>());
  lock(addressOfField(jit.compilerLock));
  const status = compiler.jit_method_session_pointer(
    jit.compiler,
    jit.session,
    callable.index as u32,
    which,
    addressOf(answer),
  );
  const code = hasCode(status, answer, problem) ? addThunk(jit, answer.bytes, answer.sizeOrMessage) : null;
  if (status === Trap.None) compiler.compiler_result_list_u8_failure_free(jit.compiler, addressOf(answer));
  unlock(addressOfField(jit.compilerLock));
  if (code !== null) callable.pointers[which] = code.address;
  else endMessage(jit, problem);
  return callable.pointers[which];
}

/** Compiles a unit with one body, and stages its code. Any thread may. Writes to `problem` if it returns false. */
export function compileUnit(unit: UnitWriter, code: Code, problem: TextBuffer): bool {
  const jit = unit.jit;
  const answer = onStack<Answer>();
  lock(addressOfField(jit.compilerLock));
  const status = compiler.jit_method_session_add(jit.compiler, jit.session, addressOf(unit), addressOf(answer));
  const isStaged = hasCode(status, answer, problem) && stageCode(code, answer.bytes, answer.sizeOrMessage);
  if (status === Trap.None) compiler.jit_result_code_failure_free(jit.compiler, addressOf(answer));
  unlock(addressOfField(jit.compilerLock));
  if (!isStaged && problem.next === problem.start) appendLiteral(problem, NO_ROOM);
  return isStaged;
}

/** Only a lack of memory can fail these calls. The instance keeps the options until it ends. */
function startSession(jit: Jit): bool {
  if (instance_create(null, null, null, recordAt<Out<InstanceHeader>>(addressOfField(jit.compiler))) !== Trap.None)
    return false;
  const instance = jit.compiler;
  const answer = addressOf(onStack<Answer>());
  const target = stackAllocate(16);
  store64(target, textOf(targetName()));
  store64(target + 8, textLength(load64(target)));
  if (compiler.compiler_constructor_options(instance, answer) !== Trap.None) return false;
  const options = load64(answer);
  const level = has(jit, JitFlag.Level0) ? 0 : has(jit, JitFlag.Level1) ? 1 : 2;
  const statuses =
    compiler.compiler_method_options_set_target(instance, options, target, answer) |
    compiler.compiler_method_options_set_optimization_level(instance, options, level, answer) |
    compiler.compiler_method_options_set_verification(instance, options, u32(has(jit, JitFlag.Verifies)), answer) |
    compiler.jit_constructor_session(instance, options, stateOf(jit), memoryOf(jit), addressOfField(jit.session)) |
    compiler.jit_method_session_set_debugging(instance, jit.session, u32(has(jit, JitFlag.ServesDebuggers)), answer);
  return statuses === Trap.None;
}

function declareDeoptimizer(jit: Jit): bool {
  const unit = onStack<UnitWriter>();
  if (!beginUnit(unit, jit, 0)) return false;
  beginRecord(unit, RecordKind.References);
  writeWord(
    unit,
    (has(jit, JitFlag.TracesContexts) ? TRACES_CONTEXTS : 0) |
      (has(jit, JitFlag.TracesExceptions) ? TRACES_EXCEPTIONS : 0),
  );
  endRecord(unit);
  writeFunction(unit, textOf("deoptimize"), textOf("ll"), textOf("llllllll"));
  if (jit.options.deoptimize !== 0) {
    beginRecord(unit, RecordKind.Deoptimizer);
    writeWord(unit, DEOPTIMIZER);
    endRecord(unit);
  }
  const isDeclared = declareFunction(jit, unit) !== null;
  freeUnit(unit);
  return isDeclared;
}

function writeFunction(unit: UnitWriter, name: Address, parameters: Address, results: Address): bool {
  beginRecord(unit, RecordKind.FunctionWithResults);
  writeWord(unit, 0);
  writeName(unit, name);
  const areKnown = writeTypes(unit, results) && writeTypes(unit, parameters);
  endRecord(unit);
  return areKnown;
}

function writeTypes(unit: UnitWriter, letters: Address): bool {
  writeWord(unit, textLength(letters) as u32);
  for (let letter = letters; load8(letter) !== 0; letter++) {
    let type: u32 = TypeCode.I32;
    for (; load8(textOf(TYPE_LETTERS) + type - TypeCode.I32) !== load8(letter); type++)
      if (type === TypeCode.Reference) return false;
    writeWord(unit, type);
  }
  return true;
}

function declareFunction(jit: Jit, unit: UnitWriter): Callable | null {
  const answer = onStack<Answer>();
  const problem = beginMessage(jit, onStack<TextBuffer>());
  let callable: Callable | null = null;
  lock(addressOfField(jit.compilerLock));
  let status = compiler.jit_method_session_add(jit.compiler, jit.session, addressOf(unit), addressOf(answer));
  const isDeclared = hasCode(status, answer, problem);
  if (status === Trap.None) compiler.jit_result_code_failure_free(jit.compiler, addressOf(answer));
  if (isDeclared) {
    status = compiler.jit_method_session_callback(jit.compiler, jit.session, jit.functionCount, addressOf(answer));
    jit.functionCount++;
    if (hasCode(status, answer, problem)) callable = addFunction(jit, answer.bytes, answer.sizeOrMessage);
    if (status === Trap.None) compiler.compiler_result_list_u8_failure_free(jit.compiler, addressOf(answer));
  }
  unlock(addressOfField(jit.compilerLock));
  if (callable === null) endMessage(jit, problem);
  return callable;
}

function hasCode(status: u32, answer: Answer, problem: TextBuffer): bool {
  if (status !== Trap.None) appendLiteral(problem, "the compiler has run out of memory");
  else if (answer.isFailure !== 0) appendText(problem, answer.sizeOrMessage);
  return status === Trap.None && answer.isFailure === 0;
}

function beginMessage(jit: Jit, text: TextBuffer): TextBuffer {
  beginText(text, tablesOf(jit).texts, TRAP_TEXT_BYTES);
  return text;
}

function endMessage(jit: Jit, text: TextBuffer): void {
  refuse(jit, Trap.BadArgument, NO_ROOM);
  if (text.next !== text.start) tablesOf(jit).message = endText(text);
}
