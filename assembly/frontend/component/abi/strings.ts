// Strings whose encodings differ, or are not UTF-8. The runtime converts them, and says which `realloc` to call when.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import {
  HOST_RESULT_BYTES,
  MOST_RANGE_BYTES,
  StringEncoding,
  StringRequest,
  UTF16_TAG,
  Violation,
} from "../../../model/abi/component";
import { ValueType } from "../../wasm/module/module";
import { Opcode } from "../../wasm/scan/opcodes";
import { Code, Numeric } from "./code";
import { Glue } from "./glue";
import { Place } from "./place";
import { Side } from "./side";

/** Pops an `i64`: the bytes of the list or string at the pointer. */
export function checkRange(
  glue: Glue,
  code: Code,
  side: Side,
  pointer: i32,
  alignment: u32,
  violation: Violation,
): void {
  const bytes = code.keep(ValueType.I64);
  side.checkAlignment(code, pointer, alignment);
  side.checkBounds(code.get(bytes), pointer, violation);
  glue.trapIf(code.get(bytes).long(MOST_RANGE_BYTES).op(Numeric.I64Above), Violation.TooLong);
}

/** `pointer` and `length`, an `i64`, are locals. */
export function convertString(glue: Glue, code: Code, source: Side, pointer: i32, length: i32, to: Place): void {
  const target = to.side;
  pushByteLength(code, source.encoding, length);
  checkRange(glue, code, source, pointer, source.encoding === StringEncoding.Utf8 ? 1 : 2, Violation.StringOutOfBounds);
  const state = glue.pushState(code).keep(ValueType.I64);
  source.pushAbsolute(code.get(state), pointer).get(length).op(Numeric.Wrap).int(source.encoding).int(target.encoding);
  glue.callRuntime(code, RuntimeFunction.componentBeginString);

  const request = Place.inMemory(Side.host(glue, false), state).at(HOST_RESULT_BYTES, 0);
  const room = code.addLocal(target.addressType);
  code.open(Opcode.Loop).get(room);
  readField(code, request, offsetof<StringRequest>("oldBytes"));
  readField(code, request, offsetof<StringRequest>("alignment"));
  readField(code, request, offsetof<StringRequest>("bytes"));
  target.pushAbsolute(target.callRealloc(code).set(room).get(state), room);
  glue.callRuntime(code, RuntimeFunction.componentContinueString).op(Opcode.BranchIf).number(0).end();
  to.writeWord(code, room);
  to.length.writeWord(code, readField(code, request, offsetof<StringRequest>("length")).keep(ValueType.I32));
}

function readField(code: Code, request: Place, offset: usize): Code {
  return request.at(offset, 0).read(code, ValueType.I32, 4);
}

function pushByteLength(code: Code, encoding: StringEncoding, length: i32): void {
  code.get(length);
  if (encoding === StringEncoding.Utf16) code.long(1).op(Numeric.I64ShiftLeft);
  if (encoding !== StringEncoding.Compact) return;
  code.op(Numeric.Wrap).int(~UTF16_TAG).op(Numeric.I32And).op(Numeric.ZeroExtend);
  code.get(length).op(Numeric.Wrap).int(ctz(UTF16_TAG)).op(Numeric.I32ShiftRight).op(Numeric.ZeroExtend);
  code.op(Numeric.I64ShiftLeft);
}
