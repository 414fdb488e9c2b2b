// When defined types are the same, and the ids by which compiled code tells whether one is below another.

import { CODE_MASK, definedIndexOf, INDEX_SHIFT } from "../../../model/abi/type-bits";
import { EARLIER_TYPE, formWord } from "../../../model/abi/type-key";
import { ByteWriter } from "../../../support/byte-writer";
import { DefinedType, NO_INDEX, ValueType } from "./module";

/** What a value type has besides the index of a defined type. */
export const FLAGS_MASK: i32 = (1 << INDEX_SHIFT) - 1;

/** Finds the first of equal types. They have the same place in equal recursive groups. */
export class TypeInterner {
  private readonly firstIndices: Map<string, i32> = new Map<string, i32>();
  private readonly key: ByteWriter = new ByteWriter();

  /** Replaces the group at `start` with the first that equals it. Returns whether that is the group itself. */
  intern(types: DefinedType[], start: i32): bool {
    const key = this.key;
    writeGroupKey(key, types, start);
    const text = String.UTF16.decodeUnsafe(key.start, key.length);
    if (!this.firstIndices.has(text)) this.firstIndices.set(text, start);
    const first = this.firstIndices.get(text);
    for (let i = types[start].groupSize - 1; i >= 0; i--) types[start + i] = types[first + i];
    return first === start;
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

/** Gives ids from 1 on, such that a type and all below it have consecutive ones: a subtype test is one comparison. */
export function numberSignatures(types: DefinedType[]): void {
  // A supertype has an earlier index.
  for (let i = types.length - 1; i >= 0; i--) {
    const type = types[i];
    if (type.canonicalIndex === i && type.supertype !== NO_INDEX)
      types[type.supertype].subtypeCount += type.subtypeCount;
  }
  // By index plus one, so that the roots have an entry too.
  const nextIds = new StaticArray<u32>(types.length + 1);
  nextIds[0] = 1;
  for (let i = 0; i < types.length; i++) {
    const type = types[i];
    if (type.canonicalIndex !== i) continue;
    type.signatureId = nextIds[type.supertype + 1];
    nextIds[type.supertype + 1] += type.subtypeCount;
    nextIds[i + 1] = type.signatureId + 1;
  }
}
