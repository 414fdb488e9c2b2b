// Recognizes the prologue in which a function makes a frame in linear memory: it subtracts a constant from a global,
// may round the result down, and keeps that in a local. Unoptimized code has all of its variables in that frame.

import { allocate } from "../../../support/arena";
import { ByteReader } from "../../../support/byte-reader";
import { takeFailure } from "../../../support/failure";
import { Vector } from "../../../support/vector";
import { Opcode } from "./opcodes";

/** Unoptimized producers pass each value through a local, and still need only half of these. */
const MOST_INSTRUCTIONS: i32 = 40;

/** What is known of a value. Each further number stands for one candidate for the base. */
const enum Known {
  Nothing,
  Constant,
  StackPointer,
  FirstCandidate,
}

@unmanaged
export class FrameBase {
  /** Of the instruction that first puts it in a local. */
  offset: i32;
  private value: i32;
  /** Pairs of a local and what it is set to, in order. */
  private assignments: Vector<i32>;

  /** Null if the function has no such prologue. The reader stands at the first instruction, and is left there. */
  static find(reader: ByteReader): FrameBase | null {
    if (reader.peek() !== Opcode.GlobalGet) return null;
    const start = reader.cursor;
    const base = allocate<FrameBase>();
    base.assignments = Vector.create<i32>();
    base.follow(reader);
    reader.cursor = start;
    if (takeFailure() || base.value === Known.Nothing) return null;
    return base;
  }

  /** Whether a local holds it behind the prologue. */
  isIn(local: i32): bool {
    return this.valueOf(local) === this.value;
  }

  private follow(reader: ByteReader): void {
    const stack = Vector.create<i32>();
    let candidate: i32 = Known.FirstCandidate;
    for (let i = 0; i < MOST_INSTRUCTIONS && !reader.atEnd; i++) {
      const offset = reader.offset;
      const opcode = reader.byte() as i32;
      const subtracts = opcode === Opcode.I32Subtract || opcode === Opcode.I64Subtract;
      if (opcode === Opcode.GlobalGet || opcode === Opcode.I32Const || opcode === Opcode.I64Const) {
        reader.skipNumber();
        stack.push(opcode === Opcode.GlobalGet ? Known.StackPointer : Known.Constant);
      } else if (opcode === Opcode.LocalGet) {
        stack.push(this.valueOf(reader.unsigned32()));
      } else if (stack.length === 0) {
        return;
      } else if (opcode === Opcode.LocalSet || opcode === Opcode.LocalTee) {
        this.assign(reader.unsigned32(), opcode === Opcode.LocalSet ? stack.pop() : stack.last, offset);
      } else if (opcode === Opcode.GlobalSet) {
        reader.skipNumber();
        stack.pop();
      } else if (subtracts || opcode === Opcode.I32And || opcode === Opcode.I64And) {
        if (stack.pop() !== Known.Constant || stack.length === 0) return;
        if (subtracts ? stack.last !== Known.StackPointer : stack.last < Known.FirstCandidate) return;
        stack[stack.length - 1] = candidate++;
      } else {
        return;
      }
    }
  }

  private assign(local: i32, value: i32, offset: i32): void {
    this.assignments.push(local);
    this.assignments.push(value);
    if (value < Known.FirstCandidate || value <= this.value) return;
    this.value = value;
    this.offset = offset;
  }

  private valueOf(local: i32): i32 {
    const assignments = this.assignments;
    for (let i = assignments.length - 2; i >= 0; i -= 2) if (assignments[i] === local) return assignments[i + 1];
    return Known.Nothing;
  }
}
