// Builds the code that counts for `--profile-generate`. It adds no branch. guidance.ts reads the same counters, which are
// these from the first byte of each instruction on:
//
//   a body's start   entries                        call, call_ref  calls
//   if, br_if        false, true                    call_indirect   calls, and the two commonest targets
//   br_table         each label, the default last   loop            iterations

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { binary, choose, compareWithConstant, unary, withConstant } from "../../../ir/builder/fold";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { Access, Type } from "../../../ir/graph/type";
import { COUNTER_BYTES } from "../../../model/abi/profile";
import { SymbolKind, symbolFor } from "../../../model/abi/symbol";
import { hasFailed } from "../../../support/failure";
import { Body } from "./body";

export function countPassage(body: Body, counter: i32): void {
  if (isBuilt(body)) increment(body, addressOf(body, counter));
}

export function countCondition(body: Body, condition: Node): void {
  if (isBuilt(body)) countOneOf(body, compareWithConstant(body.environment, Condition.NotEqual, condition, 0));
}

export function countCase(body: Body, index: Node, caseCount: i32): void {
  if (!isBuilt(body)) return;
  const environment = body.environment;
  const isCase = compareWithConstant(environment, Condition.Below, index, caseCount);
  countOneOf(body, choose(environment, isCase, index, environment.constant(Type.I32, caseCount)));
}

export function countIndirectCall(body: Body, index: Node): void {
  if (!isBuilt(body)) return;
  const environment = body.environment;
  increment(body, addressOf(body, body.counter));
  environment.stack.push(addressOf(body, body.counter + 1));
  environment.stack.push(index.type === Type.I64 ? index : unary(environment, Op.ZeroExtend32, Type.I64, index));
  body.instance.callRuntime(RuntimeFunction.countTarget);
}

function isBuilt(body: Body): bool {
  return body.environment.isReachable && !hasFailed();
}

function countOneOf(body: Body, choice: Node): void {
  const environment = body.environment;
  const offset = withConstant(
    environment,
    Op.Multiply,
    unary(environment, Op.ZeroExtend32, Type.I64, choice),
    COUNTER_BYTES,
  );
  increment(body, binary(environment, Op.Add, addressOf(body, body.counter), offset));
}

function addressOf(body: Body, counter: i32): Node {
  return body.environment.symbolAddress(symbolFor(SymbolKind.Counter, counter));
}

/** Not atomically: threads may lose each other's counts, but do not wait for each other. */
function increment(body: Body, address: Node): void {
  const environment = body.environment;
  const count = environment.load(Type.I64, Access.Whole, address, 0);
  environment.store(Access.Whole, address, 0, withConstant(environment, Op.Add, count, 1));
}
