// Where in the embedder's source a JIT's code is, and the errors that its traps become.

import type { Address } from "../native/bridge.js";
import { STATUSES } from "../native/c-interface.js";
import { addFrames, Trap, type TrapKind } from "../native/trap.js";
import type { Declaration } from "../tree/declaration.js";
import type { CodeTable } from "./code-table.js";
import { POSITION } from "./layout.js";
import { type Machine, wordOf } from "./machine.js";

/** Of the traps that a tree can have. */
const TRAP_MESSAGES: Partial<Record<TrapKind | "out-of-resources", string>> = {
  "division-by-zero": "integer divide by zero",
  "integer-overflow": "integer overflow",
  "stack-overflow": "call stack exhausted",
  "out-of-resources": "the allocator of a record has failed",
};
const decoder = new TextDecoder();

/** One activation, which may be inlined. The line is 0 where its tree gives none. */
export interface Position {
  function: Declaration;
  file: string;
  line: number;
  column: number;
}

/** From the innermost. */
export function readPositions(
  machine: Machine,
  table: CodeTable,
  which: "listPositions" | "listTrapPositions",
  most: number,
): Position[] {
  const { bridge } = machine;
  return bridge.withRecord(most * POSITION.size, (first) =>
    Array.from({ length: machine.ask(which, machine.jit, bridge.stackAddress + first, most) }, (_, i) => {
      const record = new DataView(bridge.u8.buffer, first + i * POSITION.size, POSITION.size);
      return {
        function: table.functionOf(wordOf(record, POSITION.function)),
        file: readText(machine, wordOf(record, POSITION.file)),
        line: record.getUint32(POSITION.line, true),
        column: record.getUint32(POSITION.column, true),
      };
    }),
  );
}

export function trapFor(status: number, positions: readonly Position[]): Error {
  const kind = STATUSES[status] as TrapKind;
  const describe = ({ function: { name }, file, line, column }: Position): string =>
    line ? `${name} (${file}:${line}:${column})` : name;
  return addFrames(new Trap(kind, TRAP_MESSAGES[kind] ?? kind), positions.map(describe));
}

function readText(machine: Machine, address: Address): string {
  return decoder.decode(machine.bridge.read(address, machine.ask("textLength", address)));
}
