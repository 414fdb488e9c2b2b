// Goes through a value in the embedder's memory. As for a transfer, each compound type has one function.

import { ValueType } from "../../../wasm/module/module";
import { signatureOf } from "../../types/signature";
import { primitive, Trait, Type, TypeKind } from "../../types/type";
import { TYPE_NAMES } from "../../types/wording";
import { Code } from "../code";
import { Glue, identityOf, Task } from "../glue";
import { Place } from "../place";
import { Side } from "../side";
import { branchOnPayload, endPayload } from "../transfer";

export abstract class Walk {
  constructor(
    private readonly verb: string,
    /** A type without it is skipped. */
    private readonly trait: Trait,
  ) {}

  visit(glue: Glue, code: Code, type: Type, place: Place): void {
    if (!type.has(this.trait)) return;
    if (type.isScalar) {
      this.visitScalar(glue, code, type, place);
      return;
    }
    const name = `canon ${this.verb} ${TYPE_NAMES[type.kind]}`;
    const task = new WalkTask(this, type);
    place
      .pushPointer(code)
      .call(glue.request(`${this.verb} ${identityOf(type)}`, signatureOf([ValueType.I64], []), name, task));
  }

  /** Uses up the locals `start` and `count`. */
  visitElements(glue: Glue, code: Code, element: Type, start: i32, count: i32): void {
    if (!element.has(this.trait)) return;
    this.visit(glue, code.beginCounting(count), element, Place.inMemory(Side.embedder(glue, false), start));
    code.advance(start, element.embedded.size).endCounting(count);
  }

  visitScalar(_glue: Glue, _code: Code, _type: Type, _place: Place): void {}

  /** Before the payload. */
  visitDiscriminant(_glue: Glue, _code: Code, _variant: Type, _discriminant: i32): void {}

  /** A list, a map or a string. */
  abstract visitRange(glue: Glue, code: Code, type: Type, place: Place): void;
}

class WalkTask extends Task {
  constructor(
    private readonly walk: Walk,
    private readonly type: Type,
  ) {
    super();
    this.isInterruptible = false;
  }

  write(glue: Glue, code: Code): void {
    const walk = this.walk;
    const type = this.type;
    const place = Place.inMemory(Side.embedder(glue, false), 0);
    if (type.isRecord) {
      const fields = place.fields(type);
      for (let i = 0; i < fields.length; i++) walk.visit(glue, code, type.children[i]!, fields[i]);
    } else if (type.isVariant) {
      const discriminant = place.read(code, ValueType.I32, type.embedded.discriminantBytes).keep(ValueType.I32);
      walk.visitDiscriminant(glue, code, type, discriminant);
      const payloads = branchOnPayload(code, type, discriminant);
      for (let i = 0; i < payloads.length; i++) {
        walk.visit(glue, code, payloads[i], place.payloadOf(type));
        endPayload(code, payloads.length - 1 - i);
      }
    } else if (type.kind === TypeKind.FixedList) {
      walk.visitElements(glue, code, type.element, 0, code.long(type.fixedLength).keep(ValueType.I64));
    } else {
      walk.visitRange(glue, code, type, place);
    }
  }
}

/** Of a list, a map or a string. */
export function elementOf(range: Type): Type {
  return range.kind === TypeKind.String ? primitive(TypeKind.U8) : range.element;
}
