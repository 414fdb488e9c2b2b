// Turns the name that a guest gives into the ASCII that hosts files and name servers know.

import { Address, load8, stackAllocate, store8 } from "../../intrinsics";
import { digitOf } from "../../os/endpoints";
import { DOT, lowerCase, textOf } from "../../support/text";
import { characterBytes, codePointAt } from "../../support/utf8";

// RFC 1035, section 2.3.4.
export const MOST_LABEL_BYTES: u64 = 63;
export const MOST_NAME_LENGTH: u64 = 253;

const HYPHEN: u32 = 0x2d;
const UNDERSCORE: u32 = 0x5f;
/** No character has more than 4 bytes, and none takes less than one in the encoding. */
const MOST_UNICODE_LABEL_BYTES: u32 = 4 * 63;
/** Its prefix, and at most 8 digits for a character. */
const MOST_ENCODED_BYTES: u32 = 8 + 8 * MOST_UNICODE_LABEL_BYTES;

// Punycode's parameters: RFC 3492, section 5.
const BASE: u32 = 36;
const LEAST_THRESHOLD: u32 = 1;
const MOST_THRESHOLD: u32 = 26;
const SKEW: u32 = 38;
const DAMPING: u32 = 700;
const FIRST_BIAS: u32 = 72;
const FIRST_CODE_POINT: u32 = 0x80;

/** Takes UTF-8 with no dot at its end, and ends the `target` with a NUL. Returns false if the name is not valid. */
export function encodeName(name: Address, length: u64, target: Address): bool {
  const label = stackAllocate(MOST_ENCODED_BYTES);
  let used: u64 = 0;
  for (let start = name, end = name; start <= name + length; start = ++end) {
    for (; end < name + length && load8(end) !== DOT; end++) if (!isAllowed(load8(end))) return false;
    if (end === start || end - start > MOST_UNICODE_LABEL_BYTES) return false;
    // Such as 127.1, which other resolvers take for an address.
    if (end === name + length && isNumber(start, end)) return false;
    const size = encodeLabel(start, end, label) - label;
    if (size > MOST_LABEL_BYTES || used + size > MOST_NAME_LENGTH) return false;
    for (let i: u64 = 0; i < size; i++) store8(target + used++, load8(label + i));
    store8(target + used++, DOT);
  }
  store8(target + used - 1, 0);
  return true;
}

function isAllowed(byte: u32): bool {
  const isLetterOrDigit = lowerCase(byte) - 0x61 < 26 || digitOf(byte) < 10;
  return isLetterOrDigit || byte === HYPHEN || byte === UNDERSCORE || byte >= FIRST_CODE_POINT;
}

function isNumber(start: Address, end: Address): bool {
  for (let at = start; at < end; at++) if (digitOf(load8(at)) >= 10) return false;
  return true;
}

/** Returns the end of what it wrote. For a label that is not all ASCII, this is RFC 3492's section 6.3. */
function encodeLabel(start: Address, end: Address, target: Address): Address {
  let basicCount: u32 = 0;
  for (let at = start; at < end; at++) if (load8(at) < FIRST_CODE_POINT) basicCount++;
  const isBasic = (basicCount as u64) === end - start;
  let out = target;
  if (!isBasic) for (let at = textOf("xn--"); load8(at) !== 0; at++) store8(out++, load8(at));
  for (let at = start; at < end; at++) if (load8(at) < FIRST_CODE_POINT) store8(out++, lowerCase(load8(at)));
  if (isBasic) return out;
  if (basicCount !== 0) store8(out++, HYPHEN);

  let handled = basicCount;
  let bias = FIRST_BIAS;
  for (let least = FIRST_CODE_POINT, delta: u32 = 0; ; least++, delta++) {
    const next = leastCodePoint(start, end, least);
    if (next === u32.MAX_VALUE) break;
    delta += (next - least) * (handled + 1);
    least = next;
    for (let at = start; at < end; at += characterBytes(at)) {
      if (codePointAt(at) < least) delta++;
      if (codePointAt(at) !== least) continue;
      out = writeDelta(out, delta, bias);
      bias = adaptBias(delta / (handled === basicCount ? DAMPING : 2), handled + 1);
      handled++;
      delta = 0;
    }
  }
  return out;
}

/** Of those that are at least `bound`. */
function leastCodePoint(start: Address, end: Address, bound: u32): u32 {
  let least = u32.MAX_VALUE;
  for (let at = start; at < end; at += characterBytes(at)) {
    if (codePointAt(at) >= bound) least = min(least, codePointAt(at));
  }
  return least;
}

function writeDelta(target: Address, delta: u32, bias: u32): Address {
  let out = target;
  for (let rest = delta, weight = BASE; ; weight += BASE) {
    const threshold = weight <= bias ? LEAST_THRESHOLD : min(weight - bias, MOST_THRESHOLD);
    const digit = rest < threshold ? rest : threshold + ((rest - threshold) % (BASE - threshold));
    store8(out++, digit < 26 ? 0x61 + digit : 0x30 + digit - 26);
    if (rest < threshold) break;
    rest = (rest - threshold) / (BASE - threshold);
  }
  return out;
}

function adaptBias(dampedDelta: u32, count: u32): u32 {
  const span = BASE - LEAST_THRESHOLD;
  let delta = dampedDelta + dampedDelta / count;
  let bias: u32 = 0;
  for (; delta > (span * MOST_THRESHOLD) / 2; delta /= span) bias += BASE;
  return bias + ((span + 1) * delta) / (delta + SKEW);
}
