// Hands out room for pieces of code. Sizes are rounded up to a power of two, and freed room serves its size again.

import type { Address, Bridge } from "../native/bridge.js";
import { CodeSpace } from "../native/code-space.js";

/** Costs only address space. */
const CAPACITY = 1 << 30;
/** A cache line. */
const SMALLEST_LOGARITHM = 6;

export interface Piece {
  readonly address: Address;
  readonly size: number;
}

function logarithmOf(size: number): number {
  return Math.max(32 - Math.clz32(size - 1), SMALLEST_LOGARITHM);
}

export class CodeHeap {
  readonly space: CodeSpace;
  /** The bytes of the pieces in use. */
  usedBytes = 0;
  private top = 0;
  /** By the logarithm of their size. */
  private readonly freeOffsets: number[][] = Array.from({ length: 33 }, () => []);

  constructor(bridge: Bridge) {
    this.space = new CodeSpace(bridge, CAPACITY);
  }

  /** The first piece starts a page. */
  add(bytes: Uint8Array): Piece {
    const logarithm = logarithmOf(bytes.length);
    const offset = this.freeOffsets[logarithm]?.pop() ?? this.extend(2 ** logarithm);
    this.space.writeCode(offset, bytes);
    this.usedBytes += bytes.length;
    return { address: this.space.start + offset, size: bytes.length };
  }

  free({ address, size }: Piece): void {
    this.freeOffsets[logarithmOf(size)]?.push(address - this.space.start);
    this.usedBytes -= size;
  }

  private extend(size: number): number {
    if (this.top + size > CAPACITY) throw new RangeError("a JIT's code may take 1 GiB; invalidate some");
    this.top += size;
    return this.top - size;
  }
}
