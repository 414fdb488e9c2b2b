// UTF-8, by table 3-7 of the Unicode standard.

import { Address, load8 } from "../intrinsics";

/** Of the character that starts at `at`, or 0 if the bytes are none. They must be valid, or end with a NUL. */
export function characterBytes(at: Address): u32 {
  const first = load8(at);
  if (first < 0x80) return 1;
  if (first < 0xc2 || first > 0xf4) return 0;
  const count: u32 = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  for (let i: u32 = 1; i < count; i++) if (load8(at + i) >> 6 !== 2) return 0;
  const second = load8(at + 1);
  const isTooLong = (first === 0xe0 && second < 0xa0) || (first === 0xf0 && second < 0x90);
  const isNoScalar = (first === 0xed && second >= 0xa0) || (first === 0xf4 && second >= 0x90);
  return isTooLong || isNoScalar ? 0 : count;
}

/** Of a valid character. */
export function codePointAt(at: Address): u32 {
  const count = characterBytes(at);
  let value = count === 1 ? load8(at) : load8(at) & (0x7f >> count);
  for (let i: u32 = 1; i < count; i++) value = (value << 6) | (load8(at + i) & 0x3f);
  return value;
}

/** Of a text that ends with a NUL. */
export function isUtf8(text: Address): bool {
  let at = text;
  while (load8(at) !== 0 && characterBytes(at) !== 0) at += characterBytes(at);
  return load8(at) === 0;
}
