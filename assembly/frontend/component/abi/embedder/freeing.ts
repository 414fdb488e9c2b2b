// Frees the lists and strings in a value, and leaves them empty. It follows only pointers that the instance has given out.

import { RuntimeFunction } from "../../../../../build/generated/runtime-functions";
import { ValueType } from "../../../wasm/module/module";
import { Trait, Type } from "../../types/type";
import { Code } from "../code";
import { Glue } from "../glue";
import { Place } from "../place";
import { elementOf, Walk } from "./walk";

export function freeValue(glue: Glue, code: Code, type: Type, place: Place): void {
  new Freeing().visit(glue, code, type, place);
}

class Freeing extends Walk {
  constructor() {
    super("free", Trait.Pointers);
  }

  visitRange(glue: Glue, code: Code, type: Type, place: Place): void {
    const element = elementOf(type);
    const start = place.readWord(code).keep(ValueType.I64);
    if (element.has(Trait.Pointers)) {
      place.length.readWord(glue.pushInstance(code).get(start)).long(element.embedded.size);
      const count = glue.callRuntime(code, RuntimeFunction.embedderOwnedCount).keep(ValueType.I64);
      this.visitElements(glue, code, element, code.get(start).keep(ValueType.I64), count);
    }
    glue.callRuntime(glue.pushInstance(code).get(start), RuntimeFunction.embedderFree);
    const zero = code.long(0).keep(ValueType.I64);
    place.writeWord(code, zero);
    place.length.writeWord(code, zero);
  }
}
