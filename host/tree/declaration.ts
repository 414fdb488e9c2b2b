// A function as trees know it: an index and a signature.

import { HOLDS_REFERENCES, INLINE, Kind, RESUMABLE, TAIL } from "../model/trees/format.js";
import { Body } from "./body.js";
import { type Fields, Local, Node, type Operand, operand } from "./node.js";
import { type Statement, statement } from "./statements.js";
import { listOf, type Results, type Type, type ValueType } from "./types.js";

/** Every stack slot starts at a multiple of this. */
const SLOT_ALIGNMENT = 16;

export interface CallOptions {
  /** The callee's context. The default is 0. */
  context?: Operand;
  /** The point behind the call, where the caller's frame can be rebuilt. */
  resume?: number;
  inline?: boolean;
  /** The callee takes the caller's place, and returns to its caller. */
  tail?: boolean;
}

export function callNode(
  kind: Kind,
  result: Type,
  children: readonly Node[],
  options: CallOptions,
  fields: Fields = {},
): Node {
  const { resume, inline, tail } = options;
  const flags =
    (resume === undefined ? 0 : RESUMABLE) | (inline ? INLINE : 0) | (tail ? TAIL : 0) | (fields.flags ?? 0);
  return new Node(kind, tail ? "none" : result, children, { ...fields, flags, b: resume ?? 0 });
}

/** Hands out a body's locals, which start as 0 and are numbered on from its parameters, and its stack slots. */
export class Locals {
  readonly types: ValueType[] = [];
  private readonly slotEnds = { plain: 0, references: 0 };

  local(type: ValueType): Local {
    return new Local(type, this.types.push(type) - 1, this.types);
  }

  /** The address of so many bytes in the frame. Those for references start as 0, and each word of them is a root. */
  stackSlot(bytes: number, options: { references?: boolean } = {}): Node {
    const area = options.references ? "references" : "plain";
    const a = Math.ceil(this.slotEnds[area] / SLOT_ALIGNMENT) * SLOT_ALIGNMENT;
    this.slotEnds[area] = a + bytes;
    return new Node(Kind.StackSlot, "address", [], {
      flags: options.references ? HOLDS_REFERENCES : 0,
      a,
      b: bytes,
      home: this.types,
    });
  }
}

export type LocalsOf<Parameters extends readonly ValueType[]> = { -readonly [Index in keyof Parameters]: Local };

export class Declaration<
  Parameters extends readonly ValueType[] = readonly ValueType[],
  Result extends Results = Results,
> {
  constructor(
    /** The unit or the JIT that declared it. */
    readonly home: object,
    readonly index: number,
    readonly name: string,
    readonly parameters: Parameters,
    readonly result: Result,
    private readonly contextType: "address" | "ref" = "address",
  ) {}

  /** Makes a tree for it. If the root has the type of the result, its value is returned. */
  define(
    build: (scope: Locals, ...parameters: LocalsOf<Parameters>) => Statement,
    options: { file?: string } = {},
  ): Body {
    const scope = new Locals();
    const parameters = this.parameters.map((type) => scope.local(type));
    const root = statement(build(scope, ...(parameters as LocalsOf<Parameters>)));
    return new Body(this, scope.types, root, options.file);
  }

  /** With several results it has no value: `t.receive` takes those. */
  call(args: readonly Operand[] = [], options: CallOptions = {}): Node {
    const values = args.map((value, index) => operand(value, this.parameters[index] ?? "i32"));
    const children = [operand(options.context ?? 0, this.contextType), ...values];
    const [first = "none", second] = listOf(this.result);
    return callNode(Kind.Call, second ? "none" : first, children, options, { a: this.index, home: this.home });
  }

  /** Its reference, for `callIndirect`. A closure starts with one. */
  address(): Node {
    return new Node(Kind.Function, "address", [], { a: this.index, home: this.home });
  }
}
