// The intrinsics that only Linux has. They are such by this file's name.

import { Address } from "../../intrinsics";

/**
 * The target's own of two constants. The compiler notes it for the calling function, and an executable's filter admits
 * what was noted for the functions that it links.
 */
export declare function systemCallNumber(x64: u64, arm64: u64): u64;

/** The result, or a negated errno. Only system-calls.ts uses it, with a `systemCallNumber`. */
export declare function syscall(number: u64, a: u64, b: u64, c: u64, d: u64, e: u64, f: u64): i64;

/** `clone`, with `idWord` for both its words. The thread runs `code(idWord)`, which must not return. */
export declare function spawnThread(flags: u64, stackTop: Address, idWord: Address, code: Address): i64;

/** See `Stub.LoadKeyRights`. */
export declare function loadKeyRights(state: u64): void;
