// Validates and builds the instructions on tables.

import { Trap } from "../abi/trap";
import { Access, Type } from "../graph/type";
import { Body } from "./body";
import { BULK_OPERANDS } from "./memory-instructions";
import { NO_INDEX, ValueType } from "./module";
import { Opcode } from "./opcodes";
import { typeName } from "./types";

export function decodeTableInstruction(body: Body, opcode: Opcode): void {
  if (opcode === Opcode.TableInit || opcode === Opcode.ElementDrop) {
    decodeSegmentInstruction(body, opcode);
    return;
  }
  const table = readTable(body);
  if (table === NO_INDEX) return;
  const environment = body.environment;
  const operands = body.operands;
  const instance = body.instance;
  const stack = environment.stack;
  const elementType = body.module.tables[table].elementType;
  switch (opcode) {
    case Opcode.TableSize:
      operands.push(ValueType.I32, instance.tableLength(table));
      break;
    case Opcode.TableGet: {
      const address = instance.elementAddress(table, operands.pop(ValueType.I32), Trap.TableOutOfBounds);
      operands.push(elementType, environment.load(Type.I64, Access.Whole, address, 0));
      break;
    }
    case Opcode.TableSet: {
      const value = operands.pop(elementType);
      const address = instance.elementAddress(table, operands.pop(ValueType.I32), Trap.TableOutOfBounds);
      environment.store(Access.Whole, address, 0, value);
      break;
    }
    case Opcode.TableGrow:
    case Opcode.TableFill: {
      const count = operands.pop(ValueType.I32);
      const value = operands.pop(elementType);
      const start = opcode === Opcode.TableFill ? operands.pop(ValueType.I32) : null;
      stack.push(instance.tableRecord(table));
      if (start) stack.push(start);
      stack.push(value);
      stack.push(count);
      instance.callRuntime(start ? "tableFill" : "tableGrow");
      if (!start) operands.push(ValueType.I32, stack.pop());
      break;
    }
    default: {
      const source = readTable(body);
      if (source === NO_INDEX) return;
      expectElements(body, table, body.module.tables[source].elementType);
      operands.handOver(BULK_OPERANDS);
      environment.insertBelow(3, instance.tableRecord(table));
      environment.insertBelow(3, instance.tableRecord(source));
      instance.callRuntime("tableCopy");
    }
  }
}

function decodeSegmentInstruction(body: Body, opcode: Opcode): void {
  const environment = body.environment;
  const instance = body.instance;
  const segment = body.readIndex(body.module.elementSegments.length, "elem segment");
  if (opcode === Opcode.ElementDrop) {
    environment.stack.push(instance.address);
    environment.stack.push(environment.constant(Type.I32, segment));
    instance.callRuntime("elementDrop");
    return;
  }
  const table = readTable(body);
  if (segment === NO_INDEX || table === NO_INDEX) return;
  expectElements(body, table, body.module.elementSegments[segment].elementType);
  body.operands.handOver(BULK_OPERANDS);
  environment.insertBelow(3, instance.address);
  environment.insertBelow(3, instance.tableRecord(table));
  environment.insertBelow(3, environment.constant(Type.I32, segment));
  instance.callRuntime("tableInit");
}

export function readTable(body: Body): i32 {
  return body.readIndex(body.module.tables.length, "table");
}

export function expectElements(body: Body, table: i32, expected: ValueType): void {
  const found = body.module.tables[table].elementType;
  if (found !== expected) {
    body.operands.reject(`type mismatch: table ${table} holds ${typeName(found)}, not ${typeName(expected)}`);
  }
}
