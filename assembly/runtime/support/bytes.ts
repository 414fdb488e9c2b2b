// Moves and fills bytes. Real programs' memcpy and memset end up here, mostly with short counts, which are covered by
// a few moves from each end that overlap in the middle. All loads come before the stores that could disturb them.

import { Address, copyForward, fill, load8, load32, load64, store8, store32, store64 } from "../intrinsics";

/** From here on the processor's block move repays its start-up, which takes as long as a loop over this much. */
const BLOCK_MOVE_BYTES: u64 = 512;
/** A block move falls back to single bytes when its source is less than this ahead of its target. */
const BLOCK_MOVE_DISTANCE: u64 = 64;

/** @inline Moves 16 bytes at the start and 16 at the offset `second`. */
function moveTwoHalves(target: Address, source: Address, second: u64): void {
  const a = load64(source);
  const b = load64(source + 8);
  const c = load64(source + second);
  const d = load64(source + second + 8);
  store64(target, a);
  store64(target + 8, b);
  store64(target + second, c);
  store64(target + second + 8, d);
}

/** Moves more than 32 bytes, in steps of 32 and in the direction that the overlap allows. */
function moveMany(target: Address, source: Address, count: u64): void {
  const isForward = target - source >= count;
  if (isForward && count >= BLOCK_MOVE_BYTES && source - target >= BLOCK_MOVE_DISTANCE) {
    copyForward(target, source, count);
    return;
  }
  const last = count - 32;
  const finish = isForward ? last : 0;
  const a = load64(source + finish);
  const b = load64(source + finish + 8);
  const c = load64(source + finish + 16);
  const d = load64(source + finish + 24);
  if (isForward) {
    for (let at: u64 = 0; at < last; at += 32) moveTwoHalves(target + at, source + at, 16);
  } else {
    for (let at = last; (at as i64) > 0; at -= 32) moveTwoHalves(target + at, source + at, 16);
  }
  store64(target + finish, a);
  store64(target + finish + 8, b);
  store64(target + finish + 16, c);
  store64(target + finish + 24, d);
}

/** @inline The two ranges may overlap. */
export function moveBytes(target: Address, source: Address, count: u64): void {
  if (count > 32) {
    moveMany(target, source, count);
  } else if (count >= 16) {
    moveTwoHalves(target, source, count - 16);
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

/** @inline */
function fillSixteen(target: Address, pattern: u64): void {
  store64(target, pattern);
  store64(target + 8, pattern);
}

/** @inline */
export function fillBytes(target: Address, value: u32, count: u64): void {
  const pattern = ((value & 0xff) as u64) * 0x0101_0101_0101_0101;
  if (count >= BLOCK_MOVE_BYTES) {
    fill(target, value, count);
  } else if (count >= 16) {
    const last = target + count - 16;
    for (let at = target; at < last; at += 16) fillSixteen(at, pattern);
    fillSixteen(last, pattern);
  } else if (count >= 4) {
    const inner = (count >> 3) << 2;
    const last = target + count - 4;
    store32(target, pattern as u32);
    store32(target + inner, pattern as u32);
    store32(last - inner, pattern as u32);
    store32(last, pattern as u32);
  } else if (count !== 0) {
    store8(target, value);
    store8(target + (count >> 1), value);
    store8(target + count - 1, value);
  }
}
