// Stores bytes as their difference from others, for assembly/support/delta.ts to restore. No library has a decoder in
// AssemblyScript. A delta is the result's size, and then steps, all in unsigned LEB128: a count of fresh bytes, those
// bytes, a count of repeated bytes, and where those start in the base followed by the result so far.

import { leb } from "./function-names.mjs";

/** A shorter repetition takes as much to describe as it saves. */
const LEAST_REPEATED = 6;
const MOST_CANDIDATES = 32;

/** @param {Uint8Array} base @param {Uint8Array} result @returns {Uint8Array} */
export function makeDelta(base, result) {
  const both = Buffer.concat([base, result]);
  const keyAt = (/** @type {number} */ at) => both.toString("latin1", at, at + LEAST_REPEATED);
  /** @type {Map<string, number[]>} */
  const places = new Map();
  /** @type {ArrayLike<number>[]} */
  const parts = [leb(result.length)];
  let fresh = base.length;
  for (let at = 0; at < both.length; at++) {
    const earlier = places.get(keyAt(at)) ?? [];
    const { start, count } = at >= fresh ? longestRepetition(both, at, earlier) : { start: 0, count: 0 };
    if (count >= LEAST_REPEATED) {
      parts.push(leb(at - fresh), both.subarray(fresh, at), leb(count), leb(start));
      fresh = at + count;
    }
    places.set(keyAt(at), [at, ...earlier.slice(0, MOST_CANDIDATES - 1)]);
  }
  parts.push(leb(both.length - fresh), both.subarray(fresh), leb(0), leb(0));
  return Buffer.concat(parts.map((part) => Uint8Array.from(part)));
}

/** It ends before `at`, so that one copy restores it. @param {Buffer} bytes @param {number} at @param {number[]} starts */
function longestRepetition(bytes, at, starts) {
  let best = { start: 0, count: 0 };
  for (const start of starts) {
    let count = 0;
    while (start + count < at && bytes[start + count] === bytes[at + count]) count++;
    if (count > best.count) best = { start, count };
  }
  return best;
}
