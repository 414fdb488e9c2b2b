// Compiles a function by C rules that are not the platform's: Microsoft's for x64, but for xmm15, the scratch register.

import { CallRules, Convention, setOf } from "../../../assembly/backend/machine/convention";
import { frameEverywhere } from "../../../assembly/backend/machine/shrink-wrap";
import { allocateRegisters } from "../../../assembly/backend/regalloc/allocate";
import { checkAllocation } from "../../../assembly/backend/regalloc/checker";
import { scheduleGraph } from "../../../assembly/backend/schedule/scheduler";
import { Assembler } from "../../../assembly/backend/x64/assembler";
import { X64Emitter } from "../../../assembly/backend/x64/emitter";
import { CONVENTION, R8, R9, RAX, RCX, RDI, RDX, RSI } from "../../../assembly/backend/x64/registers";
import { X64Selector } from "../../../assembly/backend/x64/selector";
import { Environment } from "../../../assembly/ir/builder/environment";
import { Graph } from "../../../assembly/ir/graph/graph";
import { Signature, Type } from "../../../assembly/ir/graph/type";
import { CodeModel } from "../../../assembly/model/code-model";
import { optimizationsAt } from "../../../assembly/model/optimizations";
import { parsePlatform } from "../../../assembly/model/platform";
import { removeDeadCode } from "../../../assembly/optimize/dead-code";
import { resetArena } from "../../../assembly/support/arena";
import { hasFailed } from "../../../assembly/support/failure";

const OWN = new Signature([Type.I64, Type.F64, Type.I64, Type.I64, Type.I64, Type.F64], [Type.F64], true);
const CALLBACK = new Signature([Type.F64, Type.I64, Type.F64, Type.I64, Type.I64], [Type.F64], true);
const INTERNAL = new Signature([], []);

/** `(internal, a, callback, b, c, d)`: calls `internal()`, and gives `callback(d, c, a, b, c)`. */
function buildGraph(): Graph {
  const environment = Environment.create(OWN, 0, 32);
  const stack = environment.stack;
  for (let i = 0; i < OWN.parameters.length; i++) stack.push(environment.parameter(i));
  environment.callIndirect(INTERNAL, stack[0]);
  const passed = [5, 4, 1, 3, 4];
  for (let i = 0; i < passed.length; i++) stack.push(stack[passed[i]]);
  environment.callIndirect(CALLBACK, stack[2]);
  environment.return();
  return environment.finish();
}

export function compile(level: i32): ArrayBuffer {
  const rules = new CallRules([RCX, RDX, R8, R9], [0, 1, 2, 3], [RAX], [0], false);
  rules.countsByPosition = true;
  rules.shadowWords = 4;
  rules.keptGeneral = setOf([RSI, RDI]);
  rules.keptVectors = setOf([6, 7, 8, 9, 10, 11, 12, 13, 14]);
  const usual = CONVENTION;
  const convention = new Convention(usual.general, usual.vector, usual.callTarget, usual.link, usual.internal, rules);
  const optimizations = optimizationsAt(level);
  resetArena();
  const graph = buildGraph();
  removeDeadCode(graph);
  const code = new X64Selector(convention).run(scheduleGraph(graph, optimizations));
  allocateRegisters(code, convention, optimizations, null);
  const framed = frameEverywhere(code);
  checkAllocation(code, convention, framed);
  assert(!hasFailed());
  const emitter = new X64Emitter(new Assembler(), convention, CodeModel.closed(parsePlatform("x64")));
  const fragment = emitter.run(code, framed, optimizations);
  const bytes = new ArrayBuffer(fragment.codeSize);
  memory.copy(changetype<usize>(bytes), fragment.code, fragment.codeSize);
  return bytes;
}
