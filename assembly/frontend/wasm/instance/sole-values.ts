// The immutable fields that have one value in all of a closed world's objects of a type. That is known of a type that only
// constant expressions allocate, as is usual for method tables: a method that no subclass overrides is then one function.

import { ConstructionKind } from "../../../model/abi/construction";
import { HeapType, MUTABLE } from "../../../model/abi/type-bits";
import { DefinedType, Initializer, Module, NO_INDEX } from "../module/module";
import { Survey } from "../scan/survey";

export class SoleValues {
  /** By canonical type index, and then by field. Null for one with several values. */
  private readonly values: Map<i32, StaticArray<Initializer | null>> = new Map<i32, StaticArray<Initializer | null>>();

  constructor(module: Module, survey: Survey) {
    const types = module.types;
    for (let i = 0; i < module.constructions.length; i++) {
      const construction = module.constructions[i];
      if (construction.kind === ConstructionKind.Struct) this.add(types, construction.typeIndex, construction.operands);
    }
    for (let i = 0; i < types.length; i++)
      if (survey.allocates(i) && types[i].kind === HeapType.Struct) this.add(types, types[i].canonicalIndex, []);
  }

  of(type: DefinedType, field: i32): Initializer | null {
    const isKnown = (type.fields[field] & MUTABLE) === 0 && this.values.has(type.canonicalIndex);
    return isKnown ? this.values.get(type.canonicalIndex)[field] : null;
  }

  /** An object is one of all its supertypes too. Without operands, its fields may hold anything. */
  private add(types: DefinedType[], typeIndex: i32, operands: Initializer[]): void {
    for (let index = typeIndex; index !== NO_INDEX; index = types[index].supertype) {
      const isFirst = !this.values.has(index);
      if (isFirst) this.values.set(index, new StaticArray<Initializer | null>(types[index].fields.length));
      const values = this.values.get(index);
      for (let i = 0; i < values.length; i++) {
        const operand: Initializer | null = i < operands.length ? operands[i] : null;
        values[i] = isFirst || areEqual(values[i], operand) ? operand : null;
      }
    }
  }
}

function areEqual(first: Initializer | null, second: Initializer | null): bool {
  if (!first || !second) return false;
  return first.kind === second.kind && first.value === second.value && first.upperHalf === second.upperHalf;
}
