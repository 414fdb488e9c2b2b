// The stubs that only Linux has. They are intrinsics by this file's name.

import { Address } from "../../intrinsics";

/** The result, or a negated errno. */
export declare function syscall(number: u64, a: u64, b: u64, c: u64, d: u64, e: u64, f: u64): i64;

/** `clone`, with `idWord` for both its words. The thread runs `code(idWord)`, which must not return. */
export declare function spawnThread(flags: u64, stackTop: Address, idWord: Address, code: Address): i64;
