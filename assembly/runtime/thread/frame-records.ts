// What the unwinder and the collector remember of the frames that they have met.

import { Inline, Items } from "../../model/abi/record";
import { Address } from "../intrinsics";

export const FRAME_CACHE_ENTRIES: u32 = 1024;

/** A frame at one return address. */
@unmanaged
export class FrameSummary {
  returnAddress!: Address;
  /** Where an exception resumes, or 0. */
  landing!: Address;
  /** The function's stack maps, and the one for this address. Each is 0 if there is none. */
  maps!: Address;
  map!: Address;
  /** The frame's depth once the call has returned, and while its arguments are in place. */
  returnedBytes!: u32;
  callingBytes!: u32;
  poppedBytes!: u32;
  savedRegisters!: u32;
}

/** Hashed by return address. A store's code stays as long as the store, so no entry goes stale. */
@unmanaged
export class FrameCache {
  entries!: Inline<Items<FrameSummary>, typeof FRAME_CACHE_ENTRIES>;
}
