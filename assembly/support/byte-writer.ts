// A growing buffer of little-endian bytes. The collector owns its storage, so it outlives the function arena.

const FIRST_CAPACITY: i32 = 256;

export class ByteWriter {
  length: i32 = 0;
  private capacity: i32 = FIRST_CAPACITY;
  private storage: ArrayBuffer = new ArrayBuffer(FIRST_CAPACITY);

  /** The address of the first byte; it changes when the buffer grows. */
  @inline
  get start(): usize {
    return changetype<usize>(this.storage);
  }

  /** Appends `count` bytes of unspecified content and returns their address. */
  @inline
  extend(count: i32): usize {
    const length = this.length;
    if (count > this.capacity - length) this.expect(count);
    this.length = length + count;
    return this.start + (length as usize);
  }

  /** The address behind the last byte, where `count` more will fit. `endAt` then takes in those that were stored. */
  @inline
  room(count: i32): usize {
    if (count > this.capacity - this.length) this.expect(count);
    return this.start + (this.length as usize);
  }

  @inline
  endAt(address: usize): void {
    this.length = (address - this.start) as i32;
    if (!ASC_NO_ASSERT) assert(this.length <= this.capacity);
  }

  @inline
  write<T>(value: T): void {
    store<T>(this.extend(sizeof<T>()), value);
  }

  @inline
  byte(value: u32): void {
    this.write<u8>(value as u8);
  }

  bytes(source: usize, count: i32): void {
    memory.copy(this.extend(count), source, count);
  }

  zeros(count: i32): void {
    memory.fill(this.extend(count), 0, count);
  }

  ascii(text: string): void {
    const start = this.extend(text.length);
    for (let i = 0; i < text.length; i++) store<u8>(start + i, text.charCodeAt(i));
  }

  utf8(text: string): void {
    String.UTF8.encodeUnsafe(changetype<usize>(text), text.length, this.extend(String.UTF8.byteLength(text)));
  }

  digits(value: u64, radix: u64): void {
    if (value >= radix) this.digits(value / radix, radix);
    this.byte("0123456789abcdef".charCodeAt((value % radix) as i32));
  }

  unsignedLeb(value: u32): void {
    let rest = value;
    for (; rest >= 0x80; rest >>= 7) this.byte(rest | 0x80);
    this.byte(rest);
  }

  signedLeb(value: i64): void {
    let rest = value;
    for (; rest < -0x40 || rest >= 0x40; rest >>= 7) this.byte((rest as u32) | 0x80);
    this.byte((rest as u32) & 0x7f);
  }

  /** Fills up to the next multiple of `alignment`, a power of two. */
  align(alignment: i32, filler: u8 = 0): void {
    const count = -this.length & (alignment - 1);
    memory.fill(this.extend(count), filler, count);
  }

  @inline
  read<T>(offset: i32): T {
    if (!ASC_NO_ASSERT) assert(offset + (sizeof<T>() as i32) <= this.length);
    return load<T>(this.start + (offset as usize));
  }

  @inline
  patch<T>(offset: i32, value: T): void {
    if (!ASC_NO_ASSERT) assert(offset + (sizeof<T>() as i32) <= this.length);
    store<T>(this.start + (offset as usize), value);
  }

  /** Makes room for `count` more bytes. Growing step by step would leave as much behind in outgrown buffers. */
  expect(count: i32): void {
    if (count > this.capacity - this.length) this.reserve(max(this.length + count, this.capacity * 2));
  }

  /** Makes room for `capacity` bytes in all. */
  reserve(capacity: i32): void {
    if (capacity <= this.capacity) return;
    const storage = changetype<ArrayBuffer>(__new(capacity, idof<ArrayBuffer>()));
    memory.copy(changetype<usize>(storage), this.start, this.length);
    this.storage = storage;
    this.capacity = capacity;
  }
}
