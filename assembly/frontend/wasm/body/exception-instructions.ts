// Validates the instructions of exception handling, in both encodings, and has them built.

import { compareWithConstant } from "../../../ir/builder/fold";
import { Condition } from "../../../ir/graph/condition";
import { Trap } from "../../../model/abi/trap";
import { allocateScaffolding } from "../../../support/arena";
import { hasFailed } from "../../../support/failure";
import { Vector } from "../../../support/vector";
import { MAX_BODY_BYTES, readCount } from "../module/limits";
import { NO_INDEX, ValueType } from "../module/module";
import { isSubtype, nonNull } from "../module/types";
import { Immediate } from "../scan/immediates";
import { CATCHES_ALL, GIVES_REFERENCE, Opcode } from "../scan/opcodes";
import { Body } from "./body";
import { ControlStack } from "./control-stack";
import { buildThrow, Clause, raise, valuesOfTag } from "./exceptions";

export function decodeExceptionInstruction(body: Body, control: ControlStack, opcode: Opcode): void {
  const environment = body.environment;
  const operands = body.operands;
  switch (opcode) {
    case Opcode.Throw: {
      const tag = body.firstIndex;
      operands.expect(valuesOfTag(body, tag));
      if (!hasFailed()) buildThrow(body, tag);
      operands.abandon();
      break;
    }
    case Opcode.ThrowRef: {
      const exception = operands.pop(ValueType.ExnRef);
      environment.trapIf(compareWithConstant(environment, Condition.Equal, exception, 0), Trap.NullReference);
      raise(body, exception);
      operands.abandon();
      break;
    }
    case Opcode.Try:
    case Opcode.TryTable: {
      const type = control.readBlockType();
      const clauses = Vector.create<Clause>();
      const count = opcode === Opcode.Try ? 0 : readCount(body.reader, MAX_BODY_BYTES, "catch clauses");
      for (let i = 0; i < count && !hasFailed(); i++) clauses.push(readClause(body, control));
      control.beginTry(opcode, type, clauses);
      break;
    }
    case Opcode.Catch:
    case Opcode.CatchAll:
      control.beginHandler(opcode, opcode === Opcode.Catch ? body.firstIndex : NO_INDEX);
      break;
    case Opcode.Delegate:
      control.delegate();
      break;
    default: {
      const target = control.readTarget();
      if (target.kind !== Opcode.Catch && target.kind !== Opcode.CatchAll) operands.reject("invalid rethrow label");
      if (!hasFailed()) target.attempt.rethrow(body);
      operands.abandon();
    }
  }
}

function readClause(body: Body, control: ControlStack): Clause {
  const clause = allocateScaffolding<Clause>();
  const kind = body.reader.byte();
  if (kind > (GIVES_REFERENCE | CATCHES_ALL)) body.reader.reject("malformed catch clause");
  clause.tag = kind & CATCHES_ALL ? NO_INDEX : body.readDeclaration(Immediate.Tag);
  clause.givesReference = (kind & GIVES_REFERENCE) !== 0;
  const target = control.readTarget();
  const values = valuesOfTag(body, clause.tag);
  const types = target.labelTypes;
  clause.label = target.label;
  let fits: bool = types.length === values.length + i32(clause.givesReference);
  for (let i = 0; fits && i < types.length; i++) {
    fits = isSubtype(body.module, i < values.length ? values[i] : nonNull(ValueType.ExnRef), types[i]);
  }
  if (!fits) body.operands.reject("type mismatch: a catch clause gives other values than its label takes");
  return clause;
}
