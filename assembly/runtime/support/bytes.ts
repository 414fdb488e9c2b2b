// Moves and fills bytes. Real programs' memcpy and memset end up here, mostly with short counts, which are covered by
// a few moves from each end that overlap in the middle. All loads come before the stores that could disturb them.

import { Address, copyForward, fill, load8, load32, loadVector, store8, store32, storeVector } from "../intrinsics";

/** From here on the processor's block move repays its start-up, which takes as long as a loop over this much. */
const BLOCK_MOVE_BYTES: u64 = 2048;
/** A block move falls back to single bytes when its source is less than this ahead of its target. */
const BLOCK_MOVE_DISTANCE: u64 = 64;

/** @inline Moves two vectors at the start and two at the offset `second`. */
function moveFour(target: Address, source: Address, second: u64): void {
  const a = loadVector(source);
  const b = loadVector(source + 16);
  const c = loadVector(source + second);
  const d = loadVector(source + second + 16);
  storeVector(target, a);
  storeVector(target + 16, b);
  storeVector(target + second, c);
  storeVector(target + second + 16, d);
}

/** Moves more than 64 bytes. Steps of 64, in the direction that the overlap allows, cover all but those at the ends. */
function moveMany(target: Address, source: Address, count: u64): void {
  const isForward = target - source >= count;
  if (isForward && count >= BLOCK_MOVE_BYTES && source - target >= BLOCK_MOVE_DISTANCE) {
    copyForward(target, source, count);
    return;
  }
  const last = count - 64;
  const a = loadVector(source);
  const b = loadVector(source + 16);
  const c = loadVector(source + 32);
  const d = loadVector(source + 48);
  const e = loadVector(source + last);
  const f = loadVector(source + last + 16);
  const g = loadVector(source + last + 32);
  const h = loadVector(source + last + 48);
  // Each step stores to one cache line.
  if (count > 128 && isForward) {
    for (let at = 64 - (target & 63); at < last; at += 64) moveFour(target + at, source + at, 32);
  } else if (count > 128) {
    for (let at = last - 1 - ((target + last - 1) & 63); (at as i64) > 0; at -= 64)
      moveFour(target + at, source + at, 32);
  }
  storeVector(target, a);
  storeVector(target + 16, b);
  storeVector(target + 32, c);
  storeVector(target + 48, d);
  storeVector(target + last, e);
  storeVector(target + last + 16, f);
  storeVector(target + last + 32, g);
  storeVector(target + last + 48, h);
}

/** @inline The two ranges may overlap. */
export function moveBytes(target: Address, source: Address, count: u64): void {
  if (count > 64) {
    moveMany(target, source, count);
  } else if (count >= 16) {
    // As below, four moves cover every count with no further branch.
    const inner = (count >> 5) << 4;
    const last = count - 16;
    const a = loadVector(source);
    const b = loadVector(source + inner);
    const c = loadVector(source + last - inner);
    const d = loadVector(source + last);
    storeVector(target, a);
    storeVector(target + inner, b);
    storeVector(target + last - inner, c);
    storeVector(target + last, d);
  } else if (count >= 4) {
    // Four moves of 4 bytes cover every count from 4 to 15 with no further branch.
    const inner = (count >> 3) << 2;
    const last = count - 4;
    const a = load32(source);
    const b = load32(source + inner);
    const c = load32(source + last - inner);
    const d = load32(source + last);
    store32(target, a);
    store32(target + inner, b);
    store32(target + last - inner, c);
    store32(target + last, d);
  } else if (count !== 0) {
    const a = load8(source);
    const b = load8(source + (count >> 1));
    const c = load8(source + count - 1);
    store8(target, a);
    store8(target + (count >> 1), b);
    store8(target + count - 1, c);
  }
}

/** Sets more than 64 bytes. */
function fillMany(target: Address, value: u32, count: u64): void {
  const pattern = i8x16.splat(value as i8);
  const last = target + count - 64;
  if (count >= BLOCK_MOVE_BYTES) {
    fill(target, value, count);
    return;
  }
  fillFour(target, pattern, 16, 48);
  for (let at = (target + 64) & -64; at < last; at += 64) fillFour(at, pattern, 16, 48);
  fillFour(last, pattern, 16, 48);
}

/** @inline Stores at the start and at the offset `last`, and `inner` further in from each. */
function fillFour(target: Address, pattern: v128, inner: u64, last: u64): void {
  storeVector(target, pattern);
  storeVector(target + inner, pattern);
  storeVector(target + last - inner, pattern);
  storeVector(target + last, pattern);
}

/** @inline */
export function fillBytes(target: Address, value: u32, count: u64): void {
  const pattern = (value & 0xff) * 0x0101_0101;
  if (count > 64) {
    fillMany(target, value, count);
  } else if (count >= 16) {
    fillFour(target, i8x16.splat(value as i8), (count >> 5) << 4, count - 16);
  } else if (count >= 4) {
    const inner = (count >> 3) << 2;
    const last = target + count - 4;
    store32(target, pattern);
    store32(target + inner, pattern);
    store32(last - inner, pattern);
    store32(last, pattern);
  } else if (count !== 0) {
    store8(target, value);
    store8(target + (count >> 1), value);
    store8(target + count - 1, value);
  }
}
