// Writes LEB128 numbers into room that has been made for them, as by `ByteWriter.room`. For tables with a row for each
// instruction, that takes half the time of a writer's own methods. Each function returns the address behind its number.

/** For a number of 32 bits, with or without a sign besides. */
export const MOST_LEB_BYTES: i32 = 5;

/** @inline */
export function putByte(at: usize, value: u32): usize {
  store<u8>(at, value);
  return at + 1;
}

/** @inline */
export function putUnsigned(at: usize, value: u32): usize {
  let next = at;
  let rest = value;
  for (; rest >= 0x80; rest >>= 7) next = putByte(next, rest | 0x80);
  return putByte(next, rest);
}

/** @inline */
export function putSigned(at: usize, value: i64): usize {
  let next = at;
  let rest = value;
  for (; ((rest + 0x40) as u64) >= 0x80; rest >>= 7) next = putByte(next, (rest as u32) | 0x80);
  return putByte(next, (rest as u32) & 0x7f);
}
