// Moves a value from one side of a call to the other, lifting and lowering it in one step. A scalar takes a few
// instructions in place. Any other type has a function for each pair of sides, which calls those of its parts: so the
// code grows with the number of types and not with their size, and the inliner flattens what is small.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { StringEncoding, Violation } from "../../../model/abi/component";
import { ValueType } from "../../wasm/module/module";
import { Opcode } from "../../wasm/scan/opcodes";
import { signatureOf } from "../types/signature";
import { primitive, Trait, Type, TypeKind } from "../types/type";
import { TYPE_NAMES } from "../types/wording";
import { Code, Numeric } from "./code";
import { Glue, identityOf, Task } from "./glue";
import { Place } from "./place";
import { transferScalar } from "./scalars";
import { Side } from "./side";
import { checkRange, convertString } from "./strings";

export function transfer(glue: Glue, code: Code, type: Type, from: Place, to: Place): void {
  const kind = type.kind;
  if (type.isScalar) {
    transferScalar(glue, code, type, from, to);
    return;
  }
  const sourceFlat = from.side.layoutOf(type).flat;
  const targetFlat = to.side.layoutOf(type).flat;
  const parameters: ValueType[] = from.isFlat ? sourceFlat.slice() : [from.side.addressType];
  if (from.isFlat) from.pushFlat(code, sourceFlat);
  else from.pushPointer(code);
  if (!to.isFlat) {
    parameters.push(to.side.addressType);
    to.pushPointer(code);
  }
  const key = `transfer ${identityOf(type)} ${from.side.key} ${from.isFlat} ${to.side.key} ${to.isFlat}`;
  const task = new TransferTask(type, from.side, from.isFlat, to.side, to.isFlat);
  code.call(
    glue.request(key, signatureOf(parameters, to.isFlat ? targetFlat : []), `canon pass ${TYPE_NAMES[kind]}`, task),
  );
  if (to.isFlat) to.popFlat(code, targetFlat);
}

/** Those of a record, a tuple or a parameter list. */
export function transferFields(glue: Glue, code: Code, type: Type, from: Place, to: Place): void {
  const sources = from.fields(type);
  const targets = to.fields(type);
  for (let i = 0; i < sources.length; i++) transfer(glue, code, type.children[i]!, sources[i], targets[i]);
}

class TransferTask extends Task {
  constructor(
    private readonly type: Type,
    private readonly source: Side,
    private readonly isSourceFlat: bool,
    private readonly target: Side,
    private readonly isTargetFlat: bool,
  ) {
    super();
  }

  write(glue: Glue, code: Code): void {
    const type = this.type;
    const parameterCount = code.signature.parameters.length;
    const results = code.signature.results;
    const from = this.isSourceFlat ? Place.inLocals(this.source, 0, parameterCount) : Place.inMemory(this.source, 0);
    // Locals start as 0, which is what a variant leaves in those that its case does not use.
    for (let i = 0; i < results.length; i++) code.addLocal(results[i]);
    const to = this.isTargetFlat
      ? Place.inLocals(this.target, parameterCount, results.length)
      : Place.inMemory(this.target, parameterCount - 1);
    if (type.isRecord) transferFields(glue, code, type, from, to);
    else if (type.isVariant) transferVariant(glue, code, type, from, to);
    else if (type.kind === TypeKind.FixedList) transferFixedList(glue, code, type, from, to);
    else transferRange(glue, code, type, from, to);
    for (let i = 0; i < results.length; i++) code.get(parameterCount + i);
  }
}

function transferVariant(glue: Glue, code: Code, type: Type, from: Place, to: Place): void {
  const bytes = type.narrow.discriminantBytes;
  const cases = type.children;
  const discriminant = from.read(code, ValueType.I32, bytes).keep(ValueType.I32);
  if (!from.side.isHost)
    glue.trapIf(code.get(discriminant).int(cases.length).op(Numeric.I32AboveOrEqual), Violation.BadDiscriminant);
  to.endWrite(to.beginWrite(code).get(discriminant), ValueType.I32, bytes);
  const payloads = branchOnPayload(code, type, discriminant);
  for (let i = 0; i < payloads.length; i++) {
    transfer(glue, code, payloads[i], from.payloadOf(type), to.payloadOf(type));
    endPayload(code, payloads.length - 1 - i);
  }
}

/** Cases with the same payload share their code. Gives the payloads, for each of which code and `endPayload` follow. */
export function branchOnPayload(code: Code, variant: Type, discriminant: i32): Type[] {
  const cases = variant.children;
  const depths = new Map<Type, i32>();
  for (let i = 0; i < cases.length; i++)
    if (cases[i] !== null && !depths.has(cases[i]!)) depths.set(cases[i]!, depths.size);
  const payloads = depths.keys();
  if (payloads.length === 0) return payloads;
  for (let i = 0; i <= payloads.length; i++) code.open(Opcode.Block);
  code
    .get(discriminant)
    .op(Opcode.BranchTable)
    .number(cases.length - 1);
  for (let i = 0; i < cases.length; i++) code.number(cases[i] !== null ? depths.get(cases[i]!) : payloads.length);
  code.end();
  return payloads;
}

export function endPayload(code: Code, followingCount: i32): void {
  code.op(Opcode.Branch).number(followingCount).end();
}

function transferFixedList(glue: Glue, code: Code, type: Type, from: Place, to: Place): void {
  const element = type.element;
  if (!from.isFlat && !to.isFlat) {
    const source = from.pushPointer(code).keep(from.side.addressType);
    const target = to.pushPointer(code).keep(to.side.addressType);
    transferElements(
      glue,
      code,
      element,
      from.side,
      source,
      to.side,
      target,
      code.long(type.fixedLength).keep(ValueType.I64),
    );
    return;
  }
  let source = from;
  let target = to;
  for (let i: u32 = 0; i < type.fixedLength; i++) {
    transfer(glue, code, element, source, target);
    source = source.behind(element);
    target = target.behind(element);
  }
}

/** `source`, `target` and `count` are locals, which this uses up. */
function transferElements(
  glue: Glue,
  code: Code,
  element: Type,
  from: Side,
  source: i32,
  to: Side,
  target: i32,
  count: i32,
): void {
  if (!element.has(Trait.Gaps)) {
    to.pushAbsolute(code, target);
    from.pushAbsolute(code, source).get(count).long(element.narrow.size).op(Numeric.I64Multiply);
    glue.callRuntime(code, RuntimeFunction.componentCopy);
    return;
  }
  transfer(glue, code.beginCounting(count), element, Place.inMemory(from, source), Place.inMemory(to, target));
  code.advance(source, from.layoutOf(element).size).advance(target, to.layoutOf(element).size).endCounting(count);
}

/** A list, a map or a string. */
function transferRange(glue: Glue, code: Code, type: Type, from: Place, to: Place): void {
  const source = from.side;
  const target = to.side;
  const isString = type.kind === TypeKind.String;
  const pointer = from.readWord(code).keep(source.addressType);
  const count = from.length.readWord(code).coerce(source.addressType, ValueType.I64).keep(ValueType.I64);
  if (isString && (source.encoding !== StringEncoding.Utf8 || target.encoding !== StringEncoding.Utf8)) {
    convertString(glue, code, source, pointer, count, to);
    return;
  }
  const element = isString ? primitive(TypeKind.U8) : type.element;
  const layout = source.layoutOf(element);
  code.get(count).long(layout.size).op(Numeric.I64Multiply);
  checkRange(
    glue,
    code,
    source,
    pointer,
    layout.alignment,
    isString ? Violation.StringOutOfBounds : Violation.ListOutOfBounds,
  );
  if (isString && !source.isHost)
    glue.callRuntime(source.pushAbsolute(glue.pushState(code), pointer).get(count), RuntimeFunction.componentCheckUtf8);
  to.length.writeWord(code, count);
  if (target.readsInPlace && !element.has(Trait.Gaps)) {
    to.writeWord(code, source.pushAbsolute(code, pointer).keep(ValueType.I64));
    return;
  }
  // The host's layout is at most twice as large, so the size fits 32 bits.
  const needed = target.layoutOf(element);
  code
    .constant(target.addressType, 0)
    .int(0)
    .int(needed.alignment)
    .get(count)
    .long(needed.size)
    .op(Numeric.I64Multiply);
  const room = target.callRealloc(code.op(Numeric.Wrap)).keep(target.addressType);
  to.writeWord(code, room);
  transferElements(glue, code, element, source, pointer, target, room, count);
}
