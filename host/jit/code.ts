// What a JIT hands out: its functions, and the code that it has made for them.

import type { Address } from "../native/bridge.js";
import type { Body } from "../tree/body.js";
import { Declaration } from "../tree/declaration.js";
import type { Results, ValueType } from "../tree/types.js";
import type { Outcome, ResultOf, Value, ValuesOf } from "./cells.js";

/** Installed code. */
export interface Piece {
  /** Of its record in the native layer. */
  readonly handle: Address;
  readonly address: Address;
  readonly size: number;
}

export type HostBody<Parameters extends readonly ValueType[], Result extends Results> = (
  context: Address,
  ...args: ValuesOf<Parameters>
) => Result extends "none" ? unknown : ResultOf<Result>;

export class JitFunction<
  Parameters extends readonly ValueType[] = readonly ValueType[],
  Result extends Results = Results,
> extends Declaration<Parameters, Result> {
  /** Where its calls go, if not to the host's body. */
  code: Code | undefined = undefined;
  /** @internal Of its record in the native layer. */
  handle: Address = 0;
  /** @internal Without and with a context. */
  readonly pointers: Address[] = [];

  constructor(
    home: object,
    index: number,
    name: string,
    parameters: Parameters,
    result: Result,
    /** What `address()` gives in a tree, and what a closure of it starts with. */
    readonly reference: Address,
    readonly hostBody: HostBody<Parameters, Result> | undefined,
    contextType: "address" | "ref",
  ) {
    super(home, index, name, parameters, result, contextType);
  }
}

export class Code implements Piece {
  /** @internal */
  readonly handle: Address;
  readonly address: Address;
  readonly size: number;
  isValid = true;

  constructor(
    readonly body: Body,
    { handle, address, size }: Piece,
    private readonly table: { invalidate(code: Code): void },
  ) {
    this.handle = handle;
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
  readonly enter: <Result extends Outcome = Value | undefined>(state: EntryState) => Result;

  constructor(
    body: Body,
    piece: Piece,
    table: { invalidate(code: Code): void },
    { locals, stack, enter }: Pick<Entry, "locals" | "stack" | "enter">,
  ) {
    super(body, piece, table);
    this.locals = locals;
    this.stack = stack;
    this.enter = enter;
  }
}
