// The limits on trees, which docs/trees.md lists. They keep time and memory bounded whatever the input.

export const MAX_UNIT_BYTES: i32 = 256 << 20;
export const MAX_FUNCTIONS: i32 = 100_000;
export const MAX_PARAMETERS: i32 = 255;
export const MAX_RESULTS: i32 = 8;
export const MAX_CHILDREN: i32 = 0xffff;
export const MAX_LOCALS: i32 = 4096;
export const MAX_NODES: i32 = 1_000_000;
/** Of loops, and of try-finally: liveness takes a pass for each level of the one, and a jump visits each of the other. */
export const MAX_NESTING: i32 = 255;
export const MAX_CONTEXT_DEPTH: u32 = 255;
export const MAX_SLOT: u32 = (1 << 24) - 1;
export const MAX_STACK_SLOT_BYTES: u32 = 1 << 20;
/** Each word of them takes an instruction to clear. */
export const MAX_ROOT_SLOT_BYTES: u32 = 4096;
export const MAX_RECORD_OFFSET: u32 = 0xffff;
/** For what grows with the product of two sizes: sets of live locals, frame states, the copies that OSR makes. */
export const MAX_WORK: i32 = 8_000_000;
