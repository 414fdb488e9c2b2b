// The graphs of functions that have no body in the module.

import { CELL_BYTES } from "../abi/instance";
import { Environment } from "../builder/environment";
import { Graph } from "../graph/graph";
import { Access, Signature, Type } from "../graph/type";
import { ModuleContext } from "./context";
import { callRecord, Instance } from "./instance";

const ENTRY_SIGNATURE = new Signature([Type.I64, Type.I64], []);
const EXPECTED_NODES: i32 = 32;

/** An imported function of a closed world: it hands the instance and its arguments to the runtime's WASI. */
export function buildImportThunk(context: ModuleContext, functionIndex: i32): Graph {
  const signature = context.signatureOfFunction(functionIndex);
  const environment = Environment.create(signature, 0, EXPECTED_NODES);
  const instance = Instance.create(environment, context);
  environment.stack.push(instance.address);
  for (let i = 0; i < signature.parameters.length; i++) environment.stack.push(environment.parameter(i));
  instance.callRuntime(`wasi_${context.importNames[functionIndex]}`);
  environment.return();
  return environment.finish();
}

/** `entry(record, cells)`: calls an open world's function of the type with the cells, and puts its results in them. */
export function buildEntryThunk(context: ModuleContext, typeIndex: i32): Graph {
  const callee = context.signatureOf(typeIndex);
  const environment = Environment.create(ENTRY_SIGNATURE, 0, EXPECTED_NODES);
  const stack = environment.stack;
  const record = environment.parameter(0);
  const cells = environment.parameter(1);
  for (let i = 1; i < callee.parameters.length; i++) {
    stack.push(environment.load(callee.parameters[i], Access.Whole, cells, (i - 1) * CELL_BYTES));
  }
  callRecord(environment, callee, record);
  for (let i = 0; i < stack.length; i++) environment.store(Access.Whole, cells, i * CELL_BYTES, stack[i]);
  environment.return();
  return environment.finish();
}
