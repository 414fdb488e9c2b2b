// A JIT's session: functions are declared and compiled one at a time, and each piece of code stands alone. The host
// maps it, and decides where calls go. A call that fails leaves the session as it was.

import { Fragment } from "../../backend/machine/fragment";
import { Target } from "../../backend/machine/target";
import { ENTRY_PARAMETERS, TreeFrontEnd } from "../../frontend/trees/front-end";
import { Body, Declaration, Unit } from "../../frontend/trees/unit";
import { UnitDecoder } from "../../frontend/trees/unit-decoder";
import { EntryPlace } from "../../ir/builder/osr";
import { Graph } from "../../ir/graph/graph";
import { Type } from "../../ir/graph/type";
import { Slabs } from "../../link/slabs";
import { SymbolId } from "../../model/abi/symbol";
import { CodeModel } from "../../model/code-model";
import { Options } from "../../model/options";
import { resetArena } from "../../support/arena";
import { blameFunction, FailureKind, fail, hasFailed } from "../../support/failure";
import { Job } from "../pipeline";
import { targetFor } from "../targets";
import { bundle } from "./bundle";
import { DEOPTIMIZER, SessionLinkage } from "./linkage";
import { buildCallback, buildInvoker, buildStart, RUNTIME_STUBS, stubSymbol } from "./thunks";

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
  /** By the index of the unit's deoptimizer and the type of the result. */
  private readonly deoptimizers: Map<i32, Fragment> = new Map<i32, Fragment>();

  constructor(
    private readonly options: Options,
    stateAddress: u64,
    memoryAddress: u64,
  ) {
    const linkage = new SessionLinkage(stateAddress, memoryAddress);
    this.linkage = linkage;
    this.frontEnd = new TreeFrontEnd(linkage, options.optimizations);
    this.target = targetFor(CodeModel.session(options.platform));
  }

  /** Takes a unit's declarations, and compiles its body or entry if it has one. */
  add(start: usize, size: i32): Code {
    const unit = this.linkage.unit;
    const functionCount = unit.functions.length;
    const deoptimizer = unit.deoptimizer;
    const decoder = new SessionDecoder(unit);
    const code = new Code();
    decoder.decode(start, size);
    checkRecords(unit, functionCount, decoder.bodies.length);
    if (!hasFailed() && decoder.bodies.length > 0) this.compile(decoder.bodies[0], code);
    if (hasFailed()) {
      unit.functions.length = functionCount;
      unit.deoptimizer = deoptimizer;
      unit.memoryPages = 0;
      unit.data.length = 0;
    }
    return code;
  }

  runtime(): ArrayBuffer {
    resetArena();
    const start = this.finish(buildStart(this.linkage));
    if (!start) return new ArrayBuffer(0);
    const fragments: Fragment[] = [start];
    const symbols: SymbolId[] = [];
    for (let i = 0; i < RUNTIME_STUBS.length; i++) {
      fragments.push(this.target.stub(RUNTIME_STUBS[i], 0));
      symbols.push(stubSymbol(RUNTIME_STUBS[i]));
    }
    return bundle(this.target, fragments, symbols);
  }

  invoker(index: u32, isForEntry: bool): ArrayBuffer {
    const callee = this.find(index);
    if (!callee) return new ArrayBuffer(0);
    const signature = this.linkage.signature(isForEntry ? ENTRY_PARAMETERS : callee.parameters, callee.result);
    resetArena();
    return this.compileThunk(buildInvoker(this.linkage, signature));
  }

  callback(index: u32): ArrayBuffer {
    const callee = this.find(index);
    resetArena();
    return callee ? this.compileThunk(buildCallback(this.linkage, callee)) : new ArrayBuffer(0);
  }

  private compile(body: Body, code: Code): void {
    resetArena();
    const graph = this.frontEnd.build(body);
    const fragment = graph ? this.finish(graph) : null;
    const fragments: Fragment[] = [];
    if (fragment) fragments.push(fragment);
    if (fragment !== null && fragment.relocationCount > 0) this.addDeoptimizer(fragments, body.owner.result);
    blameFunction(body.owner.index);
    if (hasFailed()) return;
    code.bytes = bundle(this.target, fragments, [DEOPTIMIZER]);
    const entry = this.frontEnd.entry;
    for (let i = 0; entry !== null && i < entry.values.length; i++) {
      const value = entry.values[i];
      if (value.place === EntryPlace.Local) code.liveLocals.push(value.index);
      if (value.place === EntryPlace.Stack) code.stackTypes.push(value.type);
    }
    if (!body.isEntry) body.owner.body = body;
  }

  private addDeoptimizer(fragments: Fragment[], result: Type): void {
    const key = this.linkage.unit.deoptimizer * (Type.F64 + 1) + result;
    if (!this.deoptimizers.has(key)) {
      const fragment = this.finish(this.frontEnd.buildDeoptimizer(result));
      if (!fragment) return;
      this.deoptimizers.set(key, this.slabs.keep(fragment));
    }
    fragments.push(this.deoptimizers.get(key));
  }

  private compileThunk(graph: Graph): ArrayBuffer {
    const fragment = this.finish(graph);
    return fragment ? bundle(this.target, [fragment], []) : new ArrayBuffer(0);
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

function checkRecords(unit: Unit, firstNew: i32, bodyCount: i32): void {
  let hasImport = false;
  for (let i = firstNew; i < unit.functions.length; i++) if (unit.functions[i].importModule !== null) hasImport = true;
  if (bodyCount > 1) fail(FailureKind.Usage, "a session takes one body or entry at a time");
  if (hasImport || unit.memoryPages > 0 || unit.data.length > 0) {
    fail(FailureKind.Usage, "a session takes no imports, memory or data: its host provides those");
  }
}
