// The privilege of calling a C function. The call has two halves, since C's arguments must lie on the embedder's stack:
// one in place, which leaves the arguments in words of its frame, and an adapter that runs on that stack and reads them.

import { Environment } from "../../../ir/builder/environment";
import { unary } from "../../../ir/builder/fold";
import { Graph } from "../../../ir/graph/graph";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { Access, Signature, Type } from "../../../ir/graph/type";
import { EMBEDDER_WORD_BYTES } from "../../../model/abi/embedder";
import { Stub, SymbolKind, symbolFor } from "../../../model/abi/symbol";
import { ModuleContext } from "./context";

export const CALL_HOST_SIGNATURE = new Signature([Type.I64, Type.I64, Type.I64, Type.I64], [Type.I64]);
const ADAPTER_SIGNATURE = new Signature([Type.I64, Type.I64], [Type.I64], true);
const EXPECTED_NODES: i32 = 32;

/** `signature` is that of the import with the index, and so has the instance first. Leaves the status on the stack. */
export function callEmbedder(environment: Environment, instance: Node, index: i32, signature: Signature): void {
  const stack = environment.stack;
  const count = signature.parameters.length - 1;
  const words = environment.reserveFrameBytes(count * EMBEDDER_WORD_BYTES);
  for (let i = count - 1; i >= 0; i--) {
    const value = stack.pop();
    const widened = value.type === Type.I32 ? unary(environment, Op.ZeroExtend32, Type.I64, value) : value;
    environment.store(Access.Whole, words, i * EMBEDDER_WORD_BYTES, widened);
  }
  stack.push(words);
  stack.push(instance);
  stack.push(environment.constant(Type.I64, 0));
  stack.push(environment.symbolAddress(symbolFor(SymbolKind.Function, index)));
  environment.call(CALL_HOST_SIGNATURE, symbolFor(SymbolKind.Stub, Stub.CallHost));
  stack.push(unary(environment, Op.Wrap, Type.I32, stack.pop()));
}

/** `status(words, instance)`: the code of that import. */
export function buildEmbedderAdapter(context: ModuleContext, index: i32): Graph {
  const own = context.signatureOfFunction(index).parameters;
  const environment = Environment.create(ADAPTER_SIGNATURE, 0, EXPECTED_NODES);
  const words = environment.parameter(0);
  const instance = environment.parameter(1);
  // C has the instance where the import has the `void *`, and that in place of the function's address.
  const parameters = own.slice<StaticArray<Type>>(1);
  for (let i = 0; i < parameters.length; i++) {
    if (parameters[i] === Type.I32) parameters[i] = Type.I64;
    const offset = max(i, 1) * EMBEDDER_WORD_BYTES;
    environment.stack.push(i === 1 ? instance : environment.load(parameters[i], Access.Whole, words, offset));
  }
  const callee = environment.load(Type.I64, Access.Whole, words, 0);
  environment.callIndirect(context.retain(new Signature(parameters, [Type.I64], true)), callee);
  environment.return();
  return environment.finish();
}
