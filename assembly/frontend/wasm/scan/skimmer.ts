// Runs ahead to the next instruction of interest. A loop over instructions mispredicts about one branch in each, so this
// is an automaton over bytes, whose only branch is the one that ends it.

import { ByteReader } from "../../../support/byte-reader";
import { firstOf, HAS_MEMORY_INDEX, Immediate, Immediates, immediatesOf, isNumber, restOf } from "./immediates";
import { isPrefix, typeGoesOn } from "./instruction-scan";

/** What the next byte belongs to. Each is also the place of its successor in a byte's row. */
const enum State {
  Stop = 0,
  /** With one, two or three numbers to go, the state is so many steps above this. */
  Opcode = 6,
  BlockType = 5 * Opcode,
  Alignment = 6 * Opcode,
}

/** The step from one state to the next. */
const STATE_BITS: i32 = State.Opcode - State.Stop;
const STATE_MASK: u64 = (1 << STATE_BITS) - 1;

function beforeNumbers(count: i32): State {
  return State.Opcode + count * STATE_BITS;
}

function successor(state: State, byte: i32): State {
  const goesOn = i32(byte >= 0x80);
  if (state === State.Alignment) return beforeNumbers(goesOn + i32((byte & HAS_MEMORY_INDEX) !== 0) + 1);
  if (state === State.BlockType) return beforeNumbers(i32(typeGoesOn(byte)));
  if (state !== State.Opcode) return goesOn ? state : state - STATE_BITS;
  return isPrefix(byte) ? State.Stop : before(immediatesOf(byte));
}

function before(immediates: Immediates): State {
  if (immediates === (Immediate.Access as Immediates)) return State.Alignment;
  if (immediates === (Immediate.BlockType as Immediates)) return State.BlockType;
  let count = 0;
  for (let left = immediates; left !== 0; left = restOf(left), count++) if (!isNumber(firstOf(left))) return State.Stop;
  return beforeNumbers(count);
}

export class Skimmer {
  private readonly rows: StaticArray<u64> = new StaticArray<u64>(256);

  /** It stops at these opcodes, at every prefix, and at the few instructions that it cannot pass. */
  constructor(stops: i32[]) {
    for (let byte = 0; byte < this.rows.length; byte++) {
      for (let state = State.Opcode; state <= State.Alignment; state += STATE_BITS) {
        this.rows[byte] |= (successor(state, byte) as u64) << (state as u64);
      }
    }
    for (let i = 0; i < stops.length; i++) this.rows[stops[i]] &= ~(STATE_MASK << (State.Opcode as u64));
  }

  /** The reader stands at an opcode, and is left at one or at its end. Returns whether it has moved. */
  @inline
  skim(reader: ByteReader): bool {
    const rows = this.rows;
    const start = reader.cursor;
    const end = reader.end;
    let cursor = start;
    for (let state = State.Opcode as u64; cursor < end; cursor++) {
      state = rows[load<u8>(cursor)] >> state;
      if ((state & STATE_MASK) === (State.Stop as u64)) break;
    }
    reader.cursor = cursor;
    return cursor !== start;
  }
}
