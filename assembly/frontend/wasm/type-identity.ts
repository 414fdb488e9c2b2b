// When defined types are the same, and the ids by which compiled code tells whether one is below another.

import { CODE_MASK, definedIndexOf, INDEX_SHIFT } from "../../model/abi/type-bits";
import { EARLIER_TYPE, formWord } from "../../model/abi/type-key";
import { ByteWriter } from "../../support/byte-writer";
import { DefinedType, NO_INDEX, ValueType } from "./module";

const FLAGS_MASK: i32 = (1 << INDEX_SHIFT) - 1;

/** Finds the first of equal types. They have the same place in equal recursive groups. */
export class TypeInterner {
  private readonly firstIndices: Map<string, i32> = new Map<string, i32>();
  private readonly key: ByteWriter = new ByteWriter();

  /** Where the first group starts that equals the one at `start`. */
  intern(types: DefinedType[], start: i32): i32 {
    const key = this.key;
    writeGroupKey(key, types, start);
    const text = String.UTF16.decodeUnsafe(key.start, key.length);
    if (!this.firstIndices.has(text)) this.firstIndices.set(text, start);
    return this.firstIndices.get(text);
  }
}

/** Replaces the writer's content with the words that abi/type-key.ts describes. */
export function writeGroupKey(key: ByteWriter, types: DefinedType[], start: i32): void {
  key.length = 0;
  for (let i = start; i < start + types[start].groupSize; i++) {
    const type = types[i];
    key.write<u32>(formWord(type.kind, type.isFinal));
    key.write<u32>(type.supertype === NO_INDEX ? 0 : mention(type.supertype, start));
    writeTypes(key, type.parameters, start);
    writeTypes(key, type.results, start);
    writeTypes(key, type.fields, start);
  }
}

function writeTypes(key: ByteWriter, types: StaticArray<ValueType>, start: i32): void {
  key.write<u32>(types.length);
  for (let i = 0; i < types.length; i++) {
    const index = definedIndexOf(types[i]);
    key.write<u32>(types[i] & FLAGS_MASK & ~(index >= 0 ? CODE_MASK : 0));
    if (index >= 0) key.write<u32>(mention(index, start));
  }
}

function mention(index: i32, start: i32): u32 {
  return index >= start ? index - start + 1 : EARLIER_TYPE | index;
}

/** Ids from 1 on, such that a type and all below it have consecutive ones: a subtype test is one comparison. */
export class SubtypeRanges {
  readonly firstIds: StaticArray<u32>;
  readonly counts: StaticArray<u32>;

  /** Each supertype is an earlier index, or `NO_INDEX`. */
  constructor(supertypes: i32[]) {
    const firstIds = new StaticArray<u32>(supertypes.length);
    const counts = new StaticArray<u32>(supertypes.length).fill(1);
    for (let i = supertypes.length - 1; i >= 0; i--) if (supertypes[i] !== NO_INDEX) counts[supertypes[i]] += counts[i];
    // By index plus one, so that the roots have an entry too.
    const nextIds = new StaticArray<u32>(supertypes.length + 1);
    nextIds[0] = 1;
    for (let i = 0; i < supertypes.length; i++) {
      firstIds[i] = nextIds[supertypes[i] + 1];
      nextIds[supertypes[i] + 1] += counts[i];
      nextIds[i + 1] = firstIds[i] + 1;
    }
    this.firstIds = firstIds;
    this.counts = counts;
  }
}
