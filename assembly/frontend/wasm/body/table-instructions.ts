// Validates and builds the instructions on tables.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { Access, Type } from "../../../ir/graph/type";
import { Trap } from "../../../model/abi/trap";
import { ValueType } from "../module/module";
import { isSubtype, typeName } from "../module/types";
import { machineType, Opcode } from "../scan/opcodes";
import { narrowerOf, popWidened, pushNarrowed, widen } from "./addresses";
import { Body } from "./body";

export function decodeTableInstruction(body: Body, opcode: Opcode): void {
  if (opcode === Opcode.TableInit || opcode === Opcode.ElementDrop) {
    decodeSegmentInstruction(body, opcode);
    return;
  }
  const table = body.firstIndex;
  const environment = body.environment;
  const operands = body.operands;
  const instance = body.instance;
  const stack = environment.stack;
  const elementType = body.module.tables[table].elementType;
  const type = body.module.tables[table].limits.addressType;
  switch (opcode) {
    case Opcode.TableSize:
      operands.push(
        type,
        type === ValueType.I64 ? widen(environment, instance.tableLength(table)) : instance.tableLength(table),
      );
      break;
    case Opcode.TableGet: {
      const address = instance.elementAddress(table, operands.pop(type), Trap.TableOutOfBounds);
      operands.push(elementType, environment.load(machineType(elementType), Access.Whole, address, 0));
      break;
    }
    case Opcode.TableSet: {
      const value = operands.pop(elementType);
      const address = instance.elementAddress(table, operands.pop(type), Trap.TableOutOfBounds);
      environment.store(Access.Whole, address, 0, value);
      break;
    }
    case Opcode.TableGrow:
    case Opcode.TableFill: {
      const count = popWidened(body, type);
      const value = operands.pop(elementType);
      const start = opcode === Opcode.TableFill ? popWidened(body, type) : null;
      stack.push(instance.tableRecord(table));
      if (start) stack.push(start);
      stack.push(value);
      stack.push(count);
      instance.callRuntime(start ? RuntimeFunction.tableFill : RuntimeFunction.tableGrow);
      if (!start) pushNarrowed(body, type, stack.pop());
      break;
    }
    default: {
      const source = body.secondIndex;
      expectElements(body, source, elementType);
      handOverRange(body, type, body.module.tables[source].limits.addressType);
      environment.insertBelow(3, instance.tableRecord(table));
      environment.insertBelow(3, instance.tableRecord(source));
      instance.callRuntime(RuntimeFunction.tableCopy);
    }
  }
}

function decodeSegmentInstruction(body: Body, opcode: Opcode): void {
  const environment = body.environment;
  const instance = body.instance;
  const segment = body.firstIndex;
  if (opcode === Opcode.ElementDrop) {
    environment.stack.push(instance.address);
    environment.stack.push(environment.constant(Type.I32, segment));
    instance.callRuntime(RuntimeFunction.elementDrop);
    return;
  }
  const table = body.secondIndex;
  const target = body.module.tables[table];
  if (!isSubtype(body.module, body.module.elementSegments[segment].elementType, target.elementType)) {
    body.operands.reject(`type mismatch: segment ${segment} cannot fill a table of ${typeName(target.elementType)}`);
  }
  handOverRange(body, target.limits.addressType, ValueType.I32);
  environment.insertBelow(3, instance.address);
  environment.insertBelow(3, instance.tableRecord(table));
  environment.insertBelow(3, environment.constant(Type.I32, segment));
  instance.callRuntime(RuntimeFunction.tableInit);
}

/** Leaves a target, a source and a count for a call of the runtime to take. */
function handOverRange(body: Body, targetType: ValueType, sourceType: ValueType): void {
  const stack = body.environment.stack;
  const count = popWidened(body, narrowerOf(targetType, sourceType));
  const source = popWidened(body, sourceType);
  const target = popWidened(body, targetType);
  stack.push(target);
  stack.push(source);
  stack.push(count);
}

export function expectElements(body: Body, table: i32, expected: ValueType): void {
  const found = body.module.tables[table].elementType;
  if (!isSubtype(body.module, found, expected)) {
    body.operands.reject(`type mismatch: table ${table} holds ${typeName(found)}, not ${typeName(expected)}`);
  }
}
