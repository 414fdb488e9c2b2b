// Builds the read-only records that drive the runtime (abi/). A record is named by its offset, starts as zeros, and is
// filled in field by field.

import { LIST_LENGTH_OFFSET } from "../../model/abi/reference";
import { ByteWriter } from "../../support/byte-writer";

/** An offset among the records. */
export type RecordOffset = usize;

export class RecordWriter {
  readonly bytes: ByteWriter = new ByteWriter();
  /** The links that lead to something in front of the records, such as code. */
  readonly outwardLinks: RecordOffset[] = [];

  /** `address`: where the first record will be loaded. */
  constructor(readonly address: u32) {}

  allocate(size: usize, alignment: i32 = 4): RecordOffset {
    this.bytes.align(alignment);
    const record = this.bytes.length;
    memory.fill(this.bytes.extend(size as i32), 0, size);
    return record;
  }

  addressOf(record: RecordOffset): u32 {
    return this.address + (record as u32);
  }

  set(field: RecordOffset, value: u32): void {
    this.bytes.patch<u32>(field as i32, value);
  }

  setShort(field: RecordOffset, value: u16): void {
    this.bytes.patch<u16>(field as i32, value);
  }

  setWide(field: RecordOffset, value: u64): void {
    this.bytes.patch<u64>(field as i32, value);
  }

  /** Makes a `Link` lead to an address. */
  link(field: RecordOffset, address: u32): void {
    if (address < this.address) this.outwardLinks.push(field);
    this.set(field, address - this.addressOf(field));
  }

  /** Makes a `List` stand for `length` items at an address. */
  linkList(field: RecordOffset, address: u32, length: u32): void {
    this.link(field, address);
    this.set(field + LIST_LENGTH_OFFSET, length);
  }

  /** A new record, for a `Link`. */
  record<T>(field: RecordOffset): RecordOffset {
    const record = this.allocate(offsetof<T>());
    this.link(field, this.addressOf(record));
    return record;
  }

  /** New records for a `List`; returns the first. */
  list<T>(field: RecordOffset, length: i32): RecordOffset {
    const first = this.allocate(length * offsetof<T>());
    this.linkList(field, this.addressOf(first), length);
    return first;
  }

  /** New bytes for a `Text`; returns their address here, which holds until the next allocation. */
  rawText(field: RecordOffset, length: i32): usize {
    const first = this.allocate(length + 1, 1);
    this.linkList(field, this.addressOf(first), length);
    return this.bytes.start + first;
  }

  text(field: RecordOffset, text: string): void {
    const target = this.rawText(field, String.UTF8.byteLength(text));
    String.UTF8.encodeUnsafe(changetype<usize>(text), text.length, target);
  }
}
