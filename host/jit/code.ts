// What a JIT hands out: its functions, and the code that it has made for them.

import type { Address } from "../native/bridge.js";
import type { Body } from "../tree/body.js";
import { Declaration } from "../tree/declaration.js";
import type { Type, ValueType } from "../tree/kinds.js";
import type { Value, ValueOf, ValuesOf } from "./cells.js";
import type { Piece } from "./code-heap.js";

export type HostBody<Parameters extends readonly ValueType[], Result extends Type> = (
  context: Address,
  ...args: ValuesOf<Parameters>
) => Result extends "none" ? unknown : ValueOf<Result>;

export class JitFunction<
  Parameters extends readonly ValueType[] = readonly ValueType[],
  Result extends Type = Type,
> extends Declaration<Parameters, Result> {
  /** Where its calls go, if not to the host's body. */
  code: Code | undefined = undefined;
  /** @internal The code that calls the host's body. */
  callback: Address = 0;
  /** @internal */
  invoker: Address = 0;

  constructor(
    home: object,
    index: number,
    name: string,
    parameters: Parameters,
    result: Result,
    /** What `address()` gives in a tree, and what a closure of it starts with. */
    readonly reference: Address,
    readonly hostBody: HostBody<Parameters, Result> | undefined,
  ) {
    super(home, index, name, parameters, result);
  }
}

export class Code implements Piece {
  readonly address: Address;
  readonly size: number;
  isValid = true;

  constructor(
    readonly body: Body,
    { address, size }: Piece,
    /** @internal */
    readonly watch: number,
    private readonly table: { invalidate(code: Code): void },
  ) {
    this.address = address;
    this.size = size;
  }

  /** No call reaches it any more, and each of its frames deoptimizes when a resumable call comes back to it. */
  invalidate(): void {
    this.isValid = false;
    this.table.invalidate(this);
  }
}

/** A frame at a loop's header, in the shape that deoptimization gives. */
export interface EntryState {
  context?: Address;
  locals?: readonly (Value | undefined)[];
  stack?: readonly Value[];
}

export class Entry extends Code {
  /** The indices of the locals that it needs. */
  readonly locals: readonly number[];
  readonly stack: readonly ValueType[];
  /** Runs the rest of the function, and gives its result. */
  readonly enter: (state: EntryState) => Value | undefined;

  constructor(
    body: Body,
    piece: Piece,
    watch: number,
    table: { invalidate(code: Code): void },
    { locals, stack, enter }: Pick<Entry, "locals" | "stack" | "enter">,
  ) {
    super(body, piece, watch, table);
    this.locals = locals;
    this.stack = stack;
    this.enter = enter;
  }
}
