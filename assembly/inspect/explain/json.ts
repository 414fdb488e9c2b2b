// Writes JSON as UTF-8, and puts the commas in.

import { ByteWriter } from "../../support/byte-writer";

const QUOTE: u8 = 0x22;
const BACKSLASH: u8 = 0x5c;

export class Json {
  private readonly bytes: ByteWriter = new ByteWriter();
  private needsComma: bool = false;

  /** Takes "{" or "[". */
  open(bracket: string): Json {
    this.literal(bracket);
    this.needsComma = false;
    return this;
  }

  close(bracket: string): Json {
    this.bytes.ascii(bracket);
    this.needsComma = true;
    return this;
  }

  key(name: string): Json {
    this.text(name).bytes.ascii(":");
    this.needsComma = false;
    return this;
  }

  integer(value: i32): Json {
    this.literal(value < 0 ? "-" : "").bytes.digits(abs(value as i64), 10);
    return this;
  }

  /** JSON has no infinity; null stands for it. */
  real(value: f32): Json {
    return this.literal(value < Infinity ? (value as f64).toString() : "null");
  }

  flag(value: bool): Json {
    return this.literal(value ? "true" : "false");
  }

  text(value: string): Json {
    const encoded = String.UTF8.encode(value, false, String.UTF8.ErrorMode.REPLACE);
    return this.utf8(changetype<usize>(encoded), encoded.byteLength);
  }

  utf8(start: usize, size: i32): Json {
    const bytes = this.literal('"').bytes;
    for (let i = 0; i < size; i++) {
      const byte = load<u8>(start + i);
      if (byte >= 0x20 && byte !== QUOTE && byte !== BACKSLASH) {
        bytes.byte(byte);
      } else {
        bytes.ascii("\\u00");
        this.hexadecimalByte(byte);
      }
    }
    return this.close('"');
  }

  hexadecimal(start: usize, size: i32): Json {
    this.literal('"');
    for (let i = 0; i < size; i++) this.hexadecimalByte(load<u8>(start + i));
    return this.close('"');
  }

  finish(): ArrayBuffer {
    const buffer = new ArrayBuffer(this.bytes.length);
    memory.copy(changetype<usize>(buffer), this.bytes.start, this.bytes.length);
    return buffer;
  }

  private hexadecimalByte(byte: u8): void {
    this.bytes.digits(byte >> 4, 16);
    this.bytes.digits(byte & 15, 16);
  }

  private literal(text: string): Json {
    if (this.needsComma) this.bytes.ascii(",");
    return this.close(text);
  }
}
