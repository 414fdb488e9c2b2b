// Numbers the types of all the modules of an open world, so that equal types have equal ids.

import { Module, NO_INDEX } from "../wasm/module";
import { SubtypeRanges, TypeInterner } from "../wasm/type-identity";

export class SignatureIds {
  private readonly numbers: Map<Module, i32[]> = new Map<Module, i32[]>();
  private readonly interner: TypeInterner = new TypeInterner();
  /** By the number of a distinct type. */
  private readonly supertypes: i32[] = [];
  private ranges: SubtypeRanges | null = null;

  /** All modules are added before any id is asked for. */
  add(module: Module): void {
    const types = module.types;
    const numbers: i32[] = [];
    for (let start = 0; start < types.length; start += types[start].groupSize) {
      const canonical = types[start].canonicalIndex;
      const fresh = this.supertypes.length;
      const first = canonical < start ? numbers[canonical] : this.interner.intern(types, start, numbers, fresh);
      for (let i = 0; i < types[start].groupSize; i++) {
        const supertype = types[start + i].supertype;
        numbers.push(first + i);
        if (first === fresh) this.supertypes.push(supertype === NO_INDEX ? NO_INDEX : numbers[supertype]);
      }
    }
    this.numbers.set(module, numbers);
  }

  idOf(module: Module, typeIndex: i32): u32 {
    return this.allRanges().firstIds[this.numbers.get(module)[typeIndex]];
  }

  subtypeCountOf(module: Module, typeIndex: i32): u32 {
    return this.allRanges().counts[this.numbers.get(module)[typeIndex]];
  }

  private allRanges(): SubtypeRanges {
    if (!this.ranges) this.ranges = new SubtypeRanges(this.supertypes);
    return this.ranges!;
  }
}
