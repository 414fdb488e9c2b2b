// JavaScript's half of assembly/runtime/bridge/: calls to native code and back, and native memory. Nothing here is checked, and
// nothing knows of wasm.

import { arch, dlopen, platform } from "node:process";
import { fileURLToPath } from "node:url";
import { GyreError } from "../error.js";
import { Holdings } from "./holdings.js";
import * as mailbox from "./mailbox.js";

// V8 folds a module's own constants into its code, but loads an import at each use.
const {
  ARGUMENT,
  CALLBACK_ADDRESS,
  CALLBACK_CELLS,
  CALLBACK_ID,
  CHOSEN_LEVEL,
  CODE,
  DEPTH,
  MAY_STOP,
  RESULT,
  STACK_ADDRESS,
  STACK_BYTES,
  STATUS,
  STORE,
  TOP,
} = mailbox;

/** Linux gives a process only addresses that a number holds exactly. */
export type Address = number;

export const Protection = { none: 0, read: 1, readWrite: 3, readExecute: 5 } as const;

/** Whoever calls guest code, and answers its callbacks. */
export interface Caller {
  /** Of the context that the code runs in. */
  readonly address: Address;
  /** Of a C function that says whether the code may be abandoned at an instruction, or 0 if it may at any. */
  readonly mayStop: Address;
  /** Gives the status that the callback returns. `cells` is an offset in the stack. */
  answer(id: number, cells: number): number;
  /** What a callback returns if `answer` throws; `thrown` is then set. */
  readonly failureStatus: number;
  thrown: unknown;
  /** For `isRunning`, which alone can tell whether this still holds. */
  outermostLevel: number;
}

/** The addresses of the functions of assembly/runtime/jit/. */
export type JitFunctions = Readonly<
  Record<
    | "openJit"
    | "closeJit"
    | "addFunction"
    | "setBody"
    | "failGuardAfter"
    | "codeBytesOf"
    | "addThunk"
    | "beginCode"
    | "stageCode"
    | "installCode"
    | "invalidateCode"
    | "discardCode"
    | "callFunction"
    | "enterCode"
    | "takeStatus"
    | "listPositions"
    | "listTrapPositions"
    | "listRoots"
    | "mayStopJit"
    | "textLength",
    Address
  >
>;

interface AddOn extends JitFunctions {
  stack: ArrayBuffer;
  call(): void;
  enter(doNothing: () => void, serve: () => void): void;
  resume(doNothing: () => void): void;
  abandon(): void;
  reserve(): void;
  protect(): void;
  release(): void;
  readBytes(target: Uint8Array): void;
  writeBytes(source: Uint8Array): void;
  writeCode(source: Uint8Array): void;
  view(): ArrayBuffer;
  detach(buffer: ArrayBuffer): void;
  weigh(): void;
}

const SMALLER_PAGE_SIZES = [4096, 16384];
const LARGEST_PAGE_BYTES = 65536;
/** The mailbox, the guard page, and room for the runtime and for signals below a guest's limit. */
const RESERVED_BYTES = 1 << 20;
/** RTLD_LAZY and RTLD_NODELETE: the add-on has a signal's handler, and finalizers that may outlast a thread. */
const LOAD_FOR_GOOD = 0x1001;

/** The bridge calls it to learn whether the engine is ending the script. */
function doNothing(): void {}

export class Bridge {
  /** Views of the guests' stack, where the cells of calls in both directions lie. */
  readonly u8: Uint8Array;
  readonly i32: Int32Array;
  readonly f32: Float32Array;
  readonly f64: Float64Array;
  readonly i64: BigInt64Array;
  /** The address of offset 0 in those. */
  readonly stackAddress: Address;
  /** Of `int callback(size_t id, void *ignored, void *cells)`. Only code under `run` may call it. */
  readonly callbackAddress: Address;
  readonly pageBytes: number;
  readonly holdings: Holdings;
  readonly jit: JitFunctions;
  /** By level. Those from the present depth on are left from a script that the engine ended. */
  private readonly callers: (Caller | undefined)[] = [];

  constructor(private readonly addOn: AddOn) {
    this.u8 = new Uint8Array(addOn.stack);
    this.i32 = new Int32Array(addOn.stack);
    this.f32 = new Float32Array(addOn.stack);
    this.f64 = new Float64Array(addOn.stack);
    this.i64 = new BigInt64Array(addOn.stack);
    this.stackAddress = this.f64[STACK_ADDRESS] as number;
    this.callbackAddress = this.f64[CALLBACK_ADDRESS] as number;
    this.holdings = new Holdings(addOn.stack);
    this.jit = addOn;
    this.top = STACK_BYTES;
    // The system refuses an address inside a page. These lie in the mailbox's, whose protection stays as it is.
    const startsPage = (size: number): boolean =>
      this.tryProtect(this.stackAddress + size, size, Protection.readWrite) === 0;
    this.pageBytes = SMALLER_PAGE_SIZES.find(startsPage) ?? LARGEST_PAGE_BYTES;
  }

  /** The offset below which the stack is free: a multiple of 16. Lower it to make room, and put it back in a `finally`. */
  get top(): number {
    return this.i32[TOP] as number;
  }

  set top(offset: number) {
    this.i32[TOP] = offset;
  }

  /** How much stack a guest that starts now may use. */
  get room(): number {
    return this.top - RESERVED_BYTES;
  }

  /** The last call's result, as a C `int`. */
  get status(): number {
    return this.i32[STATUS] as number;
  }

  /** Calls a C function that never calls back, and gives its result as a signed word. */
  call(code: Address, a = 0, b = 0, c = 0, d = 0, e = 0, f = 0): number {
    this.post(code, a, b, c, d, e, f);
    this.addOn.call();
    return this.f64[RESULT] as number;
  }

  /** Calls a C function on the guests' stack, below `top`, and gives its result as an `int`. */
  run(caller: Caller, code: Address, a = 0, b = 0, c = 0, d = 0, e = 0, f = 0): number {
    const { callers, f64, i32 } = this;
    const level = i32[DEPTH] as number;
    if (!this.isRunning(caller)) caller.outermostLevel = level;
    callers[level] = caller;
    this.post(code, a, b, c, d, e, f);
    f64[STORE] = caller.address;
    f64[MAY_STOP] = caller.mayStop;
    this.addOn.enter(doNothing, this.serve);
    try {
      if (i32[DEPTH] !== level) this.serve();
    } catch (error) {
      // JavaScript's stack is full.
      i32[CHOSEN_LEVEL] = level;
      this.addOn.abandon();
      throw error;
    }
    callers[level] = undefined;
    return i32[STATUS] as number;
  }

  /** Whether a `run` of the caller's is under way. A count in JavaScript would miss the end of a terminated script. */
  isRunning(caller: Caller): boolean {
    return caller.outermostLevel < (this.i32[DEPTH] as number) && this.callers[caller.outermostLevel] === caller;
  }

  private readonly serve = (): void => {
    const { addOn, i32 } = this;
    const level = (i32[DEPTH] as number) - 1;
    const caller = this.callers[level] as Caller;
    do {
      try {
        i32[STATUS] = caller.answer(this.wordAt(CALLBACK_ID * 4), i32[CALLBACK_CELLS] as number);
      } catch (error) {
        caller.thrown = error;
        i32[STATUS] = caller.failureStatus;
      }
      i32[CHOSEN_LEVEL] = level;
      addOn.resume(doNothing);
    } while (i32[DEPTH] !== level);
  };

  /** Lends `use` the offset of zeroed bytes on the stack. Whatever it pushes goes with them. */
  withRecord<T>(bytes: number, use: (offset: number) => T): T {
    const { top } = this;
    try {
      return use(this.push(bytes));
    } finally {
      this.top = top;
    }
  }

  /** Gives the offset of zeroed bytes. */
  push(bytes: number): number {
    if (bytes > this.room) throw new RangeError("there is no room on the guests' stack");
    const end = this.top;
    this.top = (end - bytes) & -16;
    this.u8.fill(0, this.top, end);
    return this.top;
  }

  pushBytes(bytes: Uint8Array): number {
    const offset = this.push(bytes.length);
    this.u8.set(bytes, offset);
    return offset;
  }

  /** The word at an offset in the stack, which holds an address or another number below 2 ** 53. */
  wordAt(offset: number): number {
    return ((this.i32[offset >> 2] as number) >>> 0) + (this.i32[(offset >> 2) + 1] as number) * 2 ** 32;
  }

  setWord(offset: number, value: number): void {
    this.i32[offset >> 2] = value;
    this.i32[(offset >> 2) + 1] = Math.floor(value / 2 ** 32);
  }

  /** Address space that nothing may touch yet. */
  reserve(bytes: number): Address {
    this.post(0, bytes);
    this.addOn.reserve();
    const address = this.f64[RESULT] as number;
    if (address === 0) throw new RangeError(`there is no room for ${bytes} bytes of native memory`);
    this.holdings.add(address, bytes, 0);
    return address;
  }

  /** `address` is that of a page. */
  protect(address: Address, bytes: number, protection: number): void {
    const errno = this.tryProtect(address, bytes, protection);
    if (errno !== 0) throw new RangeError(`the system refuses to change the protection of pages (errno ${errno})`);
  }

  release(address: Address, bytes: number): void {
    this.holdings.remove(address);
    this.post(0, address, bytes);
    this.addOn.release();
  }

  read(address: Address, size: number): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(size);
    this.post(0, address);
    this.addOn.readBytes(bytes);
    return bytes;
  }

  write(address: Address, bytes: Uint8Array): void {
    this.post(0, address);
    this.addOn.writeBytes(bytes);
  }

  /** Like `write`, and makes the processor fetch the new instructions. */
  writeCode(address: Address, bytes: Uint8Array): void {
    this.post(0, address);
    this.addOn.writeCode(bytes);
  }

  /** Native memory in place. Use a `Lease` for memory that will be freed. */
  view(address: Address, bytes: number, ticket: Address = 0): ArrayBuffer {
    this.post(0, address, bytes, ticket);
    return this.addOn.view();
  }

  detach(buffer: ArrayBuffer): void {
    this.addOn.detach(buffer);
  }

  /** Tells the garbage collector that objects hold so much more native memory, or less. */
  weigh(bytes: number): void {
    this.post(0, bytes);
    this.addOn.weigh();
  }

  /** Gives 0 or an errno. */
  private tryProtect(address: Address, bytes: number, protection: number): number {
    this.post(0, address, bytes, protection);
    this.addOn.protect();
    return -(this.f64[RESULT] as number);
  }

  private post(code: Address, a: number, b = 0, c = 0, d = 0, e = 0, f = 0): void {
    const { f64 } = this;
    f64[CODE] = code;
    f64[ARGUMENT] = a;
    f64[ARGUMENT + 1] = b;
    f64[ARGUMENT + 2] = c;
    f64[ARGUMENT + 3] = d;
    f64[ARGUMENT + 4] = e;
    f64[ARGUMENT + 5] = f;
  }
}

let loaded: Bridge | undefined;

/** This thread's bridge. */
export function loadBridge(): Bridge {
  loaded ??= new Bridge(loadAddOn());
  return loaded;
}

function loadAddOn(): AddOn {
  if (platform !== "linux" || (arch !== "x64" && arch !== "arm64")) {
    const message = `gyre/native and gyre/jit are only for Linux on x64 or arm64, and this is ${platform} on ${arch}`;
    throw new GyreError({ kind: "unsupported", message });
  }
  const module: { exports: Partial<AddOn> } = { exports: {} };
  dlopen(module, fileURLToPath(new URL(`../native/bridge-${arch}.node`, import.meta.url)), LOAD_FOR_GOOD);
  if (module.exports.stack) return module.exports as AddOn;
  const message = "native code needs 600 MiB of address space, and on x64 a processor with AVX2 and BMI2";
  throw new GyreError({ kind: "unsupported", message });
}
