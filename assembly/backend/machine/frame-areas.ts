// The lower part of a frame, which is alike on all targets. From the stack pointer up: outgoing words, spill slots,
// reserved bytes.

import { MachineCode } from "./code";
import { indexOf, kindOf, Location, LocationKind, WORD_BYTES } from "./location";

/** The least size of a stack's guard. A larger frame touches each such step on its way down. */
export const PROBE_BYTES: i32 = 4096;

export function firstReservedWord(code: MachineCode): i32 {
  const below = code.outgoingWords + code.slotWords;
  return code.schedule.graph.frameBytes > 0 ? below + (below & 1) : below;
}

export class FrameAreas {
  private slotsStart: i32 = 0;
  private reservedStart: i32 = 0;

  /** Returns the words that they take in all. */
  plan(code: MachineCode): i32 {
    const reservedWords = code.schedule.graph.frameBytes / WORD_BYTES;
    this.slotsStart = code.outgoingWords;
    this.reservedStart = firstReservedWord(code);
    return this.reservedStart + reservedWords;
  }

  /** From the stack pointer, for a location on the stack. Incoming words lie `depth` words above it. */
  offsetOf(location: Location, depth: i32): i32 {
    const kind = kindOf(location);
    const start = kind === LocationKind.Slot ? this.slotsStart : kind === LocationKind.Incoming ? depth : 0;
    return (start + indexOf(location)) * WORD_BYTES;
  }

  offsetOfReserved(offset: i32): i32 {
    return this.reservedStart * WORD_BYTES + offset;
  }
}
