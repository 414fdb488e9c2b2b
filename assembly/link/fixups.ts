// The fields of an image that must change if its code and its read-only parts are put elsewhere, each on its own.
// Calls are not among them, since the code moves as a whole.

import { RelocationKind } from "../backend/machine/fragment";
import { ByteWriter } from "../support/byte-writer";
import { Image } from "./image";

/** In the order of the WIT's `relocation-kind`. */
export const enum FieldKind {
  /** 32 bits that hold the target's distance from the field, plus the addend. */
  Distance32,
  Page21,
  PageOffset12,
}

@unmanaged
export class Fixup {
  kind!: FieldKind;
  /** Addresses in the image. */
  field!: u32;
  target!: u32;
  addend!: i32;
  /** Where the field's bytes are now. */
  place!: usize;
}

export class Fixups {
  private readonly records: ByteWriter = new ByteWriter();

  /** `clears`: whether to zero the fields in the image. Some linkers add to what they find there. */
  constructor(image: Image, clears: bool) {
    this.findInCode(image, clears);
    this.findInRecords(image, clears);
  }

  get length(): i32 {
    return this.records.length / (offsetof<Fixup>() as i32);
  }

  at(index: i32): Fixup {
    return changetype<Fixup>(this.records.start + index * offsetof<Fixup>());
  }

  private findInCode(image: Image, clears: bool): void {
    const layout = image.layout;
    for (let i = 0; i < layout.placements.length; i++) {
      const placement = layout.placements[i];
      const fragment = placement.fragment;
      for (let j = 0; j < fragment.relocationCount; j++) {
        const relocation = fragment.relocation(j);
        const kind = relocation.kind;
        const field = placement.address + relocation.offset;
        const place = fragment.code + relocation.offset;
        const target = layout.resolve(placement, relocation.symbol);
        const isDistance = kind === RelocationKind.Relative32 || kind === RelocationKind.Call26;
        if (isDistance && image.isInCode(target)) continue;
        if (isDistance) this.add(FieldKind.Distance32, field, place, target, -(sizeof<u32>() as i32));
        else
          this.add(kind === RelocationKind.Page21 ? FieldKind.Page21 : FieldKind.PageOffset12, field, place, target, 0);
        if (!clears) continue;
        if (isDistance) store<u32>(place, 0);
        else layout.runtime.target.relocate(kind, place, 0, 0);
      }
    }
  }

  private findInRecords(image: Image, clears: bool): void {
    const records = image.records;
    for (let i = 0; i < records.outwardLinks.length; i++) {
      const field = records.outwardLinks[i];
      const target = records.addressOf(field) + records.bytes.read<u32>(field as i32);
      if (!image.isInCode(target)) continue;
      this.add(FieldKind.Distance32, records.addressOf(field), records.bytes.start + field, target, 0);
      if (clears) records.set(field, 0);
    }
  }

  private add(kind: FieldKind, field: u32, place: usize, target: u32, addend: i32): void {
    const fixup = changetype<Fixup>(this.records.extend(offsetof<Fixup>() as i32));
    fixup.kind = kind;
    fixup.field = field;
    fixup.place = place;
    fixup.target = target;
    fixup.addend = addend;
  }
}
