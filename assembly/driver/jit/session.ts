// A JIT's session: functions are declared and compiled one at a time, and each piece of code stands alone. The host
// maps it, and decides where calls go. A call that fails leaves the session as it was.

import { Fragment } from "../../backend/machine/fragment";
import { Target } from "../../backend/machine/target";
import { ENTRY_PARAMETERS, SourcePosition, TreeFrontEnd } from "../../frontend/trees/front-end";
import { Body, Declaration, Unit } from "../../frontend/trees/unit";
import { UnitDecoder } from "../../frontend/trees/unit-decoder";
import { EntryPlace } from "../../ir/builder/osr";
import { codeOfType } from "../../ir/graph/frame-state";
import { Graph, OriginDetail } from "../../ir/graph/graph";
import { Type } from "../../ir/graph/type";
import { Slabs } from "../../link/slabs";
import { Stub } from "../../model/abi/symbol";
import { CodeModel } from "../../model/code-model";
import { Options } from "../../model/options";
import { FileFormat } from "../../model/platform";
import { resetArena } from "../../support/arena";
import { blameFunction, FailureKind, fail, hasFailed } from "../../support/failure";
import { Job } from "../pipeline";
import { targetFor } from "../targets";
import { Bundle, PartRole } from "./bundle";
import { DEOPTIMIZER, SessionLinkage } from "./linkage";
import { PieceWriter } from "./piece";
import {
  buildCallback,
  buildInvoker,
  buildPointer,
  buildStart,
  buildTrapHook,
  buildWayIn,
  TRAP_HOOK_SYMBOL,
  WAY_IN_SYMBOL,
} from "./thunks";

export class Code {
  bytes: ArrayBuffer = new ArrayBuffer(0);
  /** Of an entry: what it reads from its buffer. */
  readonly liveLocals: u32[] = [];
  readonly stackTypes: u32[] = [];
}

class SessionDecoder extends UnitDecoder {
  readonly bodies: Body[] = [];

  protected acceptBody(body: Body, _target: u32): void {
    this.bodies.push(body);
  }
}

export class Session {
  private readonly linkage: SessionLinkage;
  private readonly frontEnd: TreeFrontEnd;
  private readonly target: Target;
  private readonly slabs: Slabs = new Slabs();
  private servesDebuggers: bool = false;
  /** By the index of the unit's deoptimizer and the type of the result. */
  private readonly deoptimizers: Map<string, Fragment> = new Map<string, Fragment>();
  /** By their parameters and results. */
  private readonly invokers: Map<string, Fragment> = new Map<string, Fragment>();

  constructor(
    private readonly options: Options,
    stateAddress: u64,
    memoryAddress: u64,
  ) {
    const linkage = new SessionLinkage(stateAddress, memoryAddress);
    this.linkage = linkage;
    this.frontEnd = new TreeFrontEnd(linkage, options.optimizations);
    this.target = targetFor(CodeModel.forSession(options.platform, stateAddress));
  }

  setDebugging(isEnabled: bool): void {
    this.servesDebuggers = isEnabled;
  }

  /** Takes a unit's declarations, and compiles its body or entry if it has one. */
  add(start: usize, size: i32): Code {
    const unit = this.linkage.unit;
    const functionCount = unit.functions.length;
    const deoptimizer = unit.deoptimizer;
    const contextType = unit.contextType;
    const exceptionType = unit.exceptionType;
    const decoder = new SessionDecoder(unit);
    const code = new Code();
    decoder.decode(start, size);
    checkRecords(unit, functionCount, decoder.bodies.length);
    if (!hasFailed() && decoder.bodies.length > 0) this.compile(decoder.bodies[0], code);
    if (hasFailed()) {
      unit.functions.length = functionCount;
      unit.deoptimizer = deoptimizer;
      unit.contextType = contextType;
      unit.exceptionType = exceptionType;
      unit.memoryPages = 0;
      unit.data.length = 0;
    }
    return code;
  }

  runtime(): ArrayBuffer {
    const bundle = this.beginBundle();
    this.addGraph(bundle, buildStart(this.linkage), PartRole.Other, "start");
    const hook = this.finish(buildTrapHook());
    if (!hook || hasFailed()) return new ArrayBuffer(0);
    bundle.add(hook, PartRole.Other, "trap", TRAP_HOOK_SYMBOL);
    if (this.options.platform.sharesConventionWithC) {
      bundle.addStub(Stub.Enter, WAY_IN_SYMBOL);
    } else {
      bundle.add(this.finish(buildWayIn())!, PartRole.Other, "enter", WAY_IN_SYMBOL);
      bundle.addStub(Stub.Enter);
    }
    bundle.addStub(Stub.IsProcessorSupported);
    bundle.relocate();
    return bundle.toBuffer();
  }

  invoker(index: u32, isForEntry: bool): ArrayBuffer {
    const callee = this.find(index);
    if (!callee) return new ArrayBuffer(0);
    const bundle = this.beginBundle();
    return this.seal(bundle, callee, `${callee.name} (call)`, this.addInvoker(bundle, callee, isForEntry));
  }

  callback(index: u32): ArrayBuffer {
    const callee = this.find(index);
    if (!callee) return new ArrayBuffer(0);
    const bundle = this.beginBundle();
    const label = `${callee.name} (host)`;
    this.addGraph(bundle, buildCallback(this.linkage, callee), PartRole.Other, label);
    return this.seal(bundle, callee, label, this.addInvoker(bundle, callee, false));
  }

  pointer(index: u32, takesContext: bool): ArrayBuffer {
    const callee = this.find(index);
    if (callee !== null && callee.results.length > 1)
      fail(FailureKind.Usage, `"${callee.name}" has several results, as no function of C does`);
    if (!callee || hasFailed()) return new ArrayBuffer(0);
    const bundle = this.beginBundle();
    const label = `${callee.name} (from C)`;
    this.addGraph(bundle, buildPointer(this.linkage, callee, takesContext), PartRole.Entry, label);
    return this.seal(bundle, callee, label, 0);
  }

  private compile(body: Body, code: Code): void {
    const owner = body.owner;
    const bundle = this.beginBundle();
    const graph = this.frontEnd.build(body);
    if (graph !== null && this.servesDebuggers) graph.originDetail = OriginDetail.All;
    if (graph) this.addGraph(bundle, graph, PartRole.Tree, owner.name);
    if (!hasFailed() && bundle.parts[0].fragment.relocationCount > 0) this.addDeoptimizer(bundle, owner.result);
    const invoker = body.isEntry && !hasFailed() ? this.addInvoker(bundle, owner, true) : 0;
    blameFunction(owner.index);
    if (hasFailed()) return;
    const piece = this.beginPiece(bundle, owner, labelOf(this.frontEnd.start), invoker);
    const entry = this.frontEnd.entry;
    if (entry) piece.describeEntry(entry, body.localTypes.length);
    for (let i = 0; entry !== null && i < entry.values.length; i++) {
      const value = entry.values[i];
      if (value.place === EntryPlace.Local) code.liveLocals.push(value.index);
      if (value.place === EntryPlace.Stack) code.stackTypes.push(codeOfType(value.type));
    }
    code.bytes = piece.finish();
    if (!body.isEntry) owner.body = body;
  }

  private beginBundle(): Bundle {
    resetArena();
    return new Bundle(this.target);
  }

  private addGraph(bundle: Bundle, graph: Graph, role: PartRole, name: string): void {
    const fragment = this.finish(graph);
    if (fragment) bundle.add(fragment, role, name);
  }

  private addDeoptimizer(bundle: Bundle, result: Type): void {
    const key = `${this.linkage.unit.deoptimizer}:${result}`;
    if (!this.deoptimizers.has(key)) this.keep(this.deoptimizers, key, this.frontEnd.buildDeoptimizer(result));
    if (!hasFailed()) bundle.add(this.deoptimizers.get(key), PartRole.Other, "gyre_deoptimize", DEOPTIMIZER);
  }

  /** Returns where it starts. */
  private addInvoker(bundle: Bundle, callee: Declaration, isForEntry: bool): i32 {
    const parameters = isForEntry ? ENTRY_PARAMETERS : callee.parameters;
    const key = `${parameters.join("")}:${callee.results.join("")}`;
    if (!this.invokers.has(key)) this.keep(this.invokers, key, buildInvoker(this.linkage, parameters, callee.results));
    if (hasFailed()) return 0;
    const start = bundle.add(this.invokers.get(key), PartRole.Entry, "gyre_invoke");
    bundle.addStub(Stub.Leave);
    return start;
  }

  private keep(cache: Map<string, Fragment>, key: string, graph: Graph): void {
    const fragment = this.finish(graph);
    if (fragment) cache.set(key, this.slabs.keep(fragment));
  }

  private beginPiece(bundle: Bundle, owner: Declaration, label: string, invoker: i32): PieceWriter {
    const piece = new PieceWriter(bundle, this.frontEnd);
    piece.describeFunction(owner, label, invoker);
    const platform = this.options.platform;
    if (platform.fileFormat === FileFormat.Pe) piece.describeToUnwinder();
    if (this.servesDebuggers) piece.describeToDebuggers(platform.architecture);
    return piece;
  }

  private seal(bundle: Bundle, owner: Declaration, label: string, invoker: i32): ArrayBuffer {
    return hasFailed() ? new ArrayBuffer(0) : this.beginPiece(bundle, owner, label, invoker).finish();
  }

  private finish(graph: Graph): Fragment | null {
    return Job.create(graph, this.target, this.options).finish();
  }

  private find(index: u32): Declaration | null {
    const functions = this.linkage.unit.functions;
    if (index < (functions.length as u32)) return functions[index];
    fail(FailureKind.Usage, `function ${index} is not among the session's ${functions.length}`);
    return null;
  }
}

function labelOf(start: SourcePosition): string {
  const body = start.body;
  const name = body.isEntry ? `${body.owner.name} (entry)` : body.owner.name;
  return start.line > 0 ? `${name} ${body.file}:${start.line}` : name;
}

function checkRecords(unit: Unit, firstNew: i32, bodyCount: i32): void {
  let hasImport = false;
  for (let i = firstNew; i < unit.functions.length; i++) if (unit.functions[i].importModule !== null) hasImport = true;
  if (bodyCount > 1) fail(FailureKind.Usage, "a session takes one body or entry at a time");
  if (hasImport || unit.memoryPages > 0 || unit.data.length > 0) {
    fail(FailureKind.Usage, "a session takes no imports, memory or data: its host provides those");
  }
}
