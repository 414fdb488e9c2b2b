// The native side of a JIT: its memory, its code, and the calls in both directions. One mapping holds, in this order,
// the session's state, the words through which code is invalidated, and the memory that trees see.

import { type Address, type Bridge, type Caller, loadBridge, Protection } from "../native/bridge.js";
import { STATUSES } from "../native/c-interface.js";
import { Lease } from "../native/lease.js";
import { Trap, type TrapKind } from "../native/trap.js";
import type { Type } from "../tree/kinds.js";
import { CELL_BYTES, readCell, Thrown, type Value, writeCell } from "./cells.js";
import { CodeHeap, type Piece } from "./code-heap.js";

/** These two are the WIT's. */
const STATE_BYTES = 1 << 20;
const FUNCTIONS_OFFSET = 4096;
const WATCH_BYTES = 4 << 20;
const HEAD_BYTES = STATE_BYTES + WATCH_BYTES;
/** In the memory, as watch words are. */
export const COUNTDOWN_OFFSET = -8;

const THREW = STATUSES.indexOf("uncaught-exception");
const HOST_ERROR = STATUSES.indexOf("host-error");
/** Of the traps that a tree can have. */
const TRAP_MESSAGES: Partial<Record<TrapKind, string>> = {
  unreachable: "unreachable",
  "division-by-zero": "integer divide by zero",
  "integer-overflow": "integer overflow",
  "stack-overflow": "call stack exhausted",
};

export class Machine implements Caller {
  readonly failureStatus: number = HOST_ERROR;
  readonly mayStop: Address = 0;
  thrown: unknown;
  outermostLevel = 0;
  readonly bridge: Bridge = loadBridge();
  readonly heap: CodeHeap = new CodeHeap(this.bridge);
  /** Of the session's state. */
  readonly address: Address;
  readonly memoryAddress: Address;
  readonly memory: ArrayBuffer;
  private readonly lease: Lease;
  private readonly head: Int32Array<ArrayBuffer>;
  private readonly codeBytes: ArrayBuffer;
  private readonly freeWatches: number[] = [];
  private lowestWatch: number = COUNTDOWN_OFFSET;
  private enter: Address = 0;

  /** `serve` does the work of a function without code, on the cells at an offset in the stack. */
  constructor(
    memoryBytes: number,
    private readonly stackBytes: number,
    private readonly serve: (index: number, cells: number) => void,
  ) {
    const { bridge } = this;
    const { space } = this.heap;
    const size = HEAD_BYTES + memoryBytes;
    const start = bridge.reserve(size);
    this.lease = new Lease(this, releaser(bridge, start, size, space));
    bridge.protect(start, size, Protection.readWrite);
    this.address = start;
    this.memoryAddress = start + HEAD_BYTES;
    this.memory = this.lease.view(this.memoryAddress, memoryBytes);
    this.head = new Int32Array(this.lease.view(start, HEAD_BYTES));
    this.codeBytes = this.lease.view(space.start, space.size);
  }

  get isRunning(): boolean {
    return this.bridge.isRunning(this);
  }

  /** Returns false if the processor is too old. */
  start(runtime: Uint8Array): boolean {
    this.enter = this.bridge.call(this.heap.add(runtime).address, this.bridge.callbackAddress, this.stackBytes);
    return this.enter !== 0;
  }

  referenceTo(index: number): Address {
    return this.address + FUNCTIONS_OFFSET + index * CELL_BYTES;
  }

  /** Sends the calls of a function to other code. */
  redirect(index: number, code: Address): void {
    this.setWord(FUNCTIONS_OFFSET + index * CELL_BYTES, code);
  }

  setCountdown(count: number): void {
    this.setWord(HEAD_BYTES + COUNTDOWN_OFFSET, count);
  }

  /** The offset from the memory of a word that is clear. */
  takeWatch(): number {
    if (this.freeWatches.length === 0) {
      if (this.lowestWatch === -WATCH_BYTES) throw new RangeError("a JIT has too many pieces of code; invalidate some");
      this.lowestWatch -= Int32Array.BYTES_PER_ELEMENT;
      this.freeWatches.push(this.lowestWatch);
    }
    return this.freeWatches.pop() as number;
  }

  setWatch(offset: number, isSet: boolean): void {
    this.head[(HEAD_BYTES + offset) >> 2] = Number(isSet);
  }

  freeWatch(offset: number): void {
    this.setWatch(offset, false);
    this.freeWatches.push(offset);
  }

  /** The words from an address in a piece of code to its end. */
  wordsOf(piece: Piece, address: Address): Uint32Array {
    return new Uint32Array(
      this.codeBytes,
      address - this.heap.space.start,
      (piece.address + piece.size - address) >> 2,
    );
  }

  /** Makes room on the stack, and gives its offset. The caller puts `bridge.top` back. */
  pushCells(count: number): number {
    const { bridge } = this;
    if (!this.isRunning && bridge.room < this.stackBytes) throw trapOf("stack-overflow");
    bridge.top -= ((count + 1) >> 1) * 2 * CELL_BYTES;
    return bridge.top;
  }

  invoke(invoker: Address, code: Address, cells: number, result: Type): Value | undefined {
    const { bridge } = this;
    const status = bridge.run(this, this.enter, code, bridge.stackAddress + cells, 0, 0, this.address, invoker);
    if (status === 0) return readCell(bridge, cells, result);
    if (status === THREW) throw new Thrown(readCell(bridge, cells, "i64") as bigint);
    if (status !== HOST_ERROR) throw trapOf(STATUSES[status] as TrapKind);
    const { thrown } = this;
    this.thrown = undefined;
    throw thrown;
  }

  answer(index: number, cells: number): number {
    try {
      this.serve(index, cells);
      return 0;
    } catch (error) {
      if (!(error instanceof Thrown)) throw error;
      writeCell(this.bridge, cells, "i64", error.value);
      return THREW;
    }
  }

  dispose(): void {
    for (const buffer of [this.memory, this.head.buffer, this.codeBytes]) this.lease.revoke(buffer);
    this.lease.end();
  }

  private setWord(offset: number, value: number): void {
    this.head[offset >> 2] = value;
    this.head[(offset >> 2) + 1] = Math.floor(value / 2 ** 32);
  }
}

function trapOf(kind: TrapKind): Trap {
  return new Trap(kind, TRAP_MESSAGES[kind] ?? kind);
}

/** Made here, so that it does not keep the machine alive. */
function releaser(bridge: Bridge, start: Address, size: number, space: { release(): void }): () => void {
  return () => {
    bridge.release(start, size);
    space.release();
  };
}
