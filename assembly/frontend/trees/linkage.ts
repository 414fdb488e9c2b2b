// How trees reach each other and their memory, which differs between a file of trees and a JIT's session.
//
// A function takes a context before its parameters, and gives a status before its result. A status of 1 means that it
// threw, and the exception is then in a word of the unit's. So a throw crosses any frame without an unwinder, even one
// of the embedder's interpreter.

import { Environment } from "../../ir/builder/environment";
import { Node } from "../../ir/graph/node";
import { Signature, Type } from "../../ir/graph/type";
import { SymbolId } from "../../model/abi/symbol";
import { Declaration, Unit } from "./unit";

export abstract class Linkage {
  private readonly signatures: Map<string, Signature> = new Map<string, Signature>();

  constructor(
    readonly unit: Unit,
    /** Every function takes an instance first of all. */
    readonly takesInstance: bool,
  ) {}

  /** Starts on a function, and gives its instance. */
  abstract open(environment: Environment): Node;
  abstract memory(environment: Environment): Node;
  abstract loadException(environment: Environment): Node;
  abstract storeException(environment: Environment, exception: Node): void;
  /** What a closure holds of a function. */
  abstract reference(environment: Environment, callee: Declaration): Node;
  /** These two replace the context and the arguments on the stack with the status and the result. */
  abstract call(environment: Environment, callee: Declaration): void;
  abstract callReference(environment: Environment, signature: Signature, reference: Node): void;
  /** The function that `buildDeoptimizer` makes for a type of result. */
  abstract deoptimizer(result: Type): SymbolId;
  /** The index by which backtraces know a function. */
  abstract codeIndex(callee: Declaration): i32;

  signatureOf(callee: Declaration): Signature {
    if (!callee.signature) callee.signature = this.signature(callee.parameters, callee.result);
    return callee.signature!;
  }

  /** It lasts as long as the linkage. */
  signature(parameters: StaticArray<Type>, result: Type): Signature {
    const key = `${result}:${parameters.join("")}`;
    if (!this.signatures.has(key)) {
      const hidden = 1 + i32(this.takesInstance);
      const all = new StaticArray<Type>(hidden + parameters.length).fill(Type.I64);
      for (let i = 0; i < parameters.length; i++) all[hidden + i] = parameters[i];
      const results = new StaticArray<Type>(1 + i32(result !== Type.None)).fill(result);
      results[0] = Type.I32;
      this.signatures.set(key, new Signature(all, results));
    }
    return this.signatures.get(key);
  }
}
