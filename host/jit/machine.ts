// JavaScript's side of the native layer in assembly/runtime/jit/, which it shares with libgyre: that owns the memory and
// the code, makes the calls, decodes failures and walks the stack.

import { GyreError } from "../error.js";
import { type Address, type Bridge, type Caller, type JitFunctions, loadBridge } from "../native/bridge.js";
import { STATUSES } from "../native/c-interface.js";
import { Lease } from "../native/lease.js";
import { CELL_BYTES, Thrown, writeCell } from "./cells.js";
import type { Piece } from "./code.js";
import { CODE, FUNCTIONS_OFFSET, HEAD_BYTES, HOST_OFFSET, OPTIONS } from "./layout.js";

export const THREW: number = STATUSES.indexOf("uncaught-exception");
const HOST_ERROR = STATUSES.indexOf("host-error");
const UNSUPPORTED = STATUSES.indexOf("unsupported");

export class Machine implements Caller {
  readonly failureStatus: number = HOST_ERROR;
  readonly bridge: Bridge = loadBridge();
  readonly mayStop: Address = this.bridge.jit.mayStopJit;
  thrown: unknown;
  outermostLevel = 0;
  /** Of the layer's record. */
  readonly jit: Address;
  /** Of the session's state. */
  readonly address: Address;
  readonly memoryAddress: Address;
  readonly memory: ArrayBuffer;
  private readonly lease: Lease;

  /** `serve` does the work of a function without code, on the cells at an offset in the stack. */
  constructor(
    memoryBytes: number,
    readonly stackBytes: number,
    flags: number,
    private readonly serve: (index: number, cells: number) => void,
  ) {
    const { bridge } = this;
    this.jit = bridge.withRecord(OPTIONS.size + CELL_BYTES, (options) => {
      bridge.setWord(options + OPTIONS.deoptimize, bridge.callbackAddress);
      bridge.setWord(options + OPTIONS.memoryBytes, memoryBytes);
      bridge.setWord(options + OPTIONS.stackBytes, stackBytes);
      bridge.setWord(options + OPTIONS.flags, flags);
      this.ask("openJit", bridge.stackAddress + options, bridge.stackAddress + options + OPTIONS.size);
      if (bridge.status === UNSUPPORTED)
        throw new GyreError({ kind: "unsupported", message: "native code needs an x86-64-v3 processor (AVX2, BMI2)" });
      if (bridge.status !== 0) throw new RangeError(`there is no room for a JIT with ${memoryBytes} bytes of memory`);
      return bridge.wordAt(options + OPTIONS.size);
    });
    bridge.holdings.add(this.jit, 0, bridge.jit.closeJit);
    this.lease = new Lease(this, releaser(bridge, this.jit));
    this.address = this.jit - HOST_OFFSET;
    this.memoryAddress = this.address + HEAD_BYTES;
    this.memory = this.lease.view(this.memoryAddress, memoryBytes);
  }

  get isRunning(): boolean {
    return this.bridge.isRunning(this);
  }

  /** Calls a function of the layer that runs no code. */
  ask(name: keyof JitFunctions, a = 0, b = 0, c = 0): number {
    return this.bridge.call(this.bridge.jit[name], a, b, c);
  }

  /** Likewise for one that takes a piece from the session, and gives 0 if there is no room for it. */
  hand(name: "addFunction" | "addThunk" | "stageCode", owner: Address, piece: Uint8Array): Address {
    const { bridge } = this;
    return demandRoom(
      bridge.withRecord(0, () => this.ask(name, owner, bridge.stackAddress + bridge.pushBytes(piece), piece.length)),
    );
  }

  /** `compile` is given the offset of the code's watch. */
  install(compile: (watch: number) => Uint8Array): Piece {
    const handle = demandRoom(this.ask("beginCode", this.jit));
    try {
      this.hand("stageCode", handle, compile(this.read(handle, CODE.head).getInt32(CODE.watch, true)));
      if (this.ask("installCode", handle) !== 0) throw new RangeError("the system refuses to make pages executable");
    } catch (error) {
      this.ask("discardCode", handle);
      throw error;
    }
    return this.pieceOf(handle);
  }

  pieceOf(handle: Address): Piece {
    const record = this.read(handle, CODE.head);
    return { handle, address: wordOf(record, CODE.address), size: record.getUint32(CODE.size, true) };
  }

  read(address: Address, bytes: number): DataView {
    return new DataView(this.bridge.read(address, bytes).buffer);
  }

  referenceTo(index: number): Address {
    return this.address + FUNCTIONS_OFFSET + index * CELL_BYTES;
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
    this.lease.revoke(this.memory);
    this.lease.end();
  }
}

/** An address, or another number below 2 ** 53. */
export function wordOf(record: DataView, offset: number): number {
  return record.getUint32(offset, true) + record.getUint32(offset + 4, true) * 2 ** 32;
}

function demandRoom(result: number): number {
  if (result === 0) throw new RangeError("a JIT's code may take 1 GiB, in a million pieces; invalidate some");
  return result;
}

/** Made here, so that it does not keep the machine alive. */
function releaser(bridge: Bridge, jit: Address): () => void {
  return () => {
    bridge.holdings.remove(jit);
    bridge.call(bridge.jit.closeJit, jit);
  };
}
