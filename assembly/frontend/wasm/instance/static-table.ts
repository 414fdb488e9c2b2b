// The content of a table that nothing writes, from which indirect calls can be made direct.

import { InitializerKind, Module, NO_INDEX, SegmentMode } from "../module/module";

/** Bounds the compiler's memory: a table may declare far more entries than its segments fill. */
const MOST_ENTRIES: u64 = 1 << 20;
/** Each costs its entries, and a pass over the types and the segments. Toolchains use one. */
export const MOST_STATIC_TABLES: i32 = 4;
/** In place of a function's index. */
const SEVERAL: i32 = -2;

export class StaticTable {
  /** By canonical type index: the one function of that type in the table. */
  private readonly soleFunctions: StaticArray<i32>;
  holdsImports: bool = false;

  /** Null unless all of the content is known now. */
  static of(module: Module, table: i32): StaticTable | null {
    const length = module.tables[table].limits.minimum as u64;
    if (length > MOST_ENTRIES || module.tables[table].initializer) return null;
    const functions = new StaticArray<i32>(length as i32).fill(NO_INDEX);
    for (let i = 0; i < module.elementSegments.length; i++) {
      const segment = module.elementSegments[i];
      if (segment.mode !== SegmentMode.Active || segment.table !== table) continue;
      const offset = segment.offset!;
      const count = segment.items.length as u64;
      if (offset.kind !== InitializerKind.Constant || offset.value > length || count > length - offset.value)
        return null;
      for (let j = 0; j < segment.items.length; j++) {
        const item = segment.items[j];
        if (item.kind !== InitializerKind.Function && item.kind !== InitializerKind.Constant) return null;
        if (item.kind === InitializerKind.Function && !hasKnownType(module, item.value as i32)) return null;
        functions[(offset.value as i32) + j] = item.kind === InitializerKind.Function ? (item.value as i32) : NO_INDEX;
      }
    }
    return new StaticTable(module, functions);
  }

  private constructor(
    private readonly module: Module,
    private readonly functions: StaticArray<i32>,
  ) {
    const sole = new StaticArray<i32>(module.types.length).fill(NO_INDEX);
    for (let i = 0; i < functions.length; i++) {
      if (functions[i] === NO_INDEX) continue;
      if (functions[i] < module.importedFunctionCount) this.holdsImports = true;
      const type = module.types[module.functionTypes[functions[i]]].canonicalIndex;
      sole[type] = sole[type] === NO_INDEX || sole[type] === functions[i] ? functions[i] : SEVERAL;
    }
    this.soleFunctions = sole;
  }

  /** The function in an entry, if it has the type; else `NO_INDEX`. */
  functionAt(index: u64, typeIndex: i32): i32 {
    const found = index < (this.functions.length as u64) ? this.functions[index as i32] : NO_INDEX;
    const type = this.module.types[typeIndex].canonicalIndex;
    return found !== NO_INDEX && this.module.types[this.module.functionTypes[found]].canonicalIndex === type
      ? found
      : NO_INDEX;
  }

  /** The only function that a call with the type can reach without a trap; else `NO_INDEX`. */
  soleFunction(typeIndex: i32): i32 {
    const type = this.module.types[typeIndex];
    return type.isFinal ? max(this.soleFunctions[type.canonicalIndex], NO_INDEX) : NO_INDEX;
  }
}

/** An import may be met by a function of a subtype. */
function hasKnownType(module: Module, index: i32): bool {
  return index >= module.importedFunctionCount || module.typeOfFunction(index).isFinal;
}
