// Compiles the functions of one wasm module, one at a time and in any order.

import { Fragment } from "../backend/machine/fragment";
import { Target } from "../backend/machine/target";
import { FunctionDecoder } from "../frontend/wasm/body/function-decoder";
import { mayBeInlined } from "../frontend/wasm/body/inliner";
import { ModuleContext } from "../frontend/wasm/instance/context";
import { InstanceLayout } from "../frontend/wasm/instance/instance-layout";
import { ExternalKind, Module, ValueType } from "../frontend/wasm/module/module";
import {
  buildCallbackThunk,
  buildComponentThunk,
  buildExportThunk,
  buildForeignAdapter,
  buildGetterThunk,
  buildTypedAdapter,
} from "../frontend/wasm/thunks/foreign-thunks";
import { buildEntryThunk, buildImportThunk, buildMainThunk, EntryCall } from "../frontend/wasm/thunks/thunks";
import { OsrEntry } from "../ir/builder/osr";
import { Graph, OriginDetail } from "../ir/graph/graph";
import { Check } from "../model/checks";
import { CodeModel } from "../model/code-model";
import { enables, Optimization, Optimizations, showsVariables } from "../model/optimizations";
import { Options } from "../model/options";
import { removeDeadCode } from "../optimize/dead-code";
import { resetArena } from "../support/arena";
import { blameFunction, hasFailed } from "../support/failure";
import { Job, optimizationsFor } from "./pipeline";
import { targetFor } from "./targets";

export class ModuleCompiler {
  readonly target: Target;
  /** For the functions that must not be interrupted. */
  private readonly uninterruptedTarget: Target;
  protected readonly context: ModuleContext;
  private readonly decoder: FunctionDecoder;

  constructor(
    readonly module: Module,
    readonly model: CodeModel,
    private readonly options: Options,
    runtime: Module,
    decodingOptimizations: Optimizations = options.optimizations,
  ) {
    const runtimeModel = CodeModel.runtime(model.platform, model.isHosted);
    const runtimeContext = !model.isRuntime ? new ModuleContext(runtime, runtimeModel, null) : null;
    const context = new ModuleContext(module, model, runtimeContext, decodingOptimizations);
    const target = targetFor(model);
    const hasBoth = model.makes(Check.Interruption) && module.uninterruptible.size > 0;
    this.target = target;
    this.uninterruptedTarget = hasBoth ? targetFor(CodeModel.component(options, false)) : target;
    this.context = context;
    this.decoder = new FunctionDecoder(context, options.verify);
  }

  get layout(): InstanceLayout {
    return this.context.layout;
  }

  /** The numbers of those that the runtime's code has made since the last call. */
  takeSystemCalls(): u32[] {
    return this.context.systemCalls.splice(0);
  }

  /**
   * Whether nothing reads a function's body once it is compiled. The survey reads every body, whenever a function first
   * needs it. An OSR entry shares its body with another function, and at -O0 the linker looks in them for frame bases.
   */
  needsBodyOnlyOnce(functionIndex: i32): bool {
    const module = this.module;
    if (!this.context.isSurveyed || module.osrPoints.size > 0 || showsVariables(this.options.optimizations))
      return false;
    return functionIndex >= module.importedFunctionCount && !mayBeInlined(this.context, functionIndex);
  }

  validate(functionIndex: i32): void {
    resetArena();
    this.decoder.validate(functionIndex);
    blameFunction(functionIndex);
  }

  /** The fragment lasts until the next function is compiled. Null on failure. */
  compileFunction(functionIndex: i32): Fragment | null {
    const job = this.begin(functionIndex);
    const fragment = job ? job.finish() : null;
    blameFunction(functionIndex);
    return fragment;
  }

  /** Decodes a function, and leaves the passes to the caller. Null on failure. */
  begin(functionIndex: i32): Job | null {
    resetArena();
    const graph = this.build(functionIndex);
    if (graph) graph.originDetail = this.originDetailOf(functionIndex);
    const target = this.module.uninterruptible.has(functionIndex) ? this.uninterruptedTarget : this.target;
    return graph ? this.createJob(graph, target) : null;
  }

  protected get mayMakeTailCalls(): bool {
    return this.context.mayMakeTailCalls;
  }

  /** Null on failure. */
  protected build(functionIndex: i32): Graph | null {
    if (functionIndex < this.module.importedFunctionCount) return buildImportThunk(this.context, functionIndex);
    let graph = this.decoder.build(functionIndex);
    while (graph !== null && this.hasTooManyMoves(graph)) graph = this.decoder.rebuild(functionIndex);
    const entry = this.decoder.osrEntry;
    if (graph !== null && entry !== null) {
      removeDeadCode(graph);
      entry.layOut();
    }
    return graph;
  }

  /** The buffer that an OSR entry reads. It lasts until the next function is compiled. Null on failure. */
  describeOsrEntry(functionIndex: i32): OsrEntry | null {
    const job = this.begin(functionIndex);
    blameFunction(functionIndex);
    return job ? this.decoder.osrEntry : null;
  }

  /** The function through which the runtime calls a module's functions of the type. */
  compileEntry(typeIndex: i32): Fragment | null {
    resetArena();
    return this.compile(buildEntryThunk(this.context, typeIndex));
  }

  compileMain(call: EntryCall): Fragment | null {
    resetArena();
    return this.compile(buildMainThunk(this.context, call));
  }

  /** What C calls for an export. */
  compileExport(exportIndex: i32): Fragment | null {
    resetArena();
    const entry = this.module.exports[exportIndex];
    const isFunction = entry.kind === ExternalKind.Function;
    return this.compile(
      isFunction ? buildExportThunk(this.context, entry.index) : buildGetterThunk(this.context, exportIndex),
    );
  }

  /** What C calls for a function of a component's glue. */
  compileComponentThunk(functionIndex: i32, parameters: ValueType[]): Fragment | null {
    resetArena();
    return this.compile(buildComponentThunk(this.context, functionIndex, parameters));
  }

  /** What calls C for an import of the type. */
  compileCallback(typeIndex: i32, isTyped: bool): Fragment | null {
    resetArena();
    return this.compile(
      isTyped ? buildTypedAdapter(this.context, typeIndex) : buildCallbackThunk(this.context, typeIndex),
    );
  }

  /** What C calls for a function of the runtime. */
  compileAdapter(functionIndex: i32): Fragment | null {
    resetArena();
    return this.compile(buildForeignAdapter(this.context, functionIndex));
  }

  private originDetailOf(functionIndex: i32): OriginDetail {
    const module = this.module;
    if (this.options.strips || this.model.isRuntime || functionIndex < module.importedFunctionCount)
      return OriginDetail.None;
    return module.sourceMap.hasLines ? OriginDetail.All : OriginDetail.Traps;
  }

  /** The quick allocator seldom gives a phi the place of its inputs. Then locals in the frame may make far less code. */
  private hasTooManyMoves(graph: Graph): bool {
    const budget = this.decoder.phiBudget;
    if (!budget.mayLackMoves || !this.decoder.canRebuild || !this.allocatesQuickly(graph)) return false;
    removeDeadCode(graph);
    return this.allocatesQuickly(graph) && !budget.affordsMoves(graph);
  }

  private allocatesQuickly(graph: Graph): bool {
    return !enables(optimizationsFor(graph, this.options), Optimization.GreedyAllocation);
  }

  private compile(graph: Graph | null): Fragment | null {
    return graph ? this.createJob(graph, this.target).finish() : null;
  }

  private createJob(graph: Graph, target: Target): Job {
    // Finding out takes a look at all the code, and matters only for anchors.
    graph.meetsNoTailCalls = target.convention.anchored !== null && !hasFailed() && !this.mayMakeTailCalls;
    return Job.create(graph, target, this.options);
  }
}
