// Decides which calls are replaced with their callee's body, which the decoder then builds in place. Sizes are bytes of
// wasm. The budget is the caller's own, so the outcome does not depend on the order in which functions are compiled.

import { Graph, Inlining } from "../../../ir/graph/graph";
import { Origin } from "../../../ir/graph/node";
import { Check } from "../../../model/checks";
import { enables, Optimization } from "../../../model/optimizations";
import { Heat } from "../../../model/profile/heat";
import { ByteReader } from "../../../support/byte-reader";
import { takeFailure } from "../../../support/failure";
import { ModuleContext } from "../instance/context";
import { Module } from "../module/module";
import { isAtFailure, skipLocals } from "../scan/instruction-scan";
import { LEAST_PRODUCT_BYTES, looksLikeWideProduct, MOST_PRODUCT_BYTES } from "../scan/product-shape";

class Limits {
  /** Worth it anywhere. */
  tinyBytes!: i32;
  /** Worth the growth where the call is in a loop. */
  smallBytes!: i32;
  /** A function may grow by its own size, and at least by this. */
  leastBudget!: i32;
  depth!: i32;
}

/** The producer has inlined already. A tiny function is about as long as the call that it replaces. */
const USUAL_LIMITS: Limits = { tinyBytes: 24, smallBytes: 100, leastBudget: 1000, depth: 3 };
/** Producers of objects leave accessors and constructors to the engine, and only what is inlined can lose its allocations. */
const LIMITS_WITH_OBJECTS: Limits = { tinyBytes: 100, smallBytes: 300, leastBudget: 3000, depth: 6 };
/** For a function that is called from one place in a loop, and so is copied only once. */
const SOLE_CALLEE_BYTES: i32 = 600;
/** For a call that a profile shows to be just hot. The limit rises with the root of its count, up to the second. */
const HOT_CALLEE_BYTES: f64 = 200;
const HOTTEST_CALLEE_BYTES: f64 = 1500;
/** What hot calls may add to a function, beyond its usual budget. */
const HOT_BUDGET: i32 = 6000;
const MOST_DEPTH: i32 = LIMITS_WITH_OBJECTS.depth;
/** A few bytes can declare thousands. */
const MOST_LOCALS: u64 = 64;

/** False only if the inliner never reads this body, whoever the caller. */
export function mayBeInlined(context: ModuleContext, callee: i32): bool {
  const module = context.module;
  const size = module.bodies.sizes[callee - module.importedFunctionCount];
  if (size <= max(limitsOf(module).smallBytes, MOST_PRODUCT_BYTES)) return true;
  if (module.profile !== null && (size as f64) <= HOTTEST_CALLEE_BYTES) return true;
  return size <= SOLE_CALLEE_BYTES && context.survey.hasOneCaller(callee);
}

function limitsOf(module: Module): Limits {
  return module.hasObjects ? LIMITS_WITH_OBJECTS : USUAL_LIMITS;
}

const enum Likeness {
  Unknown,
  Other,
  WideProduct,
}

export class Inliner {
  /** The loops around the instruction at hand, in all the bodies being decoded. */
  loopDepth: i32 = 0;
  private limits: Limits = USUAL_LIMITS;
  private budget: i32 = 0;
  private heat: Heat = Heat.Unknown;
  private nextOrigin: Origin = 0;
  private depth: i32 = 0;
  /** By depth. */
  private readonly functions: StaticArray<i32> = new StaticArray<i32>(MOST_DEPTH + 1);
  private readonly readers: ByteReader[] = [];
  private current: Inlining | null = null;
  private readonly scout: ByteReader = new ByteReader();
  /** By function index. */
  private readonly likenesses: StaticArray<u8>;

  constructor(private readonly context: ModuleContext) {
    this.likenesses = new StaticArray<u8>(context.module.functionCount);
    for (let i = 0; i <= MOST_DEPTH; i++) this.readers.push(new ByteReader());
  }

  /** Starts on a function, and returns a reader for its body. */
  begin(functionIndex: i32): ByteReader {
    const context = this.context;
    const size = this.sizeOf(functionIndex);
    const isOn = enables(context.optimizations, Optimization.Inlining) && !context.model.isRuntime;
    this.limits = limitsOf(context.module);
    this.budget = isOn ? max(size, this.limits.leastBudget) : 0;
    this.heat = Heat.Unknown;
    this.nextOrigin = size;
    this.loopDepth = 0;
    this.depth = 0;
    this.current = null;
    return this.open(functionIndex, 0);
  }

  /** Of the function itself, without what it inlines. */
  get ownBytes(): i32 {
    return this.sizeOf(this.functions[0]);
  }

  /** Follows `begin` where there is a profile. */
  adaptTo(heat: Heat): void {
    this.heat = heat;
    if (heat === Heat.Hot && this.budget > 0) this.budget += HOT_BUDGET;
  }

  /** `caller` stands behind the call, which a profile has seen made so often. No failure may be pending. */
  admits(callee: i32, caller: ByteReader, calls: f64): bool {
    const limits = this.limits;
    if (callee < this.context.module.importedFunctionCount) return false;
    const size = this.sizeOf(callee);
    const isHot = this.heat === Heat.Hot && this.isWorthForHeat(size, calls);
    if (size > this.budget || this.depth >= (isHot ? MOST_DEPTH : limits.depth)) return false;
    const repeats = this.loopDepth > 0 && (this.heat === Heat.Unknown || calls > 0);
    if (!isHot && size > (repeats ? SOLE_CALLEE_BYTES : limits.tinyBytes)) return false;
    if (isAtFailure(caller) || this.wouldLoseChecks(callee)) return false;
    for (let i = 0; i <= this.depth; i++) if (this.functions[i] === callee) return false;
    if (!isHot && size > limits.smallBytes && !this.context.survey.hasOneCaller(callee)) return false;
    const localCount = skipLocals(this.open(callee, this.depth + 1));
    return takeFailure() === null && localCount <= MOST_LOCALS;
  }

  /** Such a callee is expected to become shorter than its call. So it is admitted anywhere, and at no cost to the budget. */
  admitsWideProduct(callee: i32): bool {
    if (this.likenesses[callee] === Likeness.Unknown) this.likenesses[callee] = this.classify(callee) as u8;
    if (this.likenesses[callee] === Likeness.Other || this.depth === MOST_DEPTH) return false;
    if (this.wouldLoseChecks(callee)) return false;
    this.budget += this.sizeOf(callee);
    return true;
  }

  /** Goes into an admitted callee, and returns a reader for its body. Its origins are the graph's last inlining's. */
  enter(graph: Graph, callee: i32): ByteReader {
    if (!ASC_NO_ASSERT) assert(mayBeInlined(this.context, callee));
    this.current = graph.addInlining(callee, this.nextOrigin, this.current);
    this.nextOrigin += this.sizeOf(callee);
    this.budget -= this.sizeOf(callee);
    return this.open(callee, ++this.depth);
  }

  leave(): void {
    this.current = this.current!.caller;
    this.depth--;
  }

  private isWorthForHeat(size: i32, calls: f64): bool {
    const excess = calls / this.context.module.profile!.hotCount;
    return excess >= 1 && (size as f64) <= min(HOT_CALLEE_BYTES * sqrt(excess), HOTTEST_CALLEE_BYTES);
  }

  private classify(callee: i32): Likeness {
    const context = this.context;
    const module = context.module;
    const isOn = enables(context.optimizations, Optimization.WideArithmetic) && !context.model.isRuntime;
    if (!isOn || !enables(context.optimizations, Optimization.Inlining)) return Likeness.Other;
    const size = callee < module.importedFunctionCount ? 0 : this.sizeOf(callee);
    if (size < LEAST_PRODUCT_BYTES || size > MOST_PRODUCT_BYTES) return Likeness.Other;
    const reader = this.scout.open(module.bodies.starts[callee - module.importedFunctionCount], size, 0);
    const hasFewLocals = skipLocals(reader) <= MOST_LOCALS;
    return looksLikeWideProduct(reader) && hasFewLocals ? Likeness.WideProduct : Likeness.Other;
  }

  private wouldLoseChecks(callee: i32): bool {
    if (!this.context.model.makes(Check.Interruption)) return false;
    const uninterruptible = this.context.module.uninterruptible;
    return uninterruptible.has(this.functions[0]) && !uninterruptible.has(callee);
  }

  private sizeOf(functionIndex: i32): i32 {
    const module = this.context.module;
    return module.bodies.sizes[functionIndex - module.importedFunctionCount];
  }

  private open(functionIndex: i32, depth: i32): ByteReader {
    const module = this.context.module;
    const start = module.bodies.starts[functionIndex - module.importedFunctionCount];
    this.functions[depth] = functionIndex;
    return this.readers[depth].open(start, this.sizeOf(functionIndex), module.offsetOfBody(functionIndex));
  }
}
