// Prints a value in the host's memory as WAVE. As in a transfer, each compound type has a function of its own.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { ValueType } from "../../wasm/module/module";
import { Opcode } from "../../wasm/scan/opcodes";
import { signatureOf } from "../types/signature";
import { Type, TypeKind } from "../types/type";
import { Code, Numeric } from "./code";
import { Glue, identityOf, Task } from "./glue";
import { Place } from "./place";
import { normalize } from "./scalars";
import { Side } from "./side";

/** Labels that a `%` tells from the values of these names. */
const WAVE_KEYWORDS: StaticArray<string> = ["true", "false", "some", "none", "ok", "err", "inf", "nan"];

export function printValue(glue: Glue, code: Code, type: Type, place: Place): void {
  const task = new PrintTask(type, place.side);
  const key = `print ${identityOf(type)}`;
  place.pushPointer(code).call(glue.request(key, signatureOf([ValueType.I64], []), "canon print", task));
}

/** Of ASCII. */
export function printText(glue: Glue, code: Code, text: string): Code {
  for (let start = 0; start < text.length; start += 8) {
    let packed: i64 = 0;
    for (let i = min(start + 8, text.length) - 1; i >= start; i--) packed = (packed << 8) | (text.charCodeAt(i) as i64);
    glue.callRuntime(glue.pushState(code.long(packed)), RuntimeFunction.componentPrintPacked);
  }
  return code;
}

class PrintTask extends Task {
  constructor(
    private readonly type: Type,
    private readonly side: Side,
  ) {
    super();
  }

  write(glue: Glue, code: Code): void {
    const type = this.type;
    const kind = type.kind;
    const place = Place.inMemory(this.side, 0);
    if (type.isRecord) printFields(glue, code, type, place);
    else if (type.isVariant) printCase(glue, code, type, place);
    else if (kind === TypeKind.Flags) printFlags(glue, code, type, place);
    else if (kind === TypeKind.Own) printText(glue, code, "<resource>");
    else if (kind === TypeKind.Bool) printBool(glue, code, place);
    else if (kind <= TypeKind.String) printPrimitive(glue, code, type, place);
    else printElements(glue, code, type, place);
  }
}

function printBool(glue: Glue, code: Code, place: Place): void {
  printText(glue, place.read(code, ValueType.I32, 1).open(Opcode.If), "true");
  printText(glue, code.op(Opcode.Else), "false").end();
}

function printPrimitive(glue: Glue, code: Code, type: Type, place: Place): void {
  const kind = type.kind;
  const coreType = type.wide.flat[0];
  const isSigned = kind === TypeKind.S8 || kind === TypeKind.S16 || kind === TypeKind.S32 || kind === TypeKind.S64;
  if (kind === TypeKind.String) place.length.readWord(place.readWord(code));
  else normalize(place.read(code, coreType, type.wide.size as u32), type);
  if (kind < TypeKind.S64) code.op(isSigned ? Numeric.SignExtend : Numeric.ZeroExtend);
  let printer = isSigned ? RuntimeFunction.componentPrintSigned : RuntimeFunction.componentPrintUnsigned;
  if (kind === TypeKind.F32) printer = RuntimeFunction.componentPrintF32;
  if (kind === TypeKind.F64) printer = RuntimeFunction.componentPrintF64;
  if (kind === TypeKind.Char) printer = RuntimeFunction.componentPrintChar;
  if (kind === TypeKind.String) printer = RuntimeFunction.componentPrintString;
  glue.callRuntime(glue.pushState(code), printer);
}

/** Before each member. The local `hasMember` starts as 0. */
function printSeparator(glue: Glue, code: Code, hasMember: i32): Code {
  return printText(glue, code.get(hasMember).open(Opcode.If), ", ").end().int(1).set(hasMember);
}

/** A record leaves out the fields that are `none`. */
function printFields(glue: Glue, code: Code, type: Type, place: Place): void {
  const isTuple = type.kind === TypeKind.Tuple;
  const hasMember = code.addLocal(ValueType.I32);
  printText(glue, code, isTuple ? "(" : "{");
  let at = place;
  for (let i = 0; i < type.children.length; i++) {
    const field = type.children[i]!;
    const isOptional = !isTuple && field.kind === TypeKind.Option;
    at = at.aligned(place, field);
    if (isOptional) at.read(code, ValueType.I32, 1).open(Opcode.If);
    printText(glue, printSeparator(glue, code, hasMember), isTuple ? "" : `${type.labels[i]}: `);
    printValue(glue, code, field, at);
    if (isOptional) code.end();
    at = at.behind(field);
  }
  printText(glue, code.get(hasMember).op(Numeric.I32IsZero).open(Opcode.If), ":").end();
  printText(glue, code, isTuple ? ")" : "}");
}

function printCase(glue: Glue, code: Code, type: Type, place: Place): void {
  const discriminant = place.read(code, ValueType.I32, type.wide.discriminantBytes).keep(ValueType.I32);
  for (let i = 0; i < type.children.length; i++) {
    const payload = type.children[i];
    const label = caseLabel(type, i);
    const prefix = type.labels.length > 0 && WAVE_KEYWORDS.includes(label) ? "%" : "";
    printText(glue, code.get(discriminant).int(i).op(Numeric.I32Equal).open(Opcode.If), prefix + label);
    if (payload) {
      printValue(glue, printText(glue, code, "("), payload, place.payloadOf(type));
      printText(glue, code, ")");
    }
    code.op(Opcode.Return).end();
  }
}

export function caseLabel(type: Type, index: i32): string {
  if (type.kind === TypeKind.Option) return index === 0 ? "none" : "some";
  if (type.kind === TypeKind.Result) return index === 0 ? "ok" : "err";
  return type.labels[index];
}

function printFlags(glue: Glue, code: Code, type: Type, place: Place): void {
  const hasMember = code.addLocal(ValueType.I32);
  printText(glue, code, "{");
  for (let i = 0; i < type.labels.length; i++) {
    place
      .read(code, ValueType.I32, type.wide.size as u32)
      .int(1 << i)
      .op(Numeric.I32And)
      .open(Opcode.If);
    printText(glue, printSeparator(glue, code, hasMember), type.labels[i]).end();
  }
  printText(glue, code, "}");
}

function printElements(glue: Glue, code: Code, type: Type, place: Place): void {
  const isFixed = type.kind === TypeKind.FixedList;
  const cursor = (isFixed ? place.pushPointer(code) : place.readWord(code)).keep(ValueType.I64);
  const count = (isFixed ? code.long(type.fixedLength) : place.length.readWord(code)).keep(ValueType.I64);
  const hasMember = code.addLocal(ValueType.I32);
  printSeparator(glue, printText(glue, code, "[").beginCounting(count), hasMember);
  printValue(glue, code, type.element, Place.inMemory(place.side, cursor));
  printText(glue, code.advance(cursor, type.element.wide.size).endCounting(count), "]");
}
