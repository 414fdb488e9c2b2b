// Which node each instruction was selected for, and which bytes it became. Kept only while a function is being explained.

import { Node } from "../../ir/graph/node";
import { CodeBuffer, CodeLabel } from "./code-buffer";
import { Instruction, Position } from "./instruction";

/** What the bytes from a mark up to the next are for. */
export const enum Purpose {
  /** The start of a block, with its prologue if it has one. */
  Block,
  Instruction,
  Moves,
  /** The jump, the frame's change or the padding between two blocks. */
  Edge,
  /** Landings, exits of guards and traps. */
  Stubs,
}

export class Mark {
  constructor(
    private readonly buffer: CodeBuffer,
    private readonly label: CodeLabel,
    readonly purpose: Purpose,
    readonly position: Position,
    readonly instruction: Instruction | null,
  ) {}

  /** Valid once the function is encoded. */
  get offset(): i32 {
    return this.buffer.offsetOf(this.label);
  }
}

export class Provenance {
  static current: Provenance | null = null;

  readonly roots: Map<Instruction, Node> = new Map<Instruction, Node>();
  readonly marks: Mark[] = [];

  mark(buffer: CodeBuffer, purpose: Purpose, position: Position, instruction: Instruction | null): void {
    this.marks.push(new Mark(buffer, buffer.labelHere(), purpose, position, instruction));
  }
}
