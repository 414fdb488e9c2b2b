// A recursive group of core types in a component, where module types and aliases share their index space.

import { definedIndexOf } from "../../../model/abi/type-bits";
import { ByteReader } from "../../../support/byte-reader";
import { ByteWriter } from "../../../support/byte-writer";
import { hasFailed } from "../../../support/failure";
import { readCount } from "../../wasm/module/limits";
import { TypeForm } from "../../wasm/module/type-section";
import { NON_NULL_PREFIX, NULLABLE_PREFIX } from "../../wasm/module/types";
import { MAX_ITEMS } from "../limits";
import { Sort, TypeKind } from "../types/type";
import { invalid } from "./problems";
import { Scope } from "./scope";

export function readCoreGroup(reader: ByteReader, scope: Scope): void {
  const offset = reader.offset;
  const group = new GroupCopier(reader, scope, scope.coreTypes.all.types.length).copy();
  if (hasFailed()) return;
  const types = scope.coreTypes.addGroup(new ByteReader().open(group.start, group.length, offset));
  for (let i = 0; i < types.length; i++) scope.add(Sort.CoreType, types[i]);
}

/** Copies a group with its indices turned into those of `CoreTypes.all`. It leaves all other faults to the real reader. */
class GroupCopier {
  private readonly bytes: ByteWriter = new ByteWriter();
  private size: u32 = 1;

  constructor(
    private readonly reader: ByteReader,
    private readonly scope: Scope,
    private readonly first: i32,
  ) {}

  copy(): ByteWriter {
    if (this.accept(TypeForm.RecursiveGroup)) this.size = this.copyCount();
    for (let i: u32 = 0; i < this.size && !hasFailed(); i++) this.copySubtype();
    return this.bytes;
  }

  private copySubtype(): void {
    if (this.accept(TypeForm.Subtype) || this.accept(TypeForm.FinalSubtype)) {
      for (let left = this.copyCount(); left > 0; left--)
        this.bytes.unsignedLeb(this.renumber(this.reader.unsigned32()));
    }
    if (this.accept(TypeForm.Function)) {
      for (let left = this.copyCount(); left > 0; left--) this.copyValueType();
      for (let left = this.copyCount(); left > 0; left--) this.copyValueType();
      return;
    }
    const isArray = this.accept(TypeForm.Array);
    if (!isArray && !this.accept(TypeForm.Struct)) {
      this.bytes.byte(this.reader.byte());
      return;
    }
    for (let left = isArray ? 1 : this.copyCount(); left > 0; left--) {
      this.copyValueType();
      this.bytes.byte(this.reader.byte());
    }
  }

  private copyValueType(): void {
    const isPrefixed = this.accept(NULLABLE_PREFIX) || this.accept(NON_NULL_PREFIX);
    const isAbstract = (this.reader.peek() & 0xc0) === 0x40;
    if (!isPrefixed || isAbstract) {
      this.bytes.byte(this.reader.byte());
      return;
    }
    const index = this.reader.signed(33);
    if (index < 0) this.reader.reject("malformed heap type");
    else this.bytes.signedLeb(this.renumber(index as u32));
  }

  private renumber(index: u32): u32 {
    const inGroup = index - (this.scope.count(Sort.CoreType) as u32);
    if (index >= (this.scope.count(Sort.CoreType) as u32) && inGroup < this.size) return this.first + inGroup;
    const entity = this.scope.find(Sort.CoreType, index);
    if (entity !== null && entity.type.kind !== TypeKind.Core) invalid(`core type ${index} is a module type`);
    return hasFailed() ? 0 : definedIndexOf(entity!.type.core!.type);
  }

  private accept(byte: u32): bool {
    const isNext = this.reader.peek() === byte;
    if (isNext) this.bytes.byte(this.reader.byte());
    return isNext;
  }

  private copyCount(): i32 {
    const count = readCount(this.reader, MAX_ITEMS, "parts of a core type");
    this.bytes.unsignedLeb(count);
    return count;
  }
}
