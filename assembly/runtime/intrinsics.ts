// What the runtime may do and a user's module may not. Gyre turns calls to these into instructions or calls to stubs.
// The runtime's own memory holds only constants and is read-only, and it has no mutable globals.

import { Context } from "../model/abi/context";

export type Address = u64;

export declare function load8(address: Address): u32;
export declare function load16(address: Address): u32;
export declare function load32(address: Address): u32;
export declare function load64(address: Address): u64;
export declare function loadVector(address: Address): v128;
export declare function store8(address: Address, value: u32): void;
export declare function store16(address: Address, value: u32): void;
export declare function store32(address: Address, value: u32): void;
export declare function store64(address: Address, value: u64): void;
export declare function storeVector(address: Address, value: v128): void;

// These are sequentially consistent, and need an aligned address. Those with a result give what was there before.
export declare function atomicLoad32(address: Address): u32;
export declare function atomicLoad64(address: Address): u64;
export declare function atomicStore32(address: Address, value: u32): void;
export declare function atomicStore64(address: Address, value: u64): void;
export declare function atomicAdd32(address: Address, addend: u32): u32;
export declare function atomicAdd64(address: Address, addend: u64): u64;
export declare function atomicExchange32(address: Address, value: u32): u32;
export declare function atomicExchange64(address: Address, value: u64): u64;
export declare function atomicCompareExchange32(address: Address, expected: u32, value: u32): u32;
export declare function atomicCompareExchange64(address: Address, expected: u64, value: u64): u64;

/** The real address of a place in the runtime's own memory. */
export declare function dataAddress(pointer: usize): Address;

/** The zeros behind an executable's image that are set aside for a closed world's instance. */
export declare function staticInstance(): Address;

/** Space in the calling function's frame, aligned to 16 bytes and not cleared. `bytes` must be a constant. */
export declare function stackAllocate(bytes: u32): Address;

/** Does what a failed check in guest code does. `kind` is a `Trap` and must be a constant. */
export declare function trap(kind: i32): void;

/** A constant: the code that it rules out is never compiled. */
export declare function isArm64(): bool;

/** Likewise: whether the output carries files. */
export declare function embedsFiles(): bool;

/** Likewise: whether it is an executable with a limit on memory. */
export declare function limitsMemory(): bool;

/** Likewise: whether it is an executable that was granted some of the network. */
export declare function grantsNetwork(): bool;

/** Likewise: whether the output may make or import a shared memory. */
export declare function sharesMemory(): bool;

/** Likewise: whether it may meet a memory whose pages have one byte. */
export declare function mayHaveBytePages(): bool;

/** Likewise: whether it is an executable that writes a profile. */
export declare function writesProfile(): bool;

/** The first counter of such a one. */
export declare function profileCounters(): Address;

/** A constant too: whether it is an executable whose guest may spawn threads. The next two serve only that. */
export declare function spawnsThreads(): bool;

/** Makes this the instance of the thread's code, and of the threads that it starts. */
export declare function setInstance(instance: Address): void;

export declare function currentInstance(): Address;

/**
 * Calls `code(first, second)` on the stack that ends at `stackTop`, and returns 0 when it returns. Until then, the
 * word at `resume` holds what `unwind` needs.
 */
export declare function callOnStack(code: Address, first: u64, second: u64, stackTop: Address, resume: Address): u64;

/** Makes the `callOnStack` that was given `resume` return `result` at once. A fault's handler may call it. */
export declare function unwind(resume: Address, result: u64): void;

/**
 * Goes on at `landing` as if the call that ends at `returnAddress` had returned, with the callee-saved registers from a
 * frame that holds them all and ends at `registers`.
 */
export declare function resume(
  registers: Address,
  stackPointer: Address,
  returnAddress: Address,
  landing: Address,
): void;

/** Collects the heap with this base, as a failed allocation in compiled code does. */
export declare function collectHere(base: Address): void;

/** Calls a function of Gyre's own that takes up to three words. */
export declare function callCode(a: u64, b: u64, c: u64, code: Address): u64;

/** Likewise for a function of C. */
export declare function callC(a: u64, b: u64, c: u64, code: Address): u64;

/** Makes the processor fetch what was just written there. */
export declare function synchronizeCode(start: Address, end: Address): void;

/** Copies in ascending order with the processor's block move, which is slow to start. */
export declare function copyForward(target: Address, source: Address, count: u64): void;

/** Likewise for filling. */
export declare function fill(target: Address, value: u32, count: u64): void;

/** A constant, like `isArm64`: whether this is a library's code. The intrinsics below serve only that. */
export declare function isLibrary(): bool;

/** Like `callCode`, in place of the calling function, which must be an export with no result. */
export declare function jumpToCode(a: u64, b: u64, c: u64, code: Address): void;

/** The index if it is below the bound, and else 0, even on a path that the processor has only guessed. */
export declare function confine(index: u64, bound: u64): u64;

/** Calls `code(a, b, c, d)` as the guest of `context`. Returns 0 when that returns. */
export declare function enter(a: u64, b: u64, c: u64, d: u64, context: Context, code: Address): u32;

/** Makes the innermost `enter` return `result` at once. */
export declare function leave(result: u32): void;

/** Only inside an `enter`, and not below a function of the host. */
export declare function currentContext(): Context;

export declare function isProcessorSupported(): bool;

/** An address in the calling function. */
export declare function returnAddress(): Address;

/** Calls `code(a, b, c)` as a callback of the host's: on its stack, and in its floating-point mode. */
export declare function callHost(a: u64, b: u64, c: u64, code: Address): u64;
