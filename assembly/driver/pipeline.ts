// Every pass from a function's source to machine code, in order. A job runs one pass at a time, so that its caller can
// time each and look at what it left.

import { MachineCode } from "../backend/machine/code";
import { Fragment } from "../backend/machine/fragment";
import { frameEverywhere, shrinkWrap } from "../backend/machine/shrink-wrap";
import { Target } from "../backend/machine/target";
import { allocateRegisters } from "../backend/regalloc/allocate";
import { checkAllocation } from "../backend/regalloc/checker";
import { Schedule } from "../backend/schedule/schedule";
import { needsDominators, scheduleGraph } from "../backend/schedule/scheduler";
import { ControlFlow } from "../ir/flow/block";
import { buildControlFlow } from "../ir/flow/control-flow";
import { findDominators } from "../ir/flow/dominators";
import { Graph } from "../ir/graph/graph";
import { verifyGraph } from "../ir/graph/verifier";
import { COPIES_LOOPS, enables, Optimization, Optimizations } from "../model/optimizations";
import { Options } from "../model/options";
import { Heat } from "../model/profile/heat";
import { foldAllocations, removeBarriers } from "../optimize/allocations";
import { removeArrayChecks } from "../optimize/array-bounds";
import { eliminateBranches } from "../optimize/branch-elimination";
import { removeDeadCode } from "../optimize/dead-code";
import { replaceObjects } from "../optimize/escape-analysis";
import { replaceRecords } from "../optimize/fresh-records";
import { eliminateLoads } from "../optimize/load-elimination";
import { copyLoops } from "../optimize/loop-copies";
import { removeLoopExits } from "../optimize/loop-exits";
import { replaceWideProducts } from "../optimize/wide-products";
import { forwardHalves } from "../optimize/wide-products/forwarding";
import { allocate } from "../support/arena";
import { hasFailed } from "../support/failure";
import { Slice } from "../support/vector";

export class Pass {
  constructor(
    readonly name: string,
    /** It runs if one of these is on, or if there are none. */
    readonly switches: Optimizations,
    readonly run: (job: Job) => void,
  ) {}
}

const ALWAYS: Optimizations = 0;
/** A larger function goes through the passes as at -O0. Optimizing takes some 500 bytes a node, and that a third. */
const MOST_OPTIMIZED_NODES: i32 = 1 << 20;

/** Each copies the graph, and frees the objects that those of the last round held. */
const MOST_ESCAPE_ROUNDS: i32 = 4;

/** A function that never ran does without these. It keeps those whose lack could make it several times slower. */
const SPARED_IF_UNUSED: Optimizations =
  COPIES_LOOPS |
  (1 << Optimization.LoadElimination) |
  (1 << Optimization.BranchElimination) |
  (1 << Optimization.ShrinkWrapping) |
  (1 << Optimization.Alignment);

/** Those of the options that a graph of this size can afford. */
export function optimizationsFor(graph: Graph, options: Options): Optimizations {
  if (graph.nodes.length > MOST_OPTIMIZED_NODES) return 0;
  return options.optimizations & ~(graph.heat === Heat.Unused ? SPARED_IF_UNUSED : 0);
}

export const PASSES: StaticArray<Pass> = [
  new Pass("dead-code", ALWAYS, (job: Job): void => job.adopt(job.graph)),
  new Pass("wide-products", 1 << Optimization.WideArithmetic, (job: Job): void =>
    job.tidyIf(replaceWideProducts(job.graph)),
  ),
  new Pass("array-bounds", 1 << Optimization.ArrayBounds, (job: Job): void => job.tidyIf(removeArrayChecks(job.graph))),
  new Pass("loop-copies", COPIES_LOOPS, (job: Job): void =>
    job.adopt(copyLoops(job.graph, job.enables(Optimization.Peeling), job.enables(Optimization.Unrolling))),
  ),
  new Pass("loop-exits", ALWAYS, (job: Job): void => job.tidyIf(removeLoopExits(job.graph))),
  new Pass("escape-analysis", 1 << Optimization.EscapeAnalysis, (job: Job): void => job.replaceObjects()),
  new Pass("load-elimination", 1 << Optimization.LoadElimination, (job: Job): void =>
    job.tidyIf(eliminateLoads(job.graph)),
  ),
  new Pass("half-forwarding", 1 << Optimization.WideArithmetic, (job: Job): void =>
    job.tidyIf(forwardHalves(job.graph)),
  ),
  new Pass("branch-elimination", 1 << Optimization.BranchElimination, (job: Job): void =>
    job.adopt(eliminateBranches(job.flow)),
  ),
  new Pass("allocation-folding", 1 << Optimization.AllocationFolding, (job: Job): void => foldAllocations(job.graph)),
  new Pass("barrier-elimination", 1 << Optimization.BarrierElimination, (job: Job): void => removeBarriers(job.graph)),
  new Pass("schedule", ALWAYS, (job: Job): void => job.makeSchedule()),
  new Pass("select", ALWAYS, (job: Job): void => job.select()),
  new Pass("allocate", ALWAYS, (job: Job): void => job.allocate()),
  new Pass("encode", ALWAYS, (job: Job): void => job.encode()),
];

/** One function on its way through the passes. Each field is null until its pass has run. */
@unmanaged
export class Job {
  graph: Graph;
  schedule: Schedule | null;
  code: MachineCode | null;
  /** By block index: where the frame is set up. */
  framed: Slice<bool> | null;
  fragment: Fragment | null;
  private knownFlow: ControlFlow | null;
  private target: Target;
  private optimizations: Optimizations;
  private verifies: bool;
  private nextPass: i32;

  static create(graph: Graph, target: Target, options: Options): Job {
    const job = allocate<Job>();
    job.graph = graph;
    job.target = target;
    job.optimizations = optimizationsFor(graph, options);
    job.verifies = options.verify;
    return job;
  }

  get isOver(): bool {
    return this.nextPass === PASSES.length || hasFailed();
  }

  /** It lasts from pass to pass, until one has a graph adopted. */
  get flow(): ControlFlow {
    if (!this.knownFlow) {
      const flow = buildControlFlow(this.graph);
      this.knownFlow = needsDominators(this.optimizations) ? findDominators(flow) : flow;
    }
    return this.knownFlow!;
  }

  /** Runs the next pass that is switched on, and returns its index. */
  step(): i32 {
    let index = this.nextPass;
    while (PASSES[index].switches !== ALWAYS && (PASSES[index].switches & this.optimizations) === 0) index++;
    this.nextPass = index + 1;
    PASSES[index].run(this);
    return index;
  }

  /** Null on failure. */
  finish(): Fragment | null {
    while (!this.isOver) this.step();
    return this.fragment;
  }

  enables(optimization: Optimization): bool {
    return enables(this.optimizations, optimization);
  }

  /** Takes the graph that a pass has made or changed, if any. Every pass may count on one without dead code. */
  adopt(graph: Graph | null): void {
    if (!graph) return;
    this.graph = graph;
    this.knownFlow = null;
    removeDeadCode(graph);
    if (this.verifies) verifyGraph(graph);
  }

  tidyIf(hasChanged: bool): void {
    if (hasChanged) this.adopt(this.graph);
  }

  replaceObjects(): void {
    for (let round = 0; round < MOST_ESCAPE_ROUNDS && !hasFailed(); round++) {
      const graph = this.graph.hasRecords ? replaceRecords(this.graph) : replaceObjects(this.graph);
      if (!graph) return;
      this.adopt(graph);
    }
  }

  makeSchedule(): void {
    this.schedule = scheduleGraph(this.flow, this.optimizations);
  }

  select(): void {
    this.code = this.target.selector.run(this.schedule!);
  }

  /** The frame is planned twice: for the calls, to guide the allocator, and then for all that it has used. */
  allocate(): void {
    const code = this.code!;
    const convention = code.isAnchored ? this.target.convention.anchored! : this.target.convention;
    const mayWrap = this.enables(Optimization.ShrinkWrapping);
    const forCalls = mayWrap && code.hasCalls ? shrinkWrap(code) : null;
    // What does not pay for the calls alone does not once there is more to cover.
    code.isAllFramed = !mayWrap || (code.hasCalls && !forCalls);
    allocateRegisters(code, convention, this.optimizations, forCalls);
    if (hasFailed()) return;
    code.savedGeneral |= this.target.convention.general.calleeSaved & ~convention.general.calleeSaved;
    const wrapped: Slice<bool> | null = code.isAllFramed ? null : shrinkWrap(code);
    this.framed = wrapped ? wrapped : frameEverywhere(code);
    if (this.verifies) checkAllocation(code, convention, this.framed!);
  }

  encode(): void {
    this.fragment = this.target.emitter.run(this.code!, this.framed!, this.optimizations);
  }
}
