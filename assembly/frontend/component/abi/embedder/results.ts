// Where a result lies on its way to or from the embedder.

import { RuntimeFunction } from "../../../../../build/generated/runtime-functions";
import { STAGED_BYTES } from "../../../../model/abi/embedder";
import { ValueType } from "../../../wasm/module/module";
import { Type } from "../../types/type";
import { Code } from "../code";
import { Glue } from "../glue";
import { Place } from "../place";
import { placeAt } from "./call-state";

export function needsScratch(result: Type | null): bool {
  return result !== null && result.embedded.size > (STAGED_BYTES as u64);
}

/** It lasts until the innermost scope ends. */
export function allocateScratch(glue: Glue, code: Code, type: Type): Place {
  glue.callRuntime(glue.pushState(code).long(type.embedded.size), RuntimeFunction.componentAllocate);
  return placeAt(glue, code);
}

/** So that what a callback leaves unset is 0, and not what an earlier one gave. The room is rounded up to words. */
export function clearResult(code: Code, type: Type, place: Place): void {
  const count = code.long((type.embedded.size + 7) / 8).keep(ValueType.I64);
  const address = place.pushPointer(code).keep(ValueType.I64);
  const word = Place.inMemory(place.side, address);
  word.endWrite(word.beginWrite(code.beginCounting(count)).long(0), ValueType.I64, 8);
  code.advance(address, 8).endCounting(count);
}

/** A small one goes in pieces as wide as its alignment. */
export function copyResult(glue: Glue, code: Code, type: Type, from: Place, to: Place): void {
  const layout = type.embedded;
  if (needsScratch(type)) {
    glue.callRuntime(from.pushPointer(to.pushPointer(code)).long(layout.size), RuntimeFunction.componentCopy);
    return;
  }
  const piece = layout.alignment === 8 ? ValueType.I64 : ValueType.I32;
  for (let offset: u64 = 0; offset < layout.size; offset += layout.alignment) {
    const target = to.at(offset, 0);
    target.endWrite(from.at(offset, 0).read(target.beginWrite(code), piece, layout.alignment), piece, layout.alignment);
  }
}
