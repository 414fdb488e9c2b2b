// All that the page shows of one function.

import type { FunctionRecord, Origin, SourceLine } from "./record.js";

export interface Listing {
  function: number;
  name: string;
  lines: SourceLine[];
}

export interface Explanation extends FunctionRecord {
  function: number;
  name: string;
  /** The target, the level and so on, in words. */
  settings: string[];
  /** By pass. */
  milliseconds: number[];
  /** Each function once: this one, then those inlined. */
  listings: Listing[];
}

/** The origins from `firstOrigin` on belong to a listing. */
export interface Section {
  listing: Listing;
  firstOrigin: Origin;
}

export function sectionsOf({ listings, inlinings, function: own }: Explanation): Section[] {
  const byFunction = new Map(listings.map((listing) => [listing.function, listing]));
  return [{ function: own, firstOrigin: 0 }, ...inlinings].map(({ function: index, firstOrigin }) => ({
    listing: byFunction.get(index) as Listing,
    firstOrigin,
  }));
}
