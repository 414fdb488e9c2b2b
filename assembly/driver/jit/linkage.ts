// How a session's code reaches the rest. The host has told the session where its state and its memory are, so both
// are constants. Every call goes through the callee's word in the state, which the host may change at any time.

import { Linkage } from "../../frontend/trees/linkage";
import { Declaration, Unit } from "../../frontend/trees/unit";
import { Environment } from "../../ir/builder/environment";
import { Node } from "../../ir/graph/node";
import { Access, AliasClass, Signature, Type } from "../../ir/graph/type";
import { CONTEXT_BYTES } from "../../model/abi/context";
import { SymbolId, SymbolKind, symbolFor } from "../../model/abi/symbol";

// Offsets in the state, which starts with a `Context`. Only the last is public.
export const CALLBACK_OFFSET: u32 = CONTEXT_BYTES as u32;
const EXCEPTION_OFFSET: u32 = CALLBACK_OFFSET + 8;
const FUNCTIONS_OFFSET: u64 = 4096;
const WORD_BYTES: u64 = 8;

/** The one function of its own that a piece of a session's code may call: a copy of it follows that code. */
export const DEOPTIMIZER: SymbolId = symbolFor(SymbolKind.Function, 0);

export class SessionLinkage extends Linkage {
  constructor(
    private readonly stateAddress: u64,
    private readonly memoryAddress: u64,
  ) {
    super(new Unit(), false);
  }

  state(environment: Environment): Node {
    return environment.constant(Type.I64, this.stateAddress);
  }

  /** There is no instance. */
  open(environment: Environment): Node {
    return environment.constant(Type.I64, 0);
  }

  memory(environment: Environment): Node {
    return environment.constant(Type.I64, this.memoryAddress);
  }

  loadException(environment: Environment): Node {
    return environment.load(Type.I64, Access.Whole, this.state(environment), EXCEPTION_OFFSET, AliasClass.Globals);
  }

  storeException(environment: Environment, exception: Node): void {
    environment.store(Access.Whole, this.state(environment), EXCEPTION_OFFSET, exception, AliasClass.Globals);
  }

  reference(environment: Environment, callee: Declaration): Node {
    return environment.constant(Type.I64, this.stateAddress + FUNCTIONS_OFFSET + (callee.index as u64) * WORD_BYTES);
  }

  call(environment: Environment, callee: Declaration): void {
    this.callReference(environment, this.signatureOf(callee), this.reference(environment, callee));
  }

  callReference(environment: Environment, signature: Signature, reference: Node): void {
    environment.callIndirect(signature, environment.load(Type.I64, Access.Whole, reference, 0, AliasClass.Tables));
  }

  deoptimizer(_result: Type): SymbolId {
    return DEOPTIMIZER;
  }

  codeIndex(callee: Declaration): i32 {
    return callee.index;
  }
}
