// How the canonical ABI lays a value out in memory, and which core values stand for it when it is passed flat.

import { ValueType } from "../../wasm/module/module";

/** More than so many go through memory. */
export const MOST_FLAT_PARAMETERS: i32 = 16;
export const MOST_FLAT_RESULTS: i32 = 1;

export class Layout {
  size: u64 = 0;
  alignment: u32 = 1;
  /** Cut short one past `MOST_FLAT_PARAMETERS`. */
  readonly flat: ValueType[] = [];
  hasPadding: bool = false;
  /** Of a variant. */
  discriminantBytes: u32 = 0;
  payloadOffset: u64 = 0;

  static ofScalar(bytes: u32, type: ValueType): Layout {
    const layout = new Layout();
    layout.size = bytes;
    layout.alignment = bytes;
    layout.flat.push(type);
    return layout;
  }

  static ofFlags(count: i32): Layout {
    return Layout.ofScalar(count <= 8 ? 1 : count <= 16 ? 2 : 4, ValueType.I32);
  }

  /** An address and a length. */
  static ofRange(isWide: bool): Layout {
    const word = isWide ? Layout.ofScalar(8, ValueType.I64) : Layout.ofScalar(4, ValueType.I32);
    return Layout.ofRepeated(word, 2);
  }

  static ofRepeated(element: Layout, count: u32): Layout {
    const layout = new Layout();
    layout.size = element.size * (count as u64);
    layout.alignment = element.alignment;
    for (let i: u32 = 0; i < min<u32>(count, MOST_FLAT_PARAMETERS + 1); i++) layout.join(layout.flat.length, element);
    return layout;
  }

  static ofRecord(fields: Layout[]): Layout {
    const layout = new Layout();
    let used: u64 = 0;
    for (let i = 0; i < fields.length; i++) {
      layout.size = fields[i].alignUp(layout.size) + fields[i].size;
      layout.alignment = max(layout.alignment, fields[i].alignment);
      layout.join(layout.flat.length, fields[i]);
      used += fields[i].size;
    }
    layout.size = layout.alignUp(layout.size);
    layout.hasPadding = used !== layout.size;
    return layout;
  }

  static ofVariant(cases: Layout[]): Layout {
    const layout = Layout.ofScalar(cases.length <= 0x100 ? 1 : cases.length <= 0x1_0000 ? 2 : 4, ValueType.I32);
    layout.discriminantBytes = layout.alignment;
    let largest: u64 = 0;
    for (let i = 0; i < cases.length; i++) {
      largest = max(largest, cases[i].size);
      layout.alignment = max(layout.alignment, cases[i].alignment);
      layout.join(1, cases[i]);
    }
    layout.payloadOffset = layout.alignment;
    layout.size = layout.alignUp(layout.payloadOffset + largest);
    return layout;
  }

  /** The first place from `offset` on where such a value may lie. */
  alignUp(offset: u64): u64 {
    const mask = (this.alignment - 1) as u64;
    return (offset + mask) & ~mask;
  }

  /** Makes the flat values from `first` on able to hold those of `part` too. */
  private join(first: i32, part: Layout): void {
    const flat = this.flat;
    for (let i = 0; i < part.flat.length && first + i <= MOST_FLAT_PARAMETERS; i++) {
      const type = part.flat[i];
      if (first + i === flat.length) flat.push(type);
      else if (flat[first + i] !== type)
        flat[first + i] = is32Bit(flat[first + i]) && is32Bit(type) ? ValueType.I32 : ValueType.I64;
    }
  }
}

/** Of what is no value, and of a missing payload. */
export const NO_LAYOUT: Layout = new Layout();

function is32Bit(type: ValueType): bool {
  return type === ValueType.I32 || type === ValueType.F32;
}
