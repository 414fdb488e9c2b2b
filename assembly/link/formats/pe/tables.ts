// The tables that the loader reads, which lie together behind an image's constants.

import { ByteWriter } from "../../../support/byte-writer";

export class Tables {
  readonly bytes: ByteWriter = new ByteWriter();

  /** `address`: of the first byte, as the file counts. */
  constructor(private readonly address: u32) {}

  get nextAddress(): u32 {
    return this.address + this.bytes.length;
  }

  /** Adds zeros, to be filled in with `set`, and returns their address. */
  allocate(size: i32, alignment: i32): u32 {
    this.bytes.align(alignment);
    const address = this.nextAddress;
    this.bytes.zeros(size);
    return address;
  }

  set<T>(address: u32, value: T): void {
    this.bytes.patch<T>(address - this.address, value);
  }

  /** Holds until more is added. */
  recordAt<T>(address: u32): T {
    return changetype<T>(this.bytes.start + address - this.address);
  }

  /** Adds UTF-8 and a NUL, and returns their address. */
  addName(name: string): u32 {
    const address = this.nextAddress;
    this.bytes.utf8(name);
    this.bytes.byte(0);
    return address;
  }
}
