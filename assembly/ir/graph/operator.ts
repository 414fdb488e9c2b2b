// The one table of operators. The builder, the verifier, the text form and the scheduler all read it.
//
// An operator's typing lists its inputs, a colon, and its result, one letter each:
//   i  I32      l  I64      I  an integer type      F  a float type      T  any type      -  no value
//   c  a control node      e  an effect node      s  a part of a frame state, or a value in one
// The capitals bind: each stands for one type throughout a node. `*` repeats the letter before it any number of times,
// and `?` stands for any value.

export const enum Op {
  Start,
  End,
  Branch,
  IfTrue,
  IfFalse,
  Switch,
  Case,
  Merge,
  Loop,
  LoopExit,
  KeepAlive,
  Return,
  Trap,
  TailCall,
  TailCallIndirect,
  Phi,
  EffectPhi,
  ExitValue,
  ExitEffect,
  Parameter,
  Projection,
  Threw,
  Identity,
  Call,
  CallIndirect,
  TrapIf,
  CheckBounds,
  Guard,
  CheckedAdd,
  CheckedSubtract,
  CheckedMultiply,
  LoadMemory,
  StoreMemory,
  Load,
  Store,
  DivideSigned,
  DivideUnsigned,
  RemainderSigned,
  RemainderUnsigned,
  Constant,
  MemoryBase,
  FrameState,
  StateValues,
  Deoptimizer,
  SymbolAddress,
  FrameAddress,
  LoadImmutable,
  Select,
  Confine,
  Compare,
  Add,
  Subtract,
  Multiply,
  MultiplyHighSigned,
  MultiplyHighUnsigned,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRightSigned,
  ShiftRightUnsigned,
  RotateLeft,
  RotateRight,
  LeadingZeros,
  TrailingZeros,
  PopulationCount,
  SignExtend8,
  SignExtend16,
  SignExtend32,
  ZeroExtend32,
  Wrap,
  FloatAdd,
  FloatSubtract,
  FloatMultiply,
  FloatDivide,
  FloatMinimum,
  FloatMaximum,
  FloatCopySign,
  FloatAbsolute,
  FloatNegate,
  FloatSquareRoot,
  FloatNearest,
  FloatFloor,
  FloatCeiling,
  FloatTruncate,
  FloatResize,
  SignedToFloat,
  UnsignedToFloat,
  FloatToSigned,
  FloatToUnsigned,
  SaturateToSigned,
  SaturateToUnsigned,
  Reinterpret,
  Vector,
  /** Not an operator: their number. */
  Count,
}

/** Starts a block. */
export const BLOCK_HEAD: u32 = 1 << 0;
/** Ends the block that its control edge names. */
export const BLOCK_END: u32 = 1 << 1;
/** Has a control edge that ties it to a block. */
export const PINNED: u32 = 1 << 2;
/** Has an effect edge. */
export const USES_EFFECT: u32 = 1 << 3;
/** May be the target of an effect edge. */
export const MAKES_EFFECT: u32 = 1 << 4;
/** Writes, or traps in its own way: no access to memory may move across it. */
export const BARRIER: u32 = 1 << 5;
/** Depends on its inputs alone and cannot fail: it is value-numbered, and the scheduler may move it. */
export const FLOATING: u32 = 1 << 6;
export const COMMUTATIVE: u32 = 1 << 7;
/** Has an input for each input of its block's head, and is used at the end of that predecessor. */
export const JOINS: u32 = 1 << 8;
/** Has no inputs and belongs to no block: each instruction that needs its value encodes or makes it. */
export const UNPLACED: u32 = 1 << 9;

const EFFECTFUL: u32 = PINNED | USES_EFFECT | MAKES_EFFECT;
const EXIT: u32 = PINNED | USES_EFFECT | BLOCK_END;

/** What a node's `variant` and `immediate` mean. */
export const enum Detail {
  None,
  /** `variant` is a `Likelihood`. */
  Likelihood,
  /** `variant` is 1 if the loop's exits are marked. */
  Marking,
  /** `variant` is a `Condition`. */
  Condition,
  /** `variant` is a `Trap`. */
  Trap,
  /** `variant` is an `Access` with an `AliasClass` above it, and `immediate` an unsigned offset. */
  Access,
  /** `variant` is a memory's index, and `immediate` a number of bytes. */
  Bounds,
  /** `immediate` is an index, an offset or a constant's bits. */
  Number,
  /** `immediate` packs a function's index and a point in it. */
  Frame,
  /** `symbol` is set. */
  Symbol,
  /** `signature` is set. */
  Signature,
  /** `symbol` and `signature` are set. */
  Callee,
  /** `table` is set. */
  Table,
  /** `immediate` is the number of a `VectorOperation`, and `variant` a lane. */
  Vector,
}

/** Whether a branch's condition is expected to hold. */
export const enum Likelihood {
  Unknown,
  Likely,
  Unlikely,
}

export class Operator {
  constructor(
    readonly name: string,
    readonly typing: string,
    readonly detail: Detail,
  ) {}
}

const OPERATORS = new StaticArray<Operator | null>(Op.Count);
/** Every pass reads these for each node, so they lie at a constant address. */
const PROPERTIES: usize = memory.data(Op.Count * sizeof<u16>());

function define(op: Op, name: string, typing: string, properties: u32, detail: Detail = Detail.None): void {
  OPERATORS[op] = new Operator(name, typing, detail);
  store<u16>(op * sizeof<u16>(), properties as u16, PROPERTIES);
}

define(Op.Start, "start", ":-", BLOCK_HEAD | MAKES_EFFECT);
define(Op.End, "end", "c*:-", 0);
define(Op.Branch, "branch", "i:-", PINNED | BLOCK_END, Detail.Likelihood);
define(Op.IfTrue, "if_true", "c:-", BLOCK_HEAD);
define(Op.IfFalse, "if_false", "c:-", BLOCK_HEAD);
define(Op.Switch, "switch", "i:-", PINNED | BLOCK_END, Detail.Table);
define(Op.Case, "case", "c:-", BLOCK_HEAD, Detail.Number);
define(Op.Merge, "merge", "cc*:-", BLOCK_HEAD);
// The entry, then the one back edge.
define(Op.Loop, "loop", "cc:-", BLOCK_HEAD, Detail.Marking);
// Leaves the innermost marked loop. Nothing else does: not control, not an effect, not a value.
define(Op.LoopExit, "loop_exit", "c:-", BLOCK_HEAD);
// Ties a loop and its effects to the end, in case nothing leaves it.
define(Op.KeepAlive, "keep_alive", ":-", PINNED | USES_EFFECT);
define(Op.Return, "return", "?*:-", EXIT);
define(Op.Trap, "trap", ":-", EXIT, Detail.Trap);
// The callee returns to this function's caller.
define(Op.TailCall, "tail_call", "?*:-", EXIT, Detail.Callee);
define(Op.TailCallIndirect, "tail_call_indirect", "?*l:-", EXIT, Detail.Signature);

define(Op.Phi, "phi", "TT*:T", PINNED | JOINS);
define(Op.EffectPhi, "effect_phi", "ee*:-", PINNED | JOINS | MAKES_EFFECT);
define(Op.ExitValue, "exit_value", "T:T", PINNED | JOINS);
define(Op.ExitEffect, "exit_effect", "e:-", PINNED | JOINS | MAKES_EFFECT);
define(Op.Parameter, "parameter", ":T", PINNED, Detail.Number);
// One result of a call that has several. A call with a single result is that value itself.
define(Op.Projection, "projection", "e:T", PINNED, Detail.Number);
// Whether a call ended in an exception. Only a branch that ends the block right behind the call uses it.
define(Op.Threw, "threw", "e:i", PINNED);
// What a node becomes when another replaces it. Its users are redirected before scheduling.
define(Op.Identity, "identity", "T:T", 0);

define(Op.Call, "call", "?*:?", EFFECTFUL | BARRIER, Detail.Callee);
// The address of the code comes after the arguments.
define(Op.CallIndirect, "call_indirect", "?*l:?", EFFECTFUL | BARRIER, Detail.Signature);
define(Op.TrapIf, "trap_if", "i:-", EFFECTFUL | BARRIER, Detail.Trap);
// Traps unless so many bytes from an unsigned index on lie within a linear memory's length. The sum must not wrap.
define(Op.CheckBounds, "check_bounds", "Il:-", EFFECTFUL | BARRIER, Detail.Bounds);
// If the condition is not zero, the function ends through the frame state.
define(Op.Guard, "guard", "is:-", EFFECTFUL | BARRIER, Detail.Number);
// A signed overflow fails as a guard does, or traps where there is no state.
define(Op.CheckedAdd, "checked_add", "IIs*:I", EFFECTFUL | BARRIER, Detail.Number);
define(Op.CheckedSubtract, "checked_subtract", "IIs*:I", EFFECTFUL | BARRIER, Detail.Number);
define(Op.CheckedMultiply, "checked_multiply", "IIs*:I", EFFECTFUL | BARRIER, Detail.Number);
// A base and an unsigned index. These trap by faulting in a guard region, so even an unused load stays.
define(Op.LoadMemory, "load_memory", "li:T", EFFECTFUL, Detail.Access);
define(Op.StoreMemory, "store_memory", "liT:-", EFFECTFUL | BARRIER, Detail.Access);
// An address that is known to be valid.
define(Op.Load, "load", "l:T", EFFECTFUL, Detail.Access);
define(Op.Store, "store", "lT:-", EFFECTFUL | BARRIER, Detail.Access);
// The effect edge keeps these behind the checks that rule out a zero divisor and an overflow.
define(Op.DivideSigned, "divide_s", "II:I", EFFECTFUL);
define(Op.DivideUnsigned, "divide_u", "II:I", EFFECTFUL);
define(Op.RemainderSigned, "remainder_s", "II:I", EFFECTFUL);
define(Op.RemainderUnsigned, "remainder_u", "II:I", EFFECTFUL);

// A vector has the bits in each half.
define(Op.Constant, "constant", ":T", UNPLACED, Detail.Number);
// The base of a memory that has a fixed place, for `load_memory` and `store_memory` alone. Each target has its own way there.
define(Op.MemoryBase, "memory_base", ":l", UNPLACED);
// These three become no instruction: see frame-state.ts.
define(Op.FrameState, "frame_state", "sss:-", FLOATING, Detail.Frame);
define(Op.StateValues, "state_values", "s*:-", FLOATING, Detail.Number);
define(Op.Deoptimizer, "deoptimizer", "l:-", FLOATING, Detail.Symbol);
define(Op.SymbolAddress, "symbol_address", ":l", FLOATING, Detail.Symbol);
define(Op.FrameAddress, "frame_address", ":l", FLOATING, Detail.Number);
define(Op.LoadImmutable, "load_immutable", "l:T", FLOATING, Detail.Access);
// The condition, the value if it holds, the value if not.
define(Op.Select, "select", "iTT:T", FLOATING);
// An unsigned index if it is below the bound, and else 0. It follows a check, for a processor that runs past that, and
// so no pass may conclude anything about it from the check.
define(Op.Confine, "confine", "II:I", FLOATING);
define(Op.Compare, "compare", "TT:i", FLOATING, Detail.Condition);

define(Op.Add, "add", "II:I", FLOATING | COMMUTATIVE);
define(Op.Subtract, "subtract", "II:I", FLOATING);
define(Op.Multiply, "multiply", "II:I", FLOATING | COMMUTATIVE);
define(Op.MultiplyHighSigned, "multiply_high_s", "ll:l", FLOATING | COMMUTATIVE);
define(Op.MultiplyHighUnsigned, "multiply_high_u", "ll:l", FLOATING | COMMUTATIVE);
define(Op.And, "and", "II:I", FLOATING | COMMUTATIVE);
define(Op.Or, "or", "II:I", FLOATING | COMMUTATIVE);
define(Op.Xor, "xor", "II:I", FLOATING | COMMUTATIVE);
// Counts are taken modulo the width.
define(Op.ShiftLeft, "shift_left", "II:I", FLOATING);
define(Op.ShiftRightSigned, "shift_right_s", "II:I", FLOATING);
define(Op.ShiftRightUnsigned, "shift_right_u", "II:I", FLOATING);
define(Op.RotateLeft, "rotate_left", "II:I", FLOATING);
define(Op.RotateRight, "rotate_right", "II:I", FLOATING);
define(Op.LeadingZeros, "leading_zeros", "I:I", FLOATING);
define(Op.TrailingZeros, "trailing_zeros", "I:I", FLOATING);
define(Op.PopulationCount, "population_count", "I:I", FLOATING);
define(Op.SignExtend8, "sign_extend8", "I:I", FLOATING);
define(Op.SignExtend16, "sign_extend16", "I:I", FLOATING);
define(Op.SignExtend32, "sign_extend32", "i:l", FLOATING);
define(Op.ZeroExtend32, "zero_extend32", "i:l", FLOATING);
define(Op.Wrap, "wrap", "l:i", FLOATING);

define(Op.FloatAdd, "float_add", "FF:F", FLOATING | COMMUTATIVE);
define(Op.FloatSubtract, "float_subtract", "FF:F", FLOATING);
define(Op.FloatMultiply, "float_multiply", "FF:F", FLOATING | COMMUTATIVE);
define(Op.FloatDivide, "float_divide", "FF:F", FLOATING);
// NaN if either operand is; -0 is less than +0.
define(Op.FloatMinimum, "float_minimum", "FF:F", FLOATING | COMMUTATIVE);
define(Op.FloatMaximum, "float_maximum", "FF:F", FLOATING | COMMUTATIVE);
define(Op.FloatCopySign, "float_copy_sign", "FF:F", FLOATING);
define(Op.FloatAbsolute, "float_absolute", "F:F", FLOATING);
define(Op.FloatNegate, "float_negate", "F:F", FLOATING);
define(Op.FloatSquareRoot, "float_square_root", "F:F", FLOATING);
define(Op.FloatNearest, "float_nearest", "F:F", FLOATING);
define(Op.FloatFloor, "float_floor", "F:F", FLOATING);
define(Op.FloatCeiling, "float_ceiling", "F:F", FLOATING);
define(Op.FloatTruncate, "float_truncate", "F:F", FLOATING);
// To the other float type.
define(Op.FloatResize, "float_resize", "T:F", FLOATING);
define(Op.SignedToFloat, "signed_to_float", "I:F", FLOATING);
define(Op.UnsignedToFloat, "unsigned_to_float", "I:F", FLOATING);
// These two give any value for an input that is out of range.
define(Op.FloatToSigned, "float_to_signed", "F:I", FLOATING);
define(Op.FloatToUnsigned, "float_to_unsigned", "F:I", FLOATING);
// These two clamp, and give 0 for NaN.
define(Op.SaturateToSigned, "saturate_to_signed", "F:I", FLOATING);
define(Op.SaturateToUnsigned, "saturate_to_unsigned", "F:I", FLOATING);
// The same bits, between an integer and the float of its width.
define(Op.Reinterpret, "reinterpret", "?:T", FLOATING);
// Its operation has the precise typing: see vector-operations.ts.
define(Op.Vector, "vector", "??*:?", FLOATING, Detail.Vector);

export function operatorOf(op: Op): Operator {
  return OPERATORS[op]!;
}

/** @inline Whether the operator has any of the properties. */
export function hasProperty(op: Op, properties: u32): bool {
  return ((load<u16>(op * sizeof<u16>(), PROPERTIES) as u32) & properties) !== 0;
}
