// One `gyre_store`: runs its guests, answers their callbacks, and frees it. All that JavaScript holds of a store refers
// to this object, and all use of its native memory goes through `call` and `run`, which refuse once it is disposed of.

import { GyreError } from "../error.js";
import { type Address, type Bridge, type Caller, loadBridge } from "./bridge.js";
import { type CInterface, describeFrame, FRAME_BYTES, MOST_FRAMES, readCString, STATUSES } from "./c-interface.js";
import type { Code } from "./code.js";
import { disposedError } from "./disposal.js";
import { Lease } from "./lease.js";
import { addFrames, errorFor } from "./trap.js";

export interface Limits {
  /** The most bytes in all memories, tables and objects. */
  maxMemory?: number;
  /** The most bytes of stack; 8 MiB by default, and 128 MiB at most. */
  maxStack?: number;
  /** The most milliseconds for a call from JavaScript, with all that it calls. */
  timeout?: number;
}

export const LIMITS: readonly string[] = ["maxMemory", "maxStack", "timeout"];

/** A buffer of the store's memory. */
export interface View {
  /** Detaches it if the memory has grown. */
  refresh(): void;
  revoke(): void;
}

/** Takes the offset of its cells. Returns false if it has given the store an exception to throw. */
export type Callback = (cells: number) => boolean;

const DEFAULT_STACK_BYTES = 8 << 20;
const MOST_STACK_BYTES = 128 << 20;
/** A timer costs a thread, so calls in quick succession share one, and each may get this much longer. */
const TIMEOUT_SLACK = 1 / 16;
/** For its address space, of which there is enough for some thousand stores. */
const LEAST_WEIGHT = 1 << 18;
const HOST_ERROR = STATUSES.indexOf("host-error");
const UNCAUGHT_EXCEPTION = STATUSES.indexOf("uncaught-exception");
const OUT_OF_RESOURCES = STATUSES.indexOf("out-of-resources");

/** No id is used twice in a thread, so they keep their meaning when stores merge. */
let lastCallbackId = 0;

export class NativeStore implements Caller {
  readonly bridge: Bridge = loadBridge();
  readonly api: CInterface;
  readonly address: Address;
  readonly mayStop: Address;
  readonly lease: Lease;
  readonly views: View[] = [];
  readonly codes: Set<Code> = new Set();
  readonly failureStatus: number = HOST_ERROR;
  thrown: unknown;
  outermostLevel = 0;
  /** Of the user's modules. */
  hasInstances = false;
  hasCalledBack = false;
  isDisposed = false;

  private readonly callbacks = new Map<number, Callback>();
  private readonly stackBytes: number;
  private readonly mostMemoryBytes: number;
  private readonly timeout: number;
  /** Until then the timer that is running serves a new call too. */
  private timerServesUntil = 0;
  private setTimeout: Address | undefined;

  /** Any module's code serves to make a store. */
  constructor(code: Code, limits: Limits) {
    checkLimits(limits);
    const { bridge } = this;
    this.api = code.api;
    this.stackBytes = limits.maxStack ?? DEFAULT_STACK_BYTES;
    this.mayStop = code.api.js_may_stop;
    this.mostMemoryBytes = limits.maxMemory ?? Infinity;
    this.timeout = limits.timeout ?? 0;
    this.address = bridge.withRecord(8, (at) => {
      bridge.call(code.api.store_create, bridge.stackAddress + at);
      if (bridge.status === 0) return bridge.wordAt(at);
      const reason = bridge.status === OUT_OF_RESOURCES ? "there is no room" : "the processor is older than x86-64-v3";
      throw errorFor(bridge.status, `cannot create a store: ${reason}`, 0);
    });
    bridge.holdings.add(this.address, 0, code.api.store_destroy);
    code.retain();
    this.codes.add(code);
    this.lease = new Lease(this, destructor(bridge, code.api, this.address, this.codes));
    this.call(code.api.store_limit_stack, this.address, this.stackBytes);
    if (limits.maxMemory !== undefined) this.call(code.api.store_limit_memory, this.address, limits.maxMemory);
  }

  get isRunning(): boolean {
    return this.bridge.isRunning(this);
  }

  /** Keeps code that is about to be instantiated. */
  admit(code: Code): void {
    this.demandOpen();
    if (this.timeout > 0 && code.api.store_set_timeout === undefined) {
      const message = "a store with a timeout needs modules that were compiled with interruptible: true";
      throw new GyreError({ kind: "usage", message });
    }
    if (this.timeout > 0) this.setTimeout = code.api.store_set_timeout;
    if (!this.codes.has(code)) code.retain();
    this.codes.add(code);
  }

  /** Takes over all of a store that runs no guest and has no limits. Returns what the indices of its objects' handles grow by. */
  absorb(other: NativeStore): number {
    const { bridge } = this;
    let shift: number;
    other.enter(other.api.js_collect);
    if (this.memoryBytes() + other.memoryBytes() > this.mostMemoryBytes) {
      throw new RangeError("the imports are past the store's limit on memory");
    }
    try {
      shift = bridge.withRecord(8, (at) => {
        this.enter(this.api.js_merge, other.address, bridge.stackAddress + at);
        return bridge.wordAt(at);
      });
    } catch (error) {
      this.dispose();
      other.dispose();
      throw error;
    }
    bridge.holdings.remove(other.address);
    this.lease.adopt(other.lease);
    for (const code of other.codes) {
      if (this.codes.has(code)) code.release();
      this.codes.add(code);
    }
    for (const [id, callback] of other.callbacks) this.callbacks.set(id, callback);
    for (const view of other.views) this.views.push(view);
    this.hasInstances ||= other.hasInstances;
    other.isDisposed = true;
    return shift;
  }

  /** Lets the garbage collector feel the store's present size. */
  weigh(): void {
    this.lease.weigh(LEAST_WEIGHT + this.memoryBytes());
  }

  /** Returns its id. */
  addCallback(callback: Callback): number {
    this.callbacks.set(++lastCallbackId, callback);
    return lastCallbackId;
  }

  demandOpen(): void {
    if (this.isDisposed) throw disposedError("store");
  }

  /** Calls a function that runs no guest code, and gives its result. */
  call(code: Address, a = 0, b = 0, c = 0, d = 0): number {
    this.demandOpen();
    return this.bridge.call(code, a, b, c, d);
  }

  /** The same for one that gives a status, which is thrown unless it is 0. */
  attempt(code: Address, a = 0, b = 0, c = 0, d = 0): void {
    this.call(code, a, b, c, d);
    if (this.bridge.status !== 0) throw this.errorFor(this.bridge.status);
  }

  /** Like `attempt`, for a function of the runtime that must run as a guest. */
  enter(code: Address, a = 0, b = 0, c = 0, d = 0): void {
    const status = this.tryEnter(code, a, b, c, d);
    if (status !== 0) throw this.errorFor(status);
  }

  tryEnter(code: Address, a = 0, b = 0, c = 0, d = 0): number {
    this.demandOpen();
    return this.bridge.run(this, this.api.js_enter, this.address, code, a, b, c, d);
  }

  /** Calls `code(store, a, b, c)`, which runs guest code. Returns false for an exception, and throws any other failure. */
  run(code: Address, a: number, b: number, c = 0): boolean {
    const { bridge } = this;
    this.demandOpen();
    const isOutermost = !this.isRunning;
    if (isOutermost) {
      if (bridge.room < this.stackBytes) throw new RangeError("calls between stores have used up the guests' stack");
      if (this.setTimeout !== undefined) this.startClock(this.setTimeout);
    }
    const status = bridge.run(this, code, this.address, a, b, c);
    if (isOutermost && this.isDisposed) this.lease.end();
    this.demandOpen();
    this.refreshViews();
    if (status !== 0 && status !== UNCAUGHT_EXCEPTION) this.raise(status);
    return status === 0;
  }

  answer(id: number, cells: number): number {
    this.hasCalledBack = true;
    this.refreshViews();
    const hasReturned = (this.callbacks.get(id) as Callback)(cells);
    this.demandOpen();
    return hasReturned ? 0 : UNCAUGHT_EXCEPTION;
  }

  refreshViews(): void {
    for (let i = 0; i < this.views.length; i++) this.views[i]?.refresh();
  }

  /** Under a guest's call, this ends that call, and the store is freed then. */
  dispose(): void {
    if (this.isDisposed) return;
    for (const view of this.views.splice(0)) view.revoke();
    this.isDisposed = true;
    if (!this.isRunning) this.lease.end();
  }

  private memoryBytes(): number {
    return this.call(this.api.js_store_bytes, this.address);
  }

  private startClock(setTimeout: Address): void {
    const now = performance.now();
    if (now < this.timerServesUntil) return;
    this.attempt(setTimeout, this.address, Math.ceil(this.timeout * (1 + TIMEOUT_SLACK) * 1e6));
    this.timerServesUntil = now + this.timeout * TIMEOUT_SLACK;
  }

  private raise(status: number): never {
    const { thrown } = this;
    this.thrown = undefined;
    throw status === HOST_ERROR ? thrown : addFrames(this.errorFor(status), this.backtrace());
  }

  private backtrace(): string[] {
    const { bridge } = this;
    return bridge.withRecord(MOST_FRAMES * FRAME_BYTES, (at) => {
      const length = this.call(this.api.store_backtrace, this.address, bridge.stackAddress + at, MOST_FRAMES);
      return Array.from({ length }, (_, i) => describeFrame(bridge, at + i * FRAME_BYTES));
    });
  }

  private errorFor(status: number): Error {
    const message = readCString(this.bridge, this.call(this.api.store_message, this.address));
    this.call(this.api.store_exit_code, this.address);
    return errorFor(status, message, this.bridge.status >>> 0);
  }
}

/** A function of its own, so that the closure cannot keep the store alive. */
function destructor(bridge: Bridge, api: CInterface, store: Address, codes: Set<Code>): () => void {
  return () => {
    bridge.holdings.remove(store);
    bridge.call(api.store_destroy, store);
    for (const code of codes) code.release();
  };
}

function checkLimits({ maxMemory = 0, maxStack = 1, timeout = 1 }: Limits): void {
  const demand = (holds: boolean, message: string): void => {
    if (!holds) throw new GyreError({ kind: "usage", message });
  };
  demand(Number.isSafeInteger(maxMemory) && maxMemory >= 0, "maxMemory must be a number of bytes");
  demand(
    Number.isInteger(maxStack) && maxStack > 0 && maxStack <= MOST_STACK_BYTES,
    "maxStack must be a number of bytes, up to 128 MiB",
  );
  demand(
    typeof timeout === "number" && timeout > 0 && timeout < 2 ** 42,
    "timeout must be a positive number of milliseconds",
  );
}
