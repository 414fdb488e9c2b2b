// A function as trees know it: an index and a signature.

import { Body } from "./body.js";
import { Kind, type Type, type ValueType } from "./kinds.js";
import { type Fields, Local, Node, type Operand, operand } from "./node.js";
import { type Statement, statement } from "./statements.js";

const RESUMABLE = 1;
const INLINE = 2;

export interface CallOptions {
  /** The callee's context. The default is 0. */
  context?: Operand;
  /** The point behind the call, where the caller's frame can be rebuilt. */
  resume?: number;
  inline?: boolean;
}

export function callFields({ resume, inline }: CallOptions): Fields {
  return { flags: (resume === undefined ? 0 : RESUMABLE) | (inline ? INLINE : 0), b: resume ?? 0 };
}

/** Hands out a body's locals, which start as 0 and are numbered on from its parameters. */
export class Locals {
  readonly types: ValueType[] = [];

  local(type: ValueType): Local {
    return new Local(type, this.types.push(type) - 1, this.types);
  }
}

export type LocalsOf<Parameters extends readonly ValueType[]> = { -readonly [Index in keyof Parameters]: Local };

export class Declaration<Parameters extends readonly ValueType[] = readonly ValueType[], Result extends Type = Type> {
  constructor(
    /** The unit or the JIT that declared it. */
    readonly home: object,
    readonly index: number,
    readonly name: string,
    readonly parameters: Parameters,
    readonly result: Result,
  ) {}

  /** Makes a tree for it. If the root has the type of the result, its value is returned. */
  define(build: (scope: Locals, ...parameters: LocalsOf<Parameters>) => Statement): Body {
    const scope = new Locals();
    const parameters = this.parameters.map((type) => scope.local(type));
    const root = statement(build(scope, ...(parameters as LocalsOf<Parameters>)));
    return new Body(this, scope.types, root);
  }

  call(args: readonly Operand[] = [], options: CallOptions = {}): Node {
    const values = args.map((value, index) => operand(value, this.parameters[index] ?? "i32"));
    const children = [operand(options.context ?? 0, "address"), ...values];
    return new Node(Kind.call, this.result, children, { ...callFields(options), a: this.index, home: this.home });
  }

  /** Its reference, for `callIndirect`. A closure starts with one. */
  address(): Node {
    return new Node(Kind.function, "address", [], { a: this.index, home: this.home });
  }
}
