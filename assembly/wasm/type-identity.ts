// When defined types are the same, and the ids by which compiled code tells whether one is below another.

import { CODE_MASK, definedIndexOf, INDEX_SHIFT } from "../abi/type-bits";
import { ByteWriter } from "../support/byte-writer";
import { DefinedType, NO_INDEX, ValueType } from "./module";

const FLAGS_MASK: i32 = (1 << INDEX_SHIFT) - 1;

/** Gives each distinct type a number. Types are equal if they have the same place in equal recursive groups. */
export class TypeInterner {
  private readonly firstNumbers: Map<string, i32> = new Map<string, i32>();
  private readonly key: ByteWriter = new ByteWriter();
  private start: i32 = 0;
  private numbers: i32[] | null = null;

  /**
   * The number of the first type in the group that starts at `start`: `fresh` unless an equal group came before.
   * `numbers` has those of the types before the group; without it they are the canonical indices.
   */
  intern(types: DefinedType[], start: i32, numbers: i32[] | null, fresh: i32): i32 {
    const key = this.key;
    key.length = 0;
    this.start = start;
    this.numbers = numbers;
    for (let i = start; i < start + types[start].groupSize; i++) {
      const type = types[i];
      key.write<u16>((type.kind * 2 + i32(type.isFinal)) as u16);
      this.writeIndex(type.supertype);
      this.writeTypes(type.parameters);
      this.writeTypes(type.results);
      this.writeTypes(type.fields);
    }
    const text = String.UTF16.decodeUnsafe(key.start, key.length);
    if (!this.firstNumbers.has(text)) this.firstNumbers.set(text, fresh);
    return this.firstNumbers.get(text);
  }

  private writeTypes(types: StaticArray<ValueType>): void {
    this.key.write<u16>(types.length as u16);
    for (let i = 0; i < types.length; i++) {
      const index = definedIndexOf(types[i]);
      this.key.write<u16>((types[i] & FLAGS_MASK & ~(index >= 0 ? CODE_MASK : 0)) as u16);
      if (index >= 0) this.writeIndex(index);
    }
  }

  /** Members of the group count down from -2. */
  private writeIndex(index: i32): void {
    const numbers = this.numbers;
    if (index >= this.start) this.key.write<i32>(this.start - index - 2);
    else this.key.write<i32>(numbers && index !== NO_INDEX ? numbers[index] : index);
  }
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
