// How a session's code reaches the rest. The host has told the session where its state and its memory are, so both
// are constants. Every call goes through the callee's word in the state, which the host may change at any time.

import { Linkage } from "../../frontend/trees/linkage";
import { Declaration, Unit } from "../../frontend/trees/unit";
import { Environment } from "../../ir/builder/environment";
import { Node } from "../../ir/graph/node";
import { Access, AliasClass, Signature, Type } from "../../ir/graph/type";
import { FUNCTIONS_OFFSET, UNIT_WORDS_OFFSET } from "../../model/abi/session";
import { SymbolId, SymbolKind, symbolFor } from "../../model/abi/symbol";

const WORD_BYTES: u32 = 8;

/** The one function of its own that a piece of a session's code may call: a copy of it follows that code. */
export const DEOPTIMIZER: SymbolId = symbolFor(SymbolKind.Function, 0);

export class SessionLinkage extends Linkage {
  constructor(
    private readonly stateAddress: u64,
    private readonly memoryAddress: u64,
  ) {
    super(new Unit(true), false, true);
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

  protected loadWord(environment: Environment, index: i32): Node {
    const offset = UNIT_WORDS_OFFSET + index * WORD_BYTES;
    return environment.load(Type.I64, Access.Whole, this.state(environment), offset, AliasClass.Globals);
  }

  protected storeWord(environment: Environment, index: i32, bits: Node): void {
    environment.store(
      Access.Whole,
      this.state(environment),
      UNIT_WORDS_OFFSET + index * WORD_BYTES,
      bits,
      AliasClass.Globals,
    );
  }

  reference(environment: Environment, callee: Declaration): Node {
    return environment.constant(Type.I64, this.stateAddress + ((FUNCTIONS_OFFSET + callee.index * WORD_BYTES) as u64));
  }

  call(environment: Environment, callee: Declaration, isTail: bool): void {
    this.callReference(environment, this.signatureOf(callee), this.reference(environment, callee), isTail);
  }

  callReference(environment: Environment, signature: Signature, reference: Node, isTail: bool): void {
    environment.callIndirect(
      signature,
      environment.load(Type.I64, Access.Whole, reference, 0, AliasClass.Tables),
      isTail,
    );
  }

  deoptimizer(_result: Type): SymbolId {
    return DEOPTIMIZER;
  }

  codeIndex(callee: Declaration): i32 {
    return callee.index;
  }
}
