// The graphs of functions that have no body in the module.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { Environment } from "../../../ir/builder/environment";
import { unary, withConstant } from "../../../ir/builder/fold";
import { Graph } from "../../../ir/graph/graph";
import { Op } from "../../../ir/graph/operator";
import { Access, Signature, Type } from "../../../ir/graph/type";
import { FunctionRecord } from "../../../model/abi/instance";
import { InstanceHeader } from "../../../model/abi/instance-header";
import { SymbolKind, symbolFor } from "../../../model/abi/symbol";
import { Trap } from "../../../model/abi/trap";
import { ImportForm, InstancePlace, ReferenceForm } from "../../../model/code-model";
import { ModuleContext } from "../instance/context";
import { buildEmbedderAdapter } from "../instance/embedder-call";
import { callRecord, Instance } from "../instance/instance";
import { Binding, ExternalKind, NO_INDEX, THREAD_ENTRY } from "../module/module";
import { loadFromHost, storeForHost } from "./host-values";

const ENTRY_SIGNATURE = new Signature([Type.I64, Type.I64], []);
const MAIN_SIGNATURE = new Signature([], []);
const EXPECTED_NODES: i32 = 32;

/**
 * An imported function of a closed world hands the instance and its arguments to the runtime's WASI, or traps. An open
 * world calls its imports' records instead: there this is never linked, but a host may compile any range of functions.
 */
export function buildImportThunk(context: ModuleContext, functionIndex: i32): Graph {
  if (context.module.callsEmbedder(functionIndex)) return buildEmbedderAdapter(context, functionIndex);
  const signature = context.signatureOfFunction(functionIndex);
  const environment = Environment.create(signature, 0, EXPECTED_NODES);
  const instance = Instance.create(environment, context);
  const module = context.module;
  const binding = context.model.imports === ImportForm.Thunk ? module.importBindings[functionIndex] : Binding.Traps;
  if (binding === Binding.Traps) {
    environment.trap(Trap.UnknownImport);
  } else if (binding !== Binding.DoesNothing) {
    if (module.wasiMemories.length > 0) setWasiMemory(environment, instance, module.wasiMemories[functionIndex]);
    environment.stack.push(instance.address);
    for (let i = 0; i < signature.parameters.length; i++) environment.stack.push(environment.parameter(i));
    if (binding === RuntimeFunction.spawnGuestThread) {
      const start = module.findExport(THREAD_ENTRY, ExternalKind.Function);
      environment.stack.push(environment.symbolAddress(symbolFor(SymbolKind.Function, start)));
    }
    instance.callRuntime(binding);
    if (context.model.instance === InstancePlace.Register) instance.callRuntime(RuntimeFunction.releaseDescriptors);
  }
  environment.return();
  return environment.finish();
}

/** The modules of a program share one instance, but the pointers of each refer to its own memory. */
function setWasiMemory(environment: Environment, instance: Instance, memory: i32): void {
  const record =
    memory !== NO_INDEX
      ? instance.memoryRecord(memory)
      : withConstant(environment, Op.Add, instance.address, offsetof<InstanceHeader>("emptyMemory"));
  environment.store(Access.Whole, instance.address, offsetof<InstanceHeader>("wasiMemory") as u32, record);
}

/** `entry(target, cells)`: calls a record, or a closed world's code, with the cells, and puts the results in them. */
export function buildEntryThunk(context: ModuleContext, typeIndex: i32): Graph {
  const callee = context.signatureOf(typeIndex);
  const environment = Environment.create(ENTRY_SIGNATURE, 0, EXPECTED_NODES);
  const stack = environment.stack;
  const target = environment.parameter(0);
  const cells = environment.parameter(1);
  const takesInstance = context.model.takesInstance;
  const instance = takesInstance
    ? environment.loadImmutable(Type.I64, target, offsetof<FunctionRecord>("instance") as u32)
    : Instance.create(environment, context).address;
  loadFromHost(environment, context, instance, cells, callee.parameters, i32(takesInstance));
  if (context.model.references === ReferenceForm.Record) callRecord(environment, callee, target);
  else environment.callIndirect(callee, target);
  for (let i = 0; i < stack.length; i++) storeForHost(environment, context, instance, cells, i, stack[i]);
  environment.return();
  return environment.finish();
}

/** A call of an export in place of `_start`. Its parameters and results are numbers. */
export class EntryCall {
  constructor(
    /** The function that a reactor needs called first, or `NO_INDEX`. */
    readonly initializer: i32,
    readonly callee: i32,
    readonly argumentBits: i64[],
  ) {}
}

/** A closed world's main function: makes the call and prints its results. */
export function buildMainThunk(context: ModuleContext, call: EntryCall): Graph {
  const callee = context.signatureOfFunction(call.callee);
  const environment = Environment.create(MAIN_SIGNATURE, 0, EXPECTED_NODES);
  const stack = environment.stack;
  const instance = Instance.create(environment, context);
  if (call.initializer !== NO_INDEX) instance.call(call.initializer);
  for (let i = 0; i < callee.parameters.length; i++) {
    stack.push(environment.constant(callee.parameters[i], call.argumentBits[i]));
  }
  instance.call(call.callee);
  for (let i = 0; i < callee.results.length; i++) {
    const type = callee.results[i];
    stack.push(type === Type.I32 ? unary(environment, Op.SignExtend32, Type.I64, stack[i]) : stack[i]);
    instance.callRuntime(
      type === Type.F32
        ? RuntimeFunction.printF32
        : type === Type.F64
          ? RuntimeFunction.printF64
          : RuntimeFunction.printInteger,
    );
  }
  environment.return();
  return environment.finish();
}
