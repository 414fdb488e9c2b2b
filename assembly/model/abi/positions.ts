// The table that leads from a function's instructions to their positions, for backtraces. All numbers are unsigned
// LEB128. Those in brackets are there only if the program has lines.
//
//   table   the distance back to the function's base, doubled, plus `HAS_LINES`;
//           [the distance from there back to the start of all tables]; rows; 0
//   row     the step in the code offset, from -1, doubled, plus `CHANGES_FRAME`; if it does: a frame, [a file];
//           the step in the module offset; [the step in the line, the column]
//   frame   the frame around it; the step to its function's `CodeRange`; the module offset of its call;
//           [its name, and the file, line and column of its call]
//
// A frame is given by its distance from the base, and a name or a file by that from the start of all tables. Steps that
// may be negative are in zigzag form. 0 stands for what is unknown. A frame has a name if the producer has inlined it:
// it then lies in the same function of the module as the frame around it, at the same offset.

export const HAS_LINES: u32 = 1;
export const CHANGES_FRAME: u32 = 1;
/** In place of a frame: the compiled function itself. */
export const OUTERMOST: i32 = 0;
