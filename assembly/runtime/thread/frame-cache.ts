// Decoding a function's tables takes time in proportion to its size. Deep stacks and repeated throws meet the same few
// return addresses again and again, so each is decoded once.

import { Address } from "../intrinsics";
import { Store } from "../store/records";
import { FRAME_CACHE_ENTRIES, FrameCache, FrameSummary } from "./frame-records";
import {
  findCodeRange,
  findRow,
  frameBytes,
  landingOf,
  poppedBytes,
  readNumber,
  savedRegisters,
  skipNumber,
  stackMapsOf,
} from "./frames";

/** @inline */
export function summarize(cache: FrameCache, store: Store, returnAddress: Address): FrameSummary {
  const frame = cache.entries[((returnAddress as u32) * 0x9e37_79b1) >> (32 - ctz(FRAME_CACHE_ENTRIES))];
  if (frame.returnAddress !== returnAddress) decodeFrame(store, returnAddress, frame);
  return frame;
}

function decodeFrame(store: Store, returnAddress: Address, frame: FrameSummary): void {
  const range = findCodeRange(store, returnAddress - 1)!;
  const calling = findRow(range, returnAddress - 1);
  frame.returnAddress = 0;
  frame.landing = landingOf(range, calling);
  frame.returnedBytes = frameBytes(findRow(range, returnAddress)) as u32;
  frame.callingBytes = frameBytes(calling) as u32;
  frame.poppedBytes = poppedBytes(range) as u32;
  frame.savedRegisters = savedRegisters(range) as u32;
  frame.maps = stackMapsOf(range);
  frame.map = frame.maps !== 0 ? findStackMap(frame.maps, returnAddress - range.start.target) : 0;
  frame.returnAddress = returnAddress;
}

/** Where the size of the map for a return address is, or 0. */
function findStackMap(maps: Address, returnOffset: u64): Address {
  let map: Address = 0;
  let offset: u64 = 0;
  for (let at = skipNumber(skipNumber(skipNumber(maps))); readNumber(at) !== 0 && offset < returnOffset; ) {
    offset += readNumber(at);
    at = skipNumber(at);
    if (readNumber(at) !== 0) map = at;
    at = skipNumber(at) + readNumber(at);
  }
  return offset === returnOffset ? map : 0;
}
