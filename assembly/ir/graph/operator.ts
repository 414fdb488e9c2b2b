// The one table of operators. The builder, the verifier, the text form, the passes and the selectors all read it, and
// none of them the order of the enum.
//
// An operator's typing lists its inputs, a colon, and its result, one letter each:
//   i  I32      l  I64      I  an integer type      F  a float type      T  any type      -  no value
//   r  a reference      x  an external one      a  an I64 or an external reference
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
  ExternalAddress,
  MakeExternal,
  Record,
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
  AtomicLoad,
  AtomicStore,
  AtomicAdd,
  AtomicAnd,
  AtomicOr,
  AtomicXor,
  AtomicExchange,
  AtomicCompareExchange,
  Fence,
  Allocate,
  AllocateBehind,
  LoadField,
  StoreField,
  DivideSigned,
  DivideUnsigned,
  RemainderSigned,
  RemainderUnsigned,
  Constant,
  MemoryBase,
  MemoryBehind,
  FrameState,
  StateValues,
  UnmadeRecord,
  Deoptimizer,
  SymbolAddress,
  InstanceAddress,
  FrameAddress,
  LoadImmutable,
  LoadConstantField,
  ReferenceBits,
  SmallReference,
  ExternalBits,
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
  SwapBytes,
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
/** Depends on its inputs alone and cannot fail: it is value-numbered, and the scheduler may move it. */
export const FLOATING: u32 = 1 << 5;
export const COMMUTATIVE: u32 = 1 << 6;
/** Has an input for each input of its block's head, and is used at the end of that predecessor. */
export const JOINS: u32 = 1 << 7;
/** Has no inputs and belongs to no block: each instruction that needs its value encodes or makes it. */
export const UNPLACED: u32 = 1 << 8;
/** Its address is a linear memory's base and an index, and not one whole address. */
export const LINEAR: u32 = 1 << 9;
/** Part of a frame state, which becomes no instruction. */
export const STATE: u32 = 1 << 10;
/** The builder's `binary` and `unary` fold these two classes. */
export const INTEGER_BINARY: u32 = 1 << 11;
export const INTEGER_UNARY: u32 = 1 << 12;
/** Its right input is a count, which is taken modulo the width. */
export const SHIFTS: u32 = 1 << 13;
/** Computes with floats, or converts from or to them. */
export const ON_FLOATS: u32 = 1 << 14;

/** Its address is the heap's base, an object, and maybe a number of bytes to go into that. */
export const ON_OBJECT: u32 = 1 << 19;
/** Its value has the bits of its input, and so needs no register of its own. */
export const SAME_BITS: u32 = 1 << 20;

/** Takes its place in the one order in which all threads see such operations. */
export const ATOMIC: u32 = 1 << 24;

// The rest follow from an operator's `Effects`.
/** Does nothing but read at its address. */
export const LOADS: u32 = 1 << 15;
/** Does nothing but write at its address. */
export const STORES: u32 = 1 << 16;
/** Writes in any other way: nothing that was loaded or stored before it is known afterwards. */
export const CLOBBERS: u32 = 1 << 17;
/** Writes or orders: no access to memory may move across it. */
export const BARRIER: u32 = 1 << 18;

const EFFECTFUL: u32 = PINNED | USES_EFFECT | MAKES_EFFECT;
const SYNCHRONIZING: u32 = EFFECTFUL | ATOMIC;
const EXIT: u32 = PINNED | USES_EFFECT | BLOCK_END;
const BINARY: u32 = FLOATING | INTEGER_BINARY;
const UNARY: u32 = FLOATING | INTEGER_UNARY;
const FLOAT: u32 = FLOATING | ON_FLOATS;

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
  /** `variant` is an `Access` with flags above it, and `immediate` an offset with the field's family above it. */
  Field,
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
  /** From here on, each stands for odds that were measured: see odds.ts. */
  FirstMeasured,
}

/** How much of memory an operator may touch. */
const enum Extent {
  Nothing,
  /** The bytes that its address and its `Detail.Access` name. */
  Address,
  Anything,
}

class Effects {
  constructor(
    readonly reads: Extent,
    /** Counts what it lets other threads' writes change. */
    readonly writes: Extent,
    /** It may leave the function, other than by a fault at its address, and so keeps its place among all effects. */
    readonly orders: bool,
  ) {}
}

const UNKNOWN = new Effects(Extent.Anything, Extent.Anything, true);
const NO_EFFECTS = new Effects(Extent.Nothing, Extent.Nothing, false);
const LOAD = new Effects(Extent.Address, Extent.Nothing, false);
const STORE = new Effects(Extent.Nothing, Extent.Address, false);
/** Whoever takes over after a failure sees all of memory. */
const CHECK = new Effects(Extent.Anything, Extent.Nothing, true);

export class Operator {
  constructor(
    readonly name: string,
    readonly typing: string,
    readonly detail: Detail,
  ) {}
}

const OPERATORS = new StaticArray<Operator | null>(Op.Count);
/** Every pass reads these for each node, so they lie at a constant address. */
const PROPERTIES: usize = memory.data(Op.Count * sizeof<u32>());

/** An operator that makes an effect, and whose row does not say which, may do anything. */
export function define(
  op: Op,
  name: string,
  typing: string,
  properties: u32,
  detail: Detail = Detail.None,
  effects: Effects | null = null,
): void {
  const derived = properties & MAKES_EFFECT ? propertiesOf(effects ? effects : UNKNOWN) : 0;
  OPERATORS[op] = new Operator(name, typing, detail);
  store<u32>(op * sizeof<u32>(), properties | derived, PROPERTIES);
}

function propertiesOf(effects: Effects): u32 {
  if (effects.writes === Extent.Nothing) return effects.orders ? BARRIER : effects.reads === Extent.Address ? LOADS : 0;
  const isStore = effects.writes === Extent.Address && effects.reads === Extent.Nothing && !effects.orders;
  return BARRIER | (isStore ? STORES : CLOBBERS);
}

define(Op.Start, "start", ":-", BLOCK_HEAD | MAKES_EFFECT, Detail.None, NO_EFFECTS);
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
define(Op.EffectPhi, "effect_phi", "ee*:-", PINNED | JOINS | MAKES_EFFECT, Detail.None, NO_EFFECTS);
define(Op.ExitValue, "exit_value", "T:T", PINNED | JOINS);
define(Op.ExitEffect, "exit_effect", "e:-", PINNED | JOINS | MAKES_EFFECT, Detail.None, NO_EFFECTS);
define(Op.Parameter, "parameter", ":T", PINNED, Detail.Number);
// One result of a call that has several. A call with a single result is that value itself.
define(Op.Projection, "projection", "e:T", PINNED, Detail.Number);
// Whether a call ended in an exception. Only a branch that ends the block right behind the call uses it.
define(Op.Threw, "threw", "e:i", PINNED);
// Between a tree's reference and its bits, which hold only until the next call. So these stay where they are.
define(Op.ExternalAddress, "external_address", "x:l", PINNED);
define(Op.MakeExternal, "make_external", "l:x", PINNED);
// Its input, which is fresh: see record.ts.
define(Op.Record, "record", "T:T", PINNED, Detail.Number);
// What a node becomes when another replaces it. Its users are redirected before scheduling.
define(Op.Identity, "identity", "T:T", 0);

define(Op.Call, "call", "?*:?", EFFECTFUL, Detail.Callee, UNKNOWN);
// The address of the code comes after the arguments.
define(Op.CallIndirect, "call_indirect", "?*l:?", EFFECTFUL, Detail.Signature, UNKNOWN);
define(Op.TrapIf, "trap_if", "i:-", EFFECTFUL, Detail.Trap, CHECK);
// Traps unless so many bytes from an unsigned index on lie within a linear memory's length. The sum must not wrap.
define(Op.CheckBounds, "check_bounds", "Il:-", EFFECTFUL, Detail.Bounds, CHECK);
// If the condition is not zero, the function ends through the frame state.
define(Op.Guard, "guard", "is:-", EFFECTFUL, Detail.Number, CHECK);
// A signed overflow fails as a guard does, or traps where there is no state.
define(Op.CheckedAdd, "checked_add", "IIs*:I", EFFECTFUL, Detail.Number, CHECK);
define(Op.CheckedSubtract, "checked_subtract", "IIs*:I", EFFECTFUL, Detail.Number, CHECK);
define(Op.CheckedMultiply, "checked_multiply", "IIs*:I", EFFECTFUL, Detail.Number, CHECK);
// A base and an unsigned index. These trap by faulting in a guard region, so even an unused load stays.
define(Op.LoadMemory, "load_memory", "li:T", EFFECTFUL | LINEAR, Detail.Access, LOAD);
define(Op.StoreMemory, "store_memory", "liT:-", EFFECTFUL | LINEAR, Detail.Access, STORE);
// An address that is known to be valid.
define(Op.Load, "load", "a:T", EFFECTFUL, Detail.Access, LOAD);
define(Op.Store, "store", "aT:-", EFFECTFUL, Detail.Access, STORE);
// At an aligned address, which may fault. Behind each, other threads' writes to anything may show, and the lengths of
// memories among them. Those with a result give what was there before, extended with zeros.
define(Op.AtomicLoad, "atomic_load", "l:I", SYNCHRONIZING, Detail.Access, UNKNOWN);
define(Op.AtomicStore, "atomic_store", "lI:-", SYNCHRONIZING, Detail.Access, UNKNOWN);
define(Op.AtomicAdd, "atomic_add", "lI:I", SYNCHRONIZING, Detail.Access, UNKNOWN);
define(Op.AtomicAnd, "atomic_and", "lI:I", SYNCHRONIZING, Detail.Access, UNKNOWN);
define(Op.AtomicOr, "atomic_or", "lI:I", SYNCHRONIZING, Detail.Access, UNKNOWN);
define(Op.AtomicXor, "atomic_xor", "lI:I", SYNCHRONIZING, Detail.Access, UNKNOWN);
define(Op.AtomicExchange, "atomic_exchange", "lI:I", SYNCHRONIZING, Detail.Access, UNKNOWN);
// The address, the expected value, of which only the access's width counts, and its replacement.
define(Op.AtomicCompareExchange, "atomic_compare_exchange", "lII:I", SYNCHRONIZING, Detail.Access, UNKNOWN);
define(Op.Fence, "fence", ":-", SYNCHRONIZING, Detail.None, UNKNOWN);
// So many bytes in the heap with this base. It is a safepoint, as a call is: every reference may change.
define(Op.Allocate, "allocate", "l:r", EFFECTFUL, Detail.Number, CHECK);
// The object that lies so far behind another, whose allocation has made room for both.
define(Op.AllocateBehind, "allocate_behind", "r:r", EFFECTFUL, Detail.Number, NO_EFFECTS);
// Checks in front of these have made sure of the object's type and length.
define(Op.LoadField, "load_field", "lri*:T", EFFECTFUL | ON_OBJECT, Detail.Field, LOAD);
define(Op.StoreField, "store_field", "lri*T:-", EFFECTFUL | ON_OBJECT, Detail.Field, STORE);
// The effect edge keeps these behind the checks that rule out a zero divisor and an overflow.
define(Op.DivideSigned, "divide_s", "II:I", EFFECTFUL, Detail.None, NO_EFFECTS);
define(Op.DivideUnsigned, "divide_u", "II:I", EFFECTFUL, Detail.None, NO_EFFECTS);
define(Op.RemainderSigned, "remainder_s", "II:I", EFFECTFUL, Detail.None, NO_EFFECTS);
define(Op.RemainderUnsigned, "remainder_u", "II:I", EFFECTFUL, Detail.None, NO_EFFECTS);

// A vector has the bits in each half.
define(Op.Constant, "constant", ":T", UNPLACED, Detail.Number);
// The base of a memory that has a fixed place, for `load_memory` and `store_memory` alone. Each target has its own way there.
define(Op.MemoryBase, "memory_base", ":l", UNPLACED);
// The base of a memory that lies so far behind an instance. `check_bounds` takes it for the length, and finds that in front.
define(Op.MemoryBehind, "memory_behind", "l:l", FLOATING, Detail.Number);
// These four become no instruction: see frame-state.ts.
define(Op.FrameState, "frame_state", "sss:-", FLOATING | STATE, Detail.Frame);
define(Op.StateValues, "state_values", "s*:-", FLOATING | STATE, Detail.Number);
define(Op.UnmadeRecord, "unmade_record", "s:T", FLOATING | STATE, Detail.Number);
define(Op.Deoptimizer, "deoptimizer", "l:-", FLOATING | STATE, Detail.Symbol);
define(Op.SymbolAddress, "symbol_address", ":l", FLOATING, Detail.Symbol);
// Of a static instance. An access folds it into its address, so it is made anew wherever it is wanted, and seldom computed.
define(Op.InstanceAddress, "instance_address", ":l", FLOATING);
define(Op.FrameAddress, "frame_address", ":l", FLOATING, Detail.Number);
define(Op.LoadImmutable, "load_immutable", "a:T", FLOATING, Detail.Access);
// Of what never changes in an object. It may be shared and may sink, but must not rise above its checks.
define(Op.LoadConstantField, "load_constant_field", "lri*:T", FLOATING | ON_OBJECT, Detail.Field);
// Only for what no move of an object changes: the lowest bit, and an `i31`'s number.
define(Op.ReferenceBits, "reference_bits", "r:i", FLOATING | SAME_BITS);
// The `i31` with these bits, of which the lowest is set.
define(Op.SmallReference, "small_reference", "i:r", FLOATING | SAME_BITS);
// The condition, the value if it holds, the value if not.
// As they are at some time or other: only what no move changes has a meaning.
define(Op.ExternalBits, "external_bits", "x:l", FLOATING);
define(Op.Select, "select", "iTT:T", FLOATING);
// An unsigned index if it is below the bound, and else 0. It follows a check, for a processor that runs past that, and
// so no pass may conclude anything about it from the check.
define(Op.Confine, "confine", "II:I", FLOATING);
define(Op.Compare, "compare", "TT:i", FLOATING, Detail.Condition);

define(Op.Add, "add", "II:I", BINARY | COMMUTATIVE);
define(Op.Subtract, "subtract", "II:I", BINARY);
define(Op.Multiply, "multiply", "II:I", BINARY | COMMUTATIVE);
define(Op.MultiplyHighSigned, "multiply_high_s", "ll:l", BINARY | COMMUTATIVE);
define(Op.MultiplyHighUnsigned, "multiply_high_u", "ll:l", BINARY | COMMUTATIVE);
define(Op.And, "and", "II:I", BINARY | COMMUTATIVE);
define(Op.Or, "or", "II:I", BINARY | COMMUTATIVE);
define(Op.Xor, "xor", "II:I", BINARY | COMMUTATIVE);
define(Op.ShiftLeft, "shift_left", "II:I", BINARY | SHIFTS);
define(Op.ShiftRightSigned, "shift_right_s", "II:I", BINARY | SHIFTS);
define(Op.ShiftRightUnsigned, "shift_right_u", "II:I", BINARY | SHIFTS);
define(Op.RotateLeft, "rotate_left", "II:I", BINARY | SHIFTS);
define(Op.RotateRight, "rotate_right", "II:I", BINARY | SHIFTS);
define(Op.LeadingZeros, "leading_zeros", "I:I", UNARY);
define(Op.TrailingZeros, "trailing_zeros", "I:I", UNARY);
define(Op.PopulationCount, "population_count", "I:I", UNARY);
define(Op.SwapBytes, "swap_bytes", "I:I", UNARY);
define(Op.SignExtend8, "sign_extend8", "I:I", UNARY);
define(Op.SignExtend16, "sign_extend16", "I:I", UNARY);
define(Op.SignExtend32, "sign_extend32", "i:l", UNARY);
define(Op.ZeroExtend32, "zero_extend32", "i:l", UNARY | SAME_BITS);
define(Op.Wrap, "wrap", "l:i", UNARY);

define(Op.FloatAdd, "float_add", "FF:F", FLOAT | COMMUTATIVE);
define(Op.FloatSubtract, "float_subtract", "FF:F", FLOAT);
define(Op.FloatMultiply, "float_multiply", "FF:F", FLOAT | COMMUTATIVE);
define(Op.FloatDivide, "float_divide", "FF:F", FLOAT);
// NaN if either operand is; -0 is less than +0.
define(Op.FloatMinimum, "float_minimum", "FF:F", FLOAT | COMMUTATIVE);
define(Op.FloatMaximum, "float_maximum", "FF:F", FLOAT | COMMUTATIVE);
define(Op.FloatCopySign, "float_copy_sign", "FF:F", FLOAT);
define(Op.FloatAbsolute, "float_absolute", "F:F", FLOAT);
define(Op.FloatNegate, "float_negate", "F:F", FLOAT);
define(Op.FloatSquareRoot, "float_square_root", "F:F", FLOAT);
define(Op.FloatNearest, "float_nearest", "F:F", FLOAT);
define(Op.FloatFloor, "float_floor", "F:F", FLOAT);
define(Op.FloatCeiling, "float_ceiling", "F:F", FLOAT);
define(Op.FloatTruncate, "float_truncate", "F:F", FLOAT);
// To the other float type.
define(Op.FloatResize, "float_resize", "T:F", FLOAT);
define(Op.SignedToFloat, "signed_to_float", "I:F", FLOAT);
define(Op.UnsignedToFloat, "unsigned_to_float", "I:F", FLOAT);
// These two give any value for an input that is out of range.
define(Op.FloatToSigned, "float_to_signed", "F:I", FLOAT);
define(Op.FloatToUnsigned, "float_to_unsigned", "F:I", FLOAT);
// These two clamp, and give 0 for NaN.
define(Op.SaturateToSigned, "saturate_to_signed", "F:I", FLOAT);
define(Op.SaturateToUnsigned, "saturate_to_unsigned", "F:I", FLOAT);
// The same bits, between an integer and the float of its width.
define(Op.Reinterpret, "reinterpret", "?:T", FLOAT);
// Its operation has the precise typing: see vector-operations.ts.
define(Op.Vector, "vector", "??*:?", FLOATING, Detail.Vector);

export function operatorOf(op: Op): Operator {
  return OPERATORS[op]!;
}

/** @inline Whether the operator has any of the properties. */
export function hasProperty(op: Op, properties: u32): bool {
  return (load<u32>(op * sizeof<u32>(), PROPERTIES) & properties) !== 0;
}
