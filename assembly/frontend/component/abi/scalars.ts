// The values that are one core value. A float keeps its bits: the canonical ABI lets a NaN arrive as any NaN.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { Violation } from "../../../model/abi/component";
import { ValueType } from "../../wasm/module/module";
import { ComponentInstance, RuntimeResource, resourceOf } from "../instantiate/items";
import { Type, TypeKind } from "../types/type";
import { Code, Numeric } from "./code";
import { receiveFromEmbedder, sendToEmbedder } from "./embedder/resources";
import { Glue } from "./glue";
import { Place } from "./place";
import { Side } from "./side";

const FIRST_SURROGATE: i32 = 0xd800;
const SURROGATE_COUNT: i32 = 0x800;
const CODE_POINT_COUNT: i32 = 0x11_0000;

export function transferScalar(glue: Glue, code: Code, type: Type, from: Place, to: Place): void {
  const source = from.side.layoutOf(type);
  const target = to.side.layoutOf(type);
  if (type.kind === TypeKind.Char)
    glue.trapIf(testCharacter(from.read(code, ValueType.I32, source.size as u32)), Violation.BadCharacter);
  // A guest's memory is not shared, so it reads the same again.
  from.read(to.beginWrite(code), source.flat[0], source.size as u32);
  if (type.isHandle) transferHandle(glue, code, type, from.side, to.side);
  else normalize(code, type);
  to.endWrite(code, target.flat[0], target.size as u32);
}

/** Gives the value on top of the stack the one bit pattern that stands for it. */
export function normalize(code: Code, type: Type): Code {
  switch (type.kind) {
    case TypeKind.Bool:
      return code.op(Numeric.I32IsZero).op(Numeric.I32IsZero);
    case TypeKind.S8:
      return code.op(Numeric.I32Extend8);
    case TypeKind.U8:
      return code.int(u8.MAX_VALUE).op(Numeric.I32And);
    case TypeKind.S16:
      return code.op(Numeric.I32Extend16);
    case TypeKind.U16:
      return code.int(u16.MAX_VALUE).op(Numeric.I32And);
    case TypeKind.Flags:
      return code.int(u32.MAX_VALUE >> (32 - type.labels.length)).op(Numeric.I32And);
    default:
      return code;
  }
}

/** Replaces it with whether it is invalid. The exclusive or moves the surrogates to 0, and the subtraction past all others. */
export function testCharacter(code: Code): Code {
  code.int(FIRST_SURROGATE).op(Numeric.I32Xor).int(SURROGATE_COUNT).op(Numeric.I32Subtract);
  return code.int(CODE_POINT_COUNT - SURROGATE_COUNT).op(Numeric.I32AboveOrEqual);
}

/** The runtime has no table: its handles are the representations. */
function transferHandle(glue: Glue, code: Code, type: Type, from: Side, to: Side): void {
  const resource = resourceOf(type.element);
  const giver = from.owner;
  const taker = to.owner;
  const isOwn = type.kind === TypeKind.Own;
  // No function of the runtime takes an owned handle or calls a guest, so nothing can remove one that it has borrowed.
  const lending =
    taker !== null || to.isEmbedder ? RuntimeFunction.componentLend : RuntimeFunction.componentRepresentation;
  if (giver) callOnHandle(glue, code, isOwn ? RuntimeFunction.componentTake : lending, giver, resource);
  if (from.isEmbedder) receiveFromEmbedder(glue, code, resource, isOwn);
  if (to.isEmbedder) sendToEmbedder(glue, code, resource, isOwn);
  if (taker === null || (!isOwn && taker === resource.implementer)) return;
  callOnHandle(
    glue,
    code,
    isOwn ? RuntimeFunction.componentAddOwned : RuntimeFunction.componentAddBorrowed,
    taker,
    resource,
  );
}

/** Takes an index or a representation from the stack. */
export function callOnHandle(
  glue: Glue,
  code: Code,
  callee: RuntimeFunction,
  owner: ComponentInstance,
  resource: RuntimeResource,
): Code {
  return glue.callRuntime(glue.pushState(code).int(owner.index).int(resource.number), callee);
}
