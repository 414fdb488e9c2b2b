// Reads what a failed guard hands over: docs/trees.md gives the layout.

import type { Bridge } from "../native/bridge.js";
import type { Declaration } from "../tree/declaration.js";
import { TYPES_BY_CODE, type Type } from "../tree/kinds.js";
import { CELL_BYTES, readCell, type Value } from "./cells.js";

const CAUSES = ["guard", "return", "throw"] as const;
const INDEX_SHIFT = 8;

/** One activation. Here an i64 is a bigint, even if it was declared as an address. */
export interface Frame {
  function: Declaration;
  /** That of the checkpoint or the call. */
  point: number;
  context: number;
  /** By index. The dead ones are undefined. */
  locals: (Value | undefined)[];
  /** From the bottom: the operands that wait, and the token and the value of each finally that is running. */
  stack: Value[];
}

export interface Failure {
  /**
   * After a `guard`, the innermost frame is at the start of a checkpoint. After a `return` or a `throw` it is behind a
   * call, and has the result or the exception on top of its stack.
   */
  cause: (typeof CAUSES)[number];
  /** The number that the guard was given. */
  reason: number;
  /** The outermost first. Each of the others was inlined at a call of the one before it. */
  frames: Frame[];
}

/** `values` is an offset in the bridge's stack. */
export function readFailure(
  bridge: Bridge,
  functions: readonly Declaration[],
  description: Uint32Array,
  values: number,
): Failure {
  let position = 0;
  let cell = values - CELL_BYTES;
  const next = (): number => description[position++] as number;
  const list = (): Value[] => {
    const read: Value[] = [];
    for (let left = next(); left > 0; left--) {
      const word = next();
      cell += CELL_BYTES;
      read[word >>> INDEX_SHIFT] = readCell(bridge, cell, TYPES_BY_CODE[word & 0xff] as Type) as Value;
    }
    return read;
  };
  const frame = (): Frame => {
    const [index, point, locals, [context, ...stack]] = [next(), next(), list(), list()];
    return { function: functions[index] as Declaration, point, context: Number(context), locals, stack };
  };
  return { cause: CAUSES[next()] as Failure["cause"], reason: next(), frames: Array.from({ length: next() }, frame) };
}
