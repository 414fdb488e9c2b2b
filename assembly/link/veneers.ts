// Plans veneers for a target whose calls may fall short. Code is cut into stretches that a call can span, each ending
// in an island with a veneer for every callee that is far away or not placed yet. A call uses one only if it must.

import { CODE_ALIGNMENT, Fragment } from "../backend/machine/fragment";
import { SymbolId } from "../model/abi/symbol";

/** No veneer takes more. */
const VENEER_BYTES: u64 = CODE_ALIGNMENT;

export class Stretch {
  /** By the symbol, and the ordinal of the module in whose terms it is given. */
  private readonly veneers: Map<u64, u32> = new Map<u64, u32>();
  private relocationCount: u64 = 0;

  constructor(
    readonly startAddress: u32,
    /** The index of its first placement. */
    readonly first: i32,
  ) {}

  /** Whether a call could still cross the stretch with the fragment at `address`, however large the island. */
  hasRoom(fragment: Fragment, address: u32, reach: u32): bool {
    const islandBytes = (this.relocationCount + fragment.relocationCount + 1) * VENEER_BYTES;
    return ((address - this.startAddress) as u64) + fragment.codeSize + islandBytes < (reach as u64);
  }

  add(fragment: Fragment): void {
    this.relocationCount += fragment.relocationCount;
  }

  /** The veneer's address, or 0. */
  veneerFor(module: i32, symbol: SymbolId): u32 {
    const key = keyOf(module, symbol);
    return this.veneers.has(key) ? this.veneers.get(key) : 0;
  }

  addVeneer(module: i32, symbol: SymbolId, address: u32): void {
    this.veneers.set(keyOf(module, symbol), address);
  }
}

export function isInReach(from: u32, to: u32, reach: u32): bool {
  return (from < to ? to - from : from - to) < reach;
}

function keyOf(module: i32, symbol: SymbolId): u64 {
  return ((module as u64) << 32) | (symbol as u64);
}
