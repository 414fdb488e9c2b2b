// Checks a value of the embedder's as a whole, before any of it is passed. So a bad one is refused, and no guest sees it.

import { RuntimeFunction } from "../../../../../build/generated/runtime-functions";
import { MOST_RANGE_BYTES } from "../../../../model/abi/component";
import { Phrase } from "../../../../model/abi/embedder";
import { ValueType } from "../../../wasm/module/module";
import { resourceOf } from "../../instantiate/items";
import { Trait, Type, TypeKind } from "../../types/type";
import { Code, Numeric } from "../code";
import { Glue } from "../glue";
import { Place } from "../place";
import { testCharacter } from "../scalars";
import { refuseIf } from "./call-state";
import { checkFromEmbedder } from "./resources";
import { elementOf, Walk } from "./walk";

export function checkValue(glue: Glue, code: Code, type: Type, place: Place): void {
  new Checking().visit(glue, code, type, place);
}

class Checking extends Walk {
  constructor() {
    super("check", Trait.Constraints);
  }

  visitScalar(glue: Glue, code: Code, type: Type, place: Place): void {
    place.read(code, type.embedded.flat[0], type.embedded.size as u32);
    if (type.isHandle) checkFromEmbedder(glue, code, resourceOf(type.element), type.kind === TypeKind.Own);
    else if (type.kind === TypeKind.Char) refuseIf(glue, testCharacter(code), Phrase.BadCharacter);
    else refuseIf(glue, code.int(~(u32.MAX_VALUE >> (32 - type.labels.length))).op(Numeric.I32And), Phrase.BadFlags);
  }

  visitDiscriminant(glue: Glue, code: Code, variant: Type, discriminant: i32): void {
    code.get(discriminant).int(variant.children.length).op(Numeric.I32AboveOrEqual);
    refuseIf(glue, code, Phrase.BadDiscriminant);
  }

  visitRange(glue: Glue, code: Code, type: Type, place: Place): void {
    const element = elementOf(type);
    const start = place.readWord(code).keep(ValueType.I64);
    const count = place.length.readWord(code).keep(ValueType.I64);
    code.get(start).op(Numeric.I64IsZero).get(count).long(0).op(Numeric.I64NotEqual).op(Numeric.I32And);
    refuseIf(glue, code, Phrase.NullRange);
    refuseIf(
      glue,
      code
        .get(count)
        .long(MOST_RANGE_BYTES / element.embedded.size)
        .op(Numeric.I64Above),
      Phrase.TooLong,
    );
    if (type.kind === TypeKind.String)
      glue.callRuntime(glue.pushInstance(code).get(start).get(count), RuntimeFunction.embedderCheckUtf8);
    this.visitElements(glue, code, element, start, count);
  }
}
