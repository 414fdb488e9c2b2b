// What a debugger or a profiler needs to leave a function from any instruction. The runtime's unwind rows say less:
// it only ever looks at calls and faults.

export const enum FrameState {
  /** The return address and each saved register are in their words, if the depth covers those. */
  Regular,
  /** Only the two topmost words are written so far. */
  Opening,
  /** The registers hold the caller's values, and the link register the return address. */
  Leaving,
  /** As `Regular`, but the depth counts from the *anchor*: a register that keeps the stack pointer while that may move. */
  Anchored,
  /** There is no caller to return to. */
  Outermost,
  /** As `Anchored`, and the frame also holds the registers that only C expects a callee to keep. */
  KeepsForC,
}

export const FRAME_STATE_BITS: u32 = 3;

/** A target's registers by their numbers in DWARF. */
export class FrameColumns {
  stackPointer: u8 = 0;
  returnAddress: u8 = 0;
  link: u8 = 0;
  outerStack: u8 = 0;
  /** In the order of `Convention.packSaved`, and then any that only stubs save. */
  calleeSaved: StaticArray<u8> = [];
  /** The words that a call pushes. */
  entryDepth: i32 = 0;
}
