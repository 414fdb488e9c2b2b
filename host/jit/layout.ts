// The offsets in the records of assembly/runtime/jit/records.ts that JavaScript reads or writes.

/** From a JIT back to its state, and from that to the words of its functions and to its memory. */
export const HOST_OFFSET = 1024;
export const FUNCTIONS_OFFSET = 4096;
export const HEAD_BYTES: number = 7 << 20;
/** In the memory, as watch words are. */
export const COUNTDOWN_OFFSET = -8;
export const MOST_TRAP_POSITIONS = 64;

export const JitFlag = { tracesContexts: 1, tracesExceptions: 2, writesPerfMap: 8 } as const;

export const OPTIONS = { deoptimize: 0, memoryBytes: 16, stackBytes: 24, flags: 32, size: 40 } as const;
export const CODE = { address: 0, size: 8, watch: 12, head: 16 } as const;
export const EXIT = { code: 0, cause: 8, reason: 12, frameCount: 16, frames: 24, size: 32 } as const;
export const FRAME = {
  function: 0,
  point: 8,
  localCount: 16,
  stackCount: 24,
  locals: 32,
  stack: 40,
  context: 64,
  size: 72,
} as const;
export const POSITION = { function: 0, file: 8, line: 16, column: 20, size: 24 } as const;
