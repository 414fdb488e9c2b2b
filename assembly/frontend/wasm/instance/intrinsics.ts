// Builds the graph for the runtime's imports, which `runtime/intrinsics.ts` declares. No other module gets here.

import { Environment } from "../../../ir/builder/environment";
import { binary, confine, unary } from "../../../ir/builder/fold";
import { Op } from "../../../ir/graph/operator";
import { Access, Signature, Type } from "../../../ir/graph/type";
import { STUB_NAMES, Stub, SymbolKind, symbolFor } from "../../../model/abi/symbol";
import { Trap } from "../../../model/abi/trap";
import { EXTRA_INTRINSICS } from "../../../model/code-model";
import { Architecture } from "../../../model/platform";
import { FailureKind, fail } from "../../../support/failure";
import { ModuleContext } from "./context";

const CODE_SIGNATURE = new Signature([Type.I64, Type.I64, Type.I64], [Type.I64]);
const C_SIGNATURE = new Signature(CODE_SIGNATURE.parameters, CODE_SIGNATURE.results, true);
const JUMP_SIGNATURE = new Signature([Type.I64, Type.I64, Type.I64], []);

/** Replaces the arguments on top of the stack with the result. */
export function buildIntrinsic(
  environment: Environment,
  name: string,
  signature: Signature,
  context: ModuleContext,
): void {
  const model = context.model;
  const isArm64 = model.platform.architecture === Architecture.Arm64;
  const stack = environment.stack;
  const stub = name === "currentInstance" ? Stub.CurrentContext : STUB_NAMES.indexOf(name);
  if (stub >= 0 || !environment.isReachable) {
    environment.call(signature, symbolFor(SymbolKind.Stub, stub));
  } else if (name.startsWith("load")) {
    stack.push(environment.load(signature.results[0], accessOf(name), stack.pop(), 0));
  } else if (name.startsWith("store")) {
    const value = stack.pop();
    environment.store(accessOf(name), stack.pop(), 0, value);
  } else if (name.startsWith("atomic")) {
    buildAtomic(environment, name, signature);
  } else if (name === "dataAddress") {
    const base = environment.symbolAddress(symbolFor(SymbolKind.RuntimeData, 0));
    stack.push(binary(environment, Op.Add, base, unary(environment, Op.ZeroExtend32, Type.I64, stack.pop())));
  } else if (name === "staticInstance") {
    stack.push(environment.symbolAddress(symbolFor(SymbolKind.Instance, 0)));
  } else if (name === "profileCounters") {
    stack.push(environment.symbolAddress(symbolFor(SymbolKind.Counter, 0)));
  } else if (name === "stackAllocate") {
    stack.push(environment.reserveFrameBytes(popConstant(environment, name)));
  } else if (name === "trap") {
    environment.trap(popConstant(environment, name) as Trap);
  } else if (name === "callCode") {
    environment.callIndirect(CODE_SIGNATURE, stack.pop());
  } else if (name === "callC") {
    environment.callIndirect(C_SIGNATURE, stack.pop());
  } else if (name === "systemData") {
    stack.push(environment.symbolAddress(symbolFor(SymbolKind.SystemData, 0)));
  } else if (name === "jumpToCode") {
    environment.callIndirect(JUMP_SIGNATURE, stack.pop(), true);
  } else if (name === "confine") {
    const bound = stack.pop();
    stack.push(confine(environment, stack.pop(), bound));
  } else if (name === "systemCallNumber") {
    const onArm64 = popConstant(environment, name);
    const onX64 = popConstant(environment, name);
    context.systemCalls.push(isArm64 ? onArm64 : onX64);
    stack.push(environment.constant(Type.I64, isArm64 ? onArm64 : onX64));
  } else if (name === "isLibrary") {
    stack.push(environment.constant(Type.I32, i64(model.isHosted)));
  } else if (EXTRA_INTRINSICS.includes(name)) {
    stack.push(environment.constant(Type.I32, (model.extras >> EXTRA_INTRINSICS.indexOf(name)) & 1));
  } else {
    assert(name === "isArm64");
    stack.push(environment.constant(Type.I32, i64(isArm64)));
  }
}

function buildAtomic(environment: Environment, name: string, signature: Signature): void {
  const stack = environment.stack;
  const replacement = signature.parameters.length > 2 ? stack.pop() : null;
  const value = signature.parameters.length > 1 ? stack.pop() : null;
  const address = stack.pop();
  if (signature.results.length === 0) {
    environment.atomic(Op.AtomicStore, Type.None, Access.Whole, address, value);
    return;
  }
  const change = replacement ? Op.AtomicCompareExchange : name.includes("Add") ? Op.AtomicAdd : Op.AtomicExchange;
  const op = value ? change : Op.AtomicLoad;
  stack.push(environment.atomic(op, signature.results[0], Access.Whole, address, value, replacement));
}

function accessOf(name: string): Access {
  return name.endsWith("8") ? Access.Unsigned8 : name.endsWith("16") ? Access.Unsigned16 : Access.Whole;
}

function popConstant(environment: Environment, name: string): i32 {
  const argument = environment.stack.pop();
  if (!argument.isConstant)
    fail(FailureKind.Internal, `the runtime calls ${name} with an argument that is no constant`);
  return argument.index;
}
