// How trees reach each other and their memory, which differs between a file of trees and a JIT's session.
//
// A function takes a context before its parameters, and gives a status before its first result. The status is 0, or
// `THREW`, or in a JIT any other `Trap`. The exception and the further results wait in words of the unit's. So a throw
// crosses any frame without an unwinder, even one of the embedder's interpreter.

import { Environment } from "../../ir/builder/environment";
import { Node } from "../../ir/graph/node";
import { Signature, Type } from "../../ir/graph/type";
import { SymbolId } from "../../model/abi/symbol";
import { Trap } from "../../model/abi/trap";
import { fromBits, toBits } from "./arithmetic";
import { resultList } from "./types";
import { Declaration, Unit } from "./unit";

export const THREW: i32 = Trap.UncaughtException;
/** The word of the unit's that no result has, since the first is returned. */
export const EXCEPTION_WORD: i32 = 0;

export abstract class Linkage {
  private readonly signatures: Map<string, Signature> = new Map<string, Signature>();

  constructor(
    readonly unit: Unit,
    /** Every function takes an instance first of all. */
    readonly takesInstance: bool,
    /** Traps come back as statuses too, which no handler may take. */
    readonly returnsTraps: bool,
  ) {}

  /** Starts on a function, and gives its instance. */
  abstract open(environment: Environment): Node;
  abstract memory(environment: Environment): Node;
  /** These two move an I64. */
  protected abstract loadWord(environment: Environment, index: i32): Node;
  protected abstract storeWord(environment: Environment, index: i32, bits: Node): void;
  /** What a closure holds of a function. */
  abstract reference(environment: Environment, callee: Declaration): Node;
  /** These two replace the context and the arguments on the stack with the status and the result. */
  abstract call(environment: Environment, callee: Declaration, isTail: bool): void;
  abstract callReference(environment: Environment, signature: Signature, reference: Node, isTail: bool): void;
  /** The function that `buildDeoptimizer` makes for a type of result. */
  abstract deoptimizer(result: Type): SymbolId;
  /** The index by which backtraces know a function. */
  abstract codeIndex(callee: Declaration): i32;

  /** Right behind the call that has left it there. */
  receive(environment: Environment, word: i32, type: Type): Node {
    return environment.isReachable
      ? fromBits(environment, this.loadWord(environment, word), type)
      : environment.placeholder;
  }

  /** Right in front of a return. */
  handOver(environment: Environment, word: i32, value: Node): void {
    if (environment.isReachable) this.storeWord(environment, word, toBits(environment, value));
  }

  signatureOf(callee: Declaration): Signature {
    if (!callee.signature) callee.signature = this.signature(callee.parameters, callee.result);
    return callee.signature!;
  }

  signature(parameters: StaticArray<Type>, result: Type): Signature {
    const hidden: StaticArray<Type> = this.takesInstance
      ? [Type.I64, this.unit.contextType]
      : resultList(this.unit.contextType);
    const results = resultList(Type.I32).concat<StaticArray<Type>>(resultList(result));
    return this.keep(new Signature(hidden.concat<StaticArray<Type>>(parameters), results));
  }

  /** Gives an equal one that lasts as long as the linkage: a graph lies where the collector does not look. */
  keep(signature: Signature): Signature {
    const kind = i32(signature.isForeign) + i32(signature.isVariadic);
    const key = `${kind}:${signature.results.join("")}:${signature.parameters.join("")}`;
    if (!this.signatures.has(key)) this.signatures.set(key, signature);
    return this.signatures.get(key);
  }
}
