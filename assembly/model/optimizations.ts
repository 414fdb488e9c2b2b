// What Gyre does only to make faster code. Each has a name by which it can be switched off, and a level that it needs.

export const enum Optimization {
  Inlining,
  Devirtualization,
  JumpThreading,
  ShortCopies,
  WideArithmetic,
  Peeling,
  Unrolling,
  LoadElimination,
  BranchElimination,
  CastElimination,
  ImmutableFields,
  ConstantMethods,
  ArrayBounds,
  EscapeAnalysis,
  AllocationFolding,
  BarrierElimination,
  CodeMotion,
  PressureOrder,
  GreedyAllocation,
  LoopSplitting,
  CallSplitting,
  ConflictSplitting,
  ShrinkWrapping,
  Rotation,
  Alignment,
  DispatchDuplication,
  /** Not an optimization: their number. */
  Count,
}

/** A bit for each `Optimization`. */
export type Optimizations = u32;

/** Those that need loop exits to be marked. */
export const COPIES_LOOPS: Optimizations = (1 << Optimization.Peeling) | (1 << Optimization.Unrolling);

export const OPTIMIZATION_NAMES = new StaticArray<string | null>(Optimization.Count);
/** By level. */
const LEVELS = new StaticArray<Optimizations>(3);

function define(optimization: Optimization, name: string, leastLevel: i32): void {
  OPTIMIZATION_NAMES[optimization] = name;
  for (let level = leastLevel; level < LEVELS.length; level++) LEVELS[level] |= 1 << optimization;
}

define(Optimization.Inlining, "inlining", 2);
define(Optimization.Devirtualization, "devirtualization", 2);
define(Optimization.JumpThreading, "jump-threading", 0);
define(Optimization.ShortCopies, "short-copies", 1);
define(Optimization.WideArithmetic, "wide-arithmetic", 2);
define(Optimization.Peeling, "peeling", 2);
define(Optimization.Unrolling, "unrolling", 2);
define(Optimization.LoadElimination, "load-elimination", 2);
define(Optimization.BranchElimination, "branch-elimination", 2);
define(Optimization.CastElimination, "cast-elimination", 1);
define(Optimization.ImmutableFields, "immutable-fields", 1);
define(Optimization.ConstantMethods, "constant-methods", 2);
define(Optimization.ArrayBounds, "array-bounds", 2);
define(Optimization.EscapeAnalysis, "escape-analysis", 2);
define(Optimization.AllocationFolding, "allocation-folding", 1);
define(Optimization.BarrierElimination, "barrier-elimination", 1);
define(Optimization.CodeMotion, "code-motion", 1);
define(Optimization.PressureOrder, "pressure-order", 2);
define(Optimization.GreedyAllocation, "greedy-allocation", 1);
define(Optimization.LoopSplitting, "loop-splitting", 1);
define(Optimization.CallSplitting, "call-splitting", 1);
define(Optimization.ConflictSplitting, "conflict-splitting", 1);
define(Optimization.ShrinkWrapping, "shrink-wrapping", 1);
define(Optimization.Rotation, "rotation", 1);
define(Optimization.Alignment, "alignment", 1);
define(Optimization.DispatchDuplication, "dispatch-duplication", 1);

export function optimizationsAt(level: i32): Optimizations {
  return LEVELS[level];
}

/** @inline */
export function enables(optimizations: Optimizations, optimization: Optimization): bool {
  return (optimizations & (1 << optimization)) !== 0;
}

/** Whether the code is as at -O0, where it helps a debugger to find the source's variables. */
export function showsVariables(optimizations: Optimizations): bool {
  return (optimizations & ~optimizationsAt(0)) === 0;
}
