// Reads the frames that the native layer has decoded from a failure.

import type { Address } from "../native/bridge.js";
import type { Declaration } from "../tree/declaration.js";
import { TYPES_BY_CODE, type Type } from "../tree/types.js";
import { CELL_BYTES, type Value } from "./cells.js";
import type { Code } from "./code.js";
import type { CodeTable } from "./code-table.js";
import { EXIT, FRAME } from "./layout.js";
import { type Machine, wordOf } from "./machine.js";

const CAUSES = ["guard", "return", "throw"] as const;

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

export interface Exit {
  /** The code that gave up. It stays in use until it is invalidated or replaced. */
  code: Code;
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

export function readExit(machine: Machine, table: CodeTable, address: Address): Exit {
  const exit = machine.read(address, EXIT.size);
  const count = wordOf(exit, EXIT.frameCount);
  const frames = machine.read(wordOf(exit, EXIT.frames), count * CELL_BYTES);
  return {
    code: table.codeOf(wordOf(exit, EXIT.code)),
    cause: CAUSES[exit.getUint32(EXIT.cause, true)] as Exit["cause"],
    reason: exit.getUint32(EXIT.reason, true),
    frames: Array.from({ length: count }, (_, i) => readFrame(machine, table, wordOf(frames, i * CELL_BYTES))),
  };
}

function readFrame(machine: Machine, table: CodeTable, address: Address): Frame {
  const head = machine.read(address, FRAME.size);
  const localCount = wordOf(head, FRAME.localCount);
  const count = localCount + wordOf(head, FRAME.stackCount);
  // The types follow the values, behind that of the context.
  const slots = machine.read(address + FRAME.size, count * (CELL_BYTES + 1) + 1);
  const frame: Frame = {
    function: table.functionOf(wordOf(head, FRAME.function)),
    point: wordOf(head, FRAME.point),
    context: wordOf(head, FRAME.context),
    locals: [],
    stack: [],
  };
  for (let i = 0; i < count; i++) {
    const type = TYPES_BY_CODE[slots.getUint8(count * CELL_BYTES + 1 + i)] as Type;
    if (i >= localCount) frame.stack.push(valueAt(slots, i * CELL_BYTES, type));
    else if (type !== "none") frame.locals[i] = valueAt(slots, i * CELL_BYTES, type);
  }
  return frame;
}

function valueAt(slots: DataView, offset: number, type: Type): Value {
  if (type === "i32") return slots.getInt32(offset, true);
  if (type === "f32") return slots.getFloat32(offset, true);
  return type === "f64" ? slots.getFloat64(offset, true) : slots.getBigInt64(offset, true);
}
