// Validates the instructions of exception handling, in both encodings. Gyre does not build them.

import { hasFailed } from "../support/failure";
import { Body } from "./body";
import { ControlStack } from "./control-stack";
import { Feature } from "./features";
import { NO_INDEX, ValueType } from "./module";
import { Opcode } from "./opcodes";
import { isSubtype, nonNull } from "./types";

/** In the kind of a `try_table`'s clause. */
const GIVES_REFERENCE: u32 = 1;
const CATCHES_ALL: u32 = 2;

const NO_VALUES: StaticArray<ValueType> = [];

export function validateExceptionInstruction(body: Body, control: ControlStack, opcode: Opcode): void {
  const isCurrent = opcode === Opcode.Throw || opcode === Opcode.ThrowRef || opcode === Opcode.TryTable;
  if (!body.admits(isCurrent ? Feature.Exceptions : Feature.LegacyExceptions)) return;
  const operands = body.operands;
  switch (opcode) {
    case Opcode.Throw:
      operands.expect(readTagValues(body));
      operands.abandon();
      break;
    case Opcode.ThrowRef:
      operands.pop(ValueType.ExnRef);
      operands.abandon();
      break;
    case Opcode.TryTable: {
      const type = control.readBlockType();
      for (let left = body.reader.unsigned32(); left > 0 && !hasFailed(); left--) validateClause(body, control);
      control.beginTry(opcode, type);
      break;
    }
    case Opcode.Try:
      control.beginTry(opcode, control.readBlockType());
      break;
    case Opcode.Catch:
    case Opcode.CatchAll:
      control.beginHandler(opcode, opcode === Opcode.Catch ? readTagValues(body) : NO_VALUES);
      break;
    case Opcode.Delegate:
      if (control.innermost.kind !== Opcode.Try) body.reader.reject("delegate without a try");
      if (!hasFailed()) control.end();
      control.readTarget();
      break;
    default: {
      const kind = control.readTarget().kind;
      if (kind !== Opcode.Catch && kind !== Opcode.CatchAll) operands.reject("invalid rethrow label");
      operands.abandon();
    }
  }
}

function readTagValues(body: Body): StaticArray<ValueType> {
  const module = body.module;
  const tag = body.readIndex(module.tags.length, "tag");
  return tag === NO_INDEX ? NO_VALUES : module.types[module.tags[tag]].parameters;
}

function validateClause(body: Body, control: ControlStack): void {
  const kind = body.reader.byte();
  if (kind > (GIVES_REFERENCE | CATCHES_ALL)) body.reader.reject("malformed catch clause");
  const values = kind & CATCHES_ALL ? NO_VALUES : readTagValues(body);
  const label = control.readTarget().labelTypes;
  let fits: bool = label.length === values.length + (kind & GIVES_REFERENCE ? 1 : 0);
  for (let i = 0; fits && i < label.length; i++) {
    fits = isSubtype(body.module, i < values.length ? values[i] : nonNull(ValueType.ExnRef), label[i]);
  }
  if (!fits) body.operands.reject("type mismatch: a catch clause gives other values than its label takes");
}
