// What takes the place of `sizeof`, `&` and casts for records. The build replaces each call: see model/abi/record.ts.

import { Address } from "../intrinsics";

/** A number of bytes that remembers which record it measures. */
export type Size<T> = u32 & { record?: T };

/** Without an array that runs past its end. */
export declare function sizeOf<T>(): Size<T>;
/** The only unchecked step from an address to a record or an array. */
export declare function recordAt<T>(address: Address): T;
/** 0 for null. */
export declare function addressOf<T>(record: T): Address;
/** Takes `record.field`. */
export declare function addressOfField<T>(field: T): Address;
/** The address right behind a record. */
export declare function behind<T>(record: T): Address;
/** A record in the calling function's frame. It is not cleared. */
export declare function onStack<T>(): T;
