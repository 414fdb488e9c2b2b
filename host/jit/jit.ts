// A JIT: trees become native code in this process, one function at a time.

import type { Code as Compiled, Session } from "../component/interfaces/gyre-compiler-jit.js";
import type { Core } from "../core.js";
import { GyreError } from "../error.js";
import type { Address } from "../native/bridge.js";
import { library } from "../native/compiler.js";
import { disposedError, Resource } from "../native/disposal.js";
import { checkOptionNames } from "../native/options.js";
import { addToPerfMap } from "../native/perf-map.js";
import type { CompileOptions } from "../options.js";
import type { Body } from "../tree/body.js";
import type { Declaration } from "../tree/declaration.js";
import { TYPES_BY_CODE, type Type, type ValueType } from "../tree/kinds.js";
import type { Label } from "../tree/node.js";
import { type BodyOptions, Records } from "../tree/records.js";
import { CELL_BYTES, readCell, type Value, type ValueOf, type ValuesOf, writeCell } from "./cells.js";
import { Code, Entry, type EntryState, type HostBody, JitFunction } from "./code.js";
import type { Piece } from "./code-heap.js";
import { CodeTable } from "./code-table.js";
import { type Failure, readFailure } from "./frames.js";
import { COUNTDOWN_OFFSET, Machine } from "./machine.js";

const DEFAULT_MEMORY_BYTES = 1 << 24;
const DEFAULT_STACK_BYTES = 8 << 20;
/** The first function of every session takes its failed guards. */
const DEOPTIMIZER = 0;
const OPTION_NAMES = [
  "optimizationLevel",
  "disable",
  "verify",
  "memoryBytes",
  "stackBytes",
  "deoptimize",
  "countGuards",
  "perfMap",
];

export interface Exit extends Failure {
  /** The code that gave up. It stays in use until it is invalidated or replaced. */
  code: Code;
}

export interface JitOptions extends Pick<CompileOptions, "optimizationLevel" | "disable" | "verify"> {
  /** The size of `memory`: 16 MiB by default. Pages cost nothing until they are touched. */
  memoryBytes?: number;
  /** How deep native calls may go: 8 MiB by default. */
  stackBytes?: number;
  /** Finishes all the frames of an exit, and gives the result of the outermost. */
  deoptimize?(exit: Exit): Value | undefined;
  /** Makes guards count, for `failGuardAfter`. That slows them down. */
  countGuards?: boolean;
  /** Names the code in /tmp/perf-PID.map. */
  perfMap?: boolean;
}

/** Needs Linux on x64 or arm64. */
export async function createJit(options: JitOptions = {}): Promise<Jit> {
  checkOptionNames(options, OPTION_NAMES);
  return new Jit(await library.core(), options);
}

function misuse(message: string): GyreError {
  return new GyreError({ kind: "usage", message });
}

function checkSize(name: string, bytes: number): number {
  if (Number.isSafeInteger(bytes) && bytes >= 0) return bytes;
  throw misuse(`${name} must be a whole number of bytes`);
}

export class Jit extends Resource {
  /** It never moves. */
  readonly memory: ArrayBuffer;
  readonly memoryAddress: Address;
  private readonly machine: Machine;
  private readonly session: Session;
  private readonly table: CodeTable;
  /** By signature. */
  private readonly invokers = new Map<string, Address>();
  private isDisposed = false;

  constructor(
    private readonly core: Core,
    private readonly options: JitOptions,
  ) {
    super();
    const { optimizationLevel, disable, verify } = options;
    const memoryBytes = checkSize("memoryBytes", options.memoryBytes ?? DEFAULT_MEMORY_BYTES);
    const stackBytes = checkSize("stackBytes", options.stackBytes ?? DEFAULT_STACK_BYTES);
    this.machine = new Machine(memoryBytes, stackBytes, (index, cells) => this.serve(index, cells));
    this.memory = this.machine.memory;
    this.memoryAddress = this.machine.memoryAddress;
    this.table = new CodeTable(this.machine);
    const addresses = [BigInt(this.machine.address), BigInt(this.memoryAddress)] as const;
    this.session = library.withOptions(
      core,
      { optimizationLevel, disable, verify },
      (own) => new core.jit.Session(own, ...addresses),
    );
    if (!this.machine.start(this.ask((session) => session.runtime()))) {
      throw new GyreError({ kind: "unsupported", message: "native code needs an x86-64-v3 processor (AVX2, BMI2)" });
    }
    const handler = this.declare("deoptimize", ["address", "address"], "i64");
    if (options.deoptimize) this.add(new Records().deoptimizer(handler));
  }

  /** The bytes of native code in use. */
  get codeBytes(): number {
    return this.machine.heap.usedBytes;
  }

  /** `hostBody` runs whenever the function has no native code. */
  declare<const Parameters extends readonly ValueType[], Result extends Type>(
    name: string,
    parameters: Parameters,
    result: Result,
    hostBody?: HostBody<Parameters, Result>,
  ): JitFunction<Parameters, Result> {
    const index = this.table.functions.length;
    const declared = new JitFunction(this, index, name, parameters, result, this.machine.referenceTo(index), hostBody);
    this.add(new Records().function(declared, false));
    const callback = this.ask((session) => session.callback(index));
    declared.callback = this.place(`${name} (host)`, callback).address;
    this.table.addFunction(declared as unknown as JitFunction);
    return declared;
  }

  /** From now on all calls of the body's function reach this code. Frames of its earlier code run on. */
  compile(body: Body): Code {
    const owner = this.own(body.owner);
    const [compiled, watch] = this.addBody((options) => new Records().body(body, options));
    const code = new Code(body, this.place(owner.name, compiled.bytes), watch, this.table);
    this.table.addCode(code, owner);
    return code;
  }

  /** Code that runs the rest of a function from the header of one of its loops. */
  compileEntry(body: Body, loop: Label): Entry {
    const owner = this.own(body.owner);
    const [compiled, watch] = this.addBody((options) => new Records().entry(owner.index, body, loop, options));
    const entry: Entry = new Entry(body, this.place(`${owner.name} (entry)`, compiled.bytes), watch, this.table, {
      locals: Array.from(compiled.liveLocals),
      stack: Array.from(compiled.stackTypes, (code) => TYPES_BY_CODE[code] as ValueType),
      enter: (state) => this.enter(entry, state),
    });
    this.table.addCode(entry);
    return entry;
  }

  call<Parameters extends readonly ValueType[], Result extends Type>(
    callee: JitFunction<Parameters, Result>,
    context: Address,
    ...args: ValuesOf<Parameters>
  ): ValueOf<Result> {
    const { machine } = this;
    const { bridge } = machine;
    const { top } = bridge;
    const own = this.own(callee);
    const { parameters } = own;
    if (args.length !== parameters.length) throw misuse(`"${own.name}" takes a context and ${parameters.length} more`);
    own.invoker ||= this.invokerFor(own, false);
    try {
      const cells = machine.pushCells(1 + parameters.length);
      bridge.setWord(cells, context);
      for (let i = 0; i < parameters.length; i++) {
        writeCell(bridge, cells + (1 + i) * CELL_BYTES, parameters[i] as Type, args[i]);
      }
      return machine.invoke(own.invoker, own.code?.address ?? own.callback, cells, own.result) as ValueOf<Result>;
    } finally {
      bridge.top = top;
      this.table.sweep();
    }
  }

  /** Makes one guard fail: the `count`th that runs from now on. 0 calls that off. */
  failGuardAfter(count: number): void {
    if (this.isDisposed) throw disposedError("JIT");
    if (!this.options.countGuards) throw misuse("failGuardAfter needs the option countGuards");
    this.machine.setCountdown(count);
  }

  /** Frees the code and the memory, and detaches `memory`. */
  dispose(): void {
    if (this.machine.isRunning) throw misuse("a JIT cannot be disposed of while its code runs");
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.table.clear();
    this.machine.dispose();
    this.core.drop(this.session);
  }

  private enter(entry: Entry, { context = 0, locals = [], stack = [] }: EntryState): Value | undefined {
    const { machine } = this;
    const { bridge } = machine;
    const { top } = bridge;
    const { localTypes } = entry.body;
    const owner = this.own(entry.body.owner);
    if (!entry.isValid) throw misuse(`this entry of "${owner.name}" has been invalidated`);
    if (stack.length !== entry.stack.length) throw misuse(`the entry needs ${entry.stack.length} values on the stack`);
    const invoker = this.invokerFor(owner, true);
    try {
      // The entry's own context and argument, and then its buffer.
      const cells = machine.pushCells(3 + localTypes.length + stack.length);
      const buffer = cells + 2 * CELL_BYTES;
      const write = (index: number, type: Type, value: unknown): void =>
        writeCell(bridge, buffer + (1 + index) * CELL_BYTES, type, value);
      bridge.setWord(cells + CELL_BYTES, bridge.stackAddress + buffer);
      bridge.setWord(buffer, context);
      for (const index of entry.locals) write(index, localTypes[index] as Type, locals[index] ?? 0);
      for (const [index, type] of entry.stack.entries()) write(localTypes.length + index, type, stack[index]);
      return machine.invoke(invoker, entry.address, cells, owner.result);
    } finally {
      bridge.top = top;
      this.table.sweep();
    }
  }

  private serve(index: number, cells: number): void {
    const { bridge } = this.machine;
    if (index === DEOPTIMIZER) {
      this.deoptimize(cells);
      return;
    }
    const { name, parameters, result, hostBody } = this.table.functions[index] as JitFunction;
    if (!hostBody) throw misuse(`"${name}" was called, but has neither code nor a host body`);
    const args = parameters.map((type, i) => readCell(bridge, cells + (1 + i) * CELL_BYTES, type) as Value);
    writeCell(bridge, cells, result, hostBody(bridge.wordAt(cells), ...args));
  }

  private deoptimize(cells: number): void {
    const { bridge } = this.machine;
    const description = bridge.wordAt(cells + CELL_BYTES);
    const values = bridge.wordAt(cells + 2 * CELL_BYTES) - bridge.stackAddress;
    const code = this.table.codeAt(description);
    const failure = readFailure(bridge, this.table.functions, this.machine.wordsOf(code, description), values);
    writeCell(bridge, cells, code.body.owner.result, this.options.deoptimize?.({ ...failure, code }));
  }

  private addBody(record: (options: BodyOptions) => Records): [Compiled, watch: number] {
    const watch = this.machine.takeWatch();
    try {
      return [this.add(record({ watch, countdown: this.options.countGuards ? COUNTDOWN_OFFSET : undefined })), watch];
    } catch (error) {
      this.machine.freeWatch(watch);
      throw error;
    }
  }

  private invokerFor({ index, parameters, result }: JitFunction, isForEntry: boolean): Address {
    const key = `${isForEntry ? "address" : parameters}:${result}`;
    let invoker = this.invokers.get(key);
    if (invoker === undefined) {
      invoker = this.place(
        `invoke ${key}`,
        this.ask((session) => session.invoker(index, isForEntry)),
      ).address;
      this.invokers.set(key, invoker);
    }
    return invoker;
  }

  private own(declaration: Pick<Declaration, "index" | "name">): JitFunction {
    const own = this.table.functions[declaration.index];
    if (this.isDisposed) throw disposedError("JIT");
    if (own !== declaration) throw misuse(`"${declaration.name}" was not declared by this JIT`);
    return own as JitFunction;
  }

  private place(name: string, bytes: Uint8Array): Piece {
    const piece = this.machine.heap.add(bytes);
    if (this.options.perfMap) addToPerfMap(piece.address, [{ name, offset: 0, size: piece.size }]);
    return piece;
  }

  private add(records: Records): Compiled {
    return this.ask((session) => session.add(records.encode()));
  }

  private ask<T>(request: (session: Session) => T): T {
    if (this.isDisposed) throw disposedError("JIT");
    return this.core.call(() => request(this.session));
  }
}
