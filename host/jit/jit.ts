// A JIT: trees become native code in this process, one function at a time.

import type { Code as Compiled, Session } from "../component/interfaces/gyre-compiler-jit.js";
import type { Core } from "../core.js";
import { GyreError } from "../error.js";
import { MAX_RESULTS } from "../model/trees/limits.js";
import type { Address } from "../native/bridge.js";
import { STATUSES } from "../native/c-interface.js";
import { library } from "../native/compiler.js";
import { disposedError, Resource } from "../native/disposal.js";
import { checkOptionNames } from "../native/options.js";
import type { CompileOptions } from "../options.js";
import type { Body } from "../tree/body.js";
import type { Declaration } from "../tree/declaration.js";
import type { Label } from "../tree/node.js";
import { type BodyOptions, Records } from "../tree/records.js";
import { type Results, TYPES_BY_CODE, type Type, type ValueType } from "../tree/types.js";
import { type Position, readPositions, trapFor } from "./backtrace.js";
import {
  CELL_BYTES,
  type Outcome,
  type ResultOf,
  readCell,
  readResults,
  Thrown,
  type Value,
  type ValuesOf,
  writeCell,
  writeResults,
} from "./cells.js";
import { Code, Entry, type EntryState, type HostBody, JitFunction, type Piece } from "./code.js";
import { CodeTable } from "./code-table.js";
import { type Exit, type Frame, readExit } from "./frames.js";
import { COUNTDOWN_OFFSET, FRAME, JitFlag, MOST_TRAP_POSITIONS } from "./layout.js";
import { Machine, THREW } from "./machine.js";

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
  "debugger",
  "traceContexts",
  "traceExceptions",
];
const DEFAULT_BACKTRACE_LENGTH = 100;
const STACK_OVERFLOW = STATUSES.indexOf("stack-overflow");

export interface JitOptions extends Pick<CompileOptions, "optimizationLevel" | "disable" | "verify"> {
  /** The size of `memory`: 16 MiB by default. Pages cost nothing until they are touched. */
  memoryBytes?: number;
  /** How deep native calls may go: 8 MiB by default. */
  stackBytes?: number;
  /** Finishes all the frames of an exit, and gives the result of the outermost. */
  deoptimize?(exit: Exit): Outcome;
  /** Makes guards count, for `failGuardAfter`. That slows them down. */
  countGuards?: boolean;
  /** Names the code in /tmp/perf-PID.map. */
  perfMap?: boolean;
  /** Tells gdb of the code, with its names and lines. */
  debugger?: boolean;
  /** Makes contexts and closures `ref`s. */
  traceContexts?: boolean;
  /** Likewise for exceptions. */
  traceExceptions?: boolean;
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
  /** Those that are being deoptimized, by their addresses. */
  private readonly exits = new Map<Address, Exit>();
  private isDisposed = false;

  constructor(
    private readonly core: Core,
    private readonly options: JitOptions,
  ) {
    super();
    const { optimizationLevel, disable, verify } = options;
    const memoryBytes = checkSize("memoryBytes", options.memoryBytes ?? DEFAULT_MEMORY_BYTES);
    const stackBytes = checkSize("stackBytes", options.stackBytes ?? DEFAULT_STACK_BYTES);
    const flags =
      (options.traceContexts ? JitFlag.tracesContexts : 0) |
      (options.traceExceptions ? JitFlag.tracesExceptions : 0) |
      (options.perfMap ? JitFlag.writesPerfMap : 0);
    this.machine = new Machine(memoryBytes, stackBytes, flags, (index, cells) => this.serve(index, cells));
    this.memory = this.machine.memory;
    this.memoryAddress = this.machine.memoryAddress;
    this.table = new CodeTable(this.machine);
    const addresses = [BigInt(this.machine.address), BigInt(this.memoryAddress)] as const;
    this.session = library.withOptions(
      core,
      { optimizationLevel, disable, verify },
      (own) => new core.jit.Session(own, ...addresses),
    );
    this.ask((session) => session.setDebugging(options.debugger ?? false));
    this.add(new Records().references(options.traceContexts ?? false, options.traceExceptions ?? false));
    const handler = this.declare("deoptimize", ["address", "address"], Array<ValueType>(MAX_RESULTS).fill("i64"));
    if (options.deoptimize) this.add(new Records().deoptimizer(handler));
  }

  /** The bytes of native code in use. */
  get codeBytes(): number {
    return this.isDisposed ? 0 : this.machine.ask("codeBytesOf", this.machine.jit);
  }

  /** `hostBody` runs whenever the function has no native code. */
  declare<const Parameters extends readonly ValueType[], const Result extends Results>(
    name: string,
    parameters: Parameters,
    result: Result,
    hostBody?: HostBody<Parameters, Result>,
  ): JitFunction<Parameters, Result> {
    const index = this.table.functions.length;
    const { machine } = this;
    const contextType = this.options.traceContexts ? "ref" : "address";
    const declared = new JitFunction(
      this,
      index,
      name,
      parameters,
      result,
      machine.referenceTo(index),
      hostBody,
      contextType,
    );
    this.add(new Records().function(declared, false));
    declared.handle = machine.hand(
      "addFunction",
      machine.jit,
      this.ask((session) => session.callback(index)),
    );
    machine.ask("setBody", declared.handle, machine.bridge.callbackAddress, index);
    this.table.addFunction(declared as unknown as JitFunction);
    return declared;
  }

  /** From now on all calls of the body's function reach this code. Frames of its earlier code run on. */
  compile(body: Body): Code {
    const owner = this.own(body.owner);
    const [piece] = this.install((options) => new Records().body(body, options));
    const code = new Code(body, piece, this.table);
    this.table.addCode(code, owner);
    return code;
  }

  /** Code that runs the rest of a function from the header of one of its loops. */
  compileEntry(body: Body, loop: Label): Entry {
    const owner = this.own(body.owner);
    const [piece, compiled] = this.install((options) => new Records().entry(owner.index, body, loop, options));
    const entry: Entry = new Entry(body, piece, this.table, {
      locals: Array.from(compiled.liveLocals),
      stack: Array.from(compiled.stackTypes, (code) => TYPES_BY_CODE[code] as ValueType),
      enter: <Result>(state: EntryState) => this.enter(entry, state) as Result,
    });
    this.table.addCode(entry);
    return entry;
  }

  call<Parameters extends readonly ValueType[], Result extends Results>(
    callee: JitFunction<Parameters, Result>,
    context: Address,
    ...args: ValuesOf<Parameters>
  ): ResultOf<Result> {
    const { machine } = this;
    const { bridge } = machine;
    const { top } = bridge;
    const own = this.own(callee);
    const { parameters } = own;
    if (args.length !== parameters.length) throw misuse(`"${own.name}" takes a context and ${parameters.length} more`);
    try {
      const cells = this.pushCells(MAX_RESULTS + parameters.length);
      bridge.setWord(cells, context);
      for (let i = 0; i < parameters.length; i++) {
        writeCell(bridge, cells + (1 + i) * CELL_BYTES, parameters[i] as Type, args[i]);
      }
      const status = bridge.run(machine, bridge.jit.callFunction, own.handle, bridge.stackAddress + cells);
      return this.conclude(status, cells, own.result) as ResultOf<Result>;
    } finally {
      bridge.top = top;
      this.table.sweep();
    }
  }

  /** The address of a plain C function that calls this one. Only C that the JIT's code has called may call it. */
  pointer(callee: Pick<Declaration, "index" | "name">, { context = false }: { context?: boolean } = {}): Address {
    const { machine } = this;
    const { index, pointers } = this.own(callee);
    pointers[Number(context)] ??= machine.pieceOf(
      machine.hand(
        "addThunk",
        machine.jit,
        this.ask((session) => session.pointer(index, context)),
      ),
    ).address;
    return pointers[Number(context)] as Address;
  }

  /** Throws what has made such a function fail, if one has since the last time. */
  rethrow(): void {
    const machine = this.openMachine();
    machine.bridge.withRecord(CELL_BYTES, (cell) =>
      this.conclude(machine.ask("takeStatus", machine.jit, machine.bridge.stackAddress + cell), cell, "none"),
    );
  }

  /** Replaces each reference that the code under way still needs. The frames of exits follow. */
  visitRoots(visit: (reference: bigint) => bigint): void {
    const machine = this.openMachine();
    const { bridge } = machine;
    const count = machine.ask("listRoots", machine.jit, 0, 0);
    bridge.withRecord(count * CELL_BYTES, (roots) => {
      machine.ask("listRoots", machine.jit, bridge.stackAddress + roots, count);
      for (let i = 0; i < count; i++) {
        const root = bridge.wordAt(roots + i * CELL_BYTES);
        const moved = BigInt64Array.of(visit(machine.read(root, CELL_BYTES).getBigInt64(0, true)));
        bridge.write(root, new Uint8Array(moved.buffer));
      }
    });
    for (const [address, { frames }] of this.exits) {
      for (const [i, { context, locals, stack }] of readExit(machine, this.table, address).frames.entries()) {
        const frame = frames[i] as Frame;
        frame.context = context;
        Object.assign(frame.locals, locals);
        Object.assign(frame.stack, stack);
      }
    }
  }

  /** The activations of the code under way, from the innermost. */
  backtrace(most: number = DEFAULT_BACKTRACE_LENGTH): Position[] {
    return readPositions(this.openMachine(), this.table, "listPositions", checkSize("most", most));
  }

  /** Makes one guard fail: the `count`th that runs from now on. 0 calls that off. */
  failGuardAfter(count: number): void {
    const machine = this.openMachine();
    if (!this.options.countGuards) throw misuse("failGuardAfter needs the option countGuards");
    machine.ask("failGuardAfter", machine.jit, count);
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

  private enter(entry: Entry, { context = 0, locals = [], stack = [] }: EntryState): Outcome {
    const { machine } = this;
    const { bridge } = machine;
    const { top } = bridge;
    const { localTypes } = entry.body;
    const owner = this.own(entry.body.owner);
    if (!entry.isValid) throw misuse(`this entry of "${owner.name}" has been invalidated`);
    if (stack.length !== entry.stack.length) throw misuse(`the entry needs ${entry.stack.length} values on the stack`);
    try {
      const results = this.pushCells(MAX_RESULTS + FRAME.size / CELL_BYTES + localTypes.length + stack.length);
      const frame = results + MAX_RESULTS * CELL_BYTES;
      const slot = (index: number): number => frame + FRAME.size + index * CELL_BYTES;
      bridge.setWord(frame + FRAME.localCount, localTypes.length);
      bridge.setWord(frame + FRAME.stackCount, stack.length);
      bridge.setWord(frame + FRAME.locals, bridge.stackAddress + slot(0));
      bridge.setWord(frame + FRAME.stack, bridge.stackAddress + slot(localTypes.length));
      bridge.setWord(frame + FRAME.context, context);
      for (const index of entry.locals) writeCell(bridge, slot(index), localTypes[index] as Type, locals[index] ?? 0);
      for (const [index, type] of entry.stack.entries())
        writeCell(bridge, slot(localTypes.length + index), type, stack[index]);
      const status = bridge.run(
        machine,
        bridge.jit.enterCode,
        entry.handle,
        bridge.stackAddress + frame,
        bridge.stackAddress + results,
      );
      return this.conclude(status, results, owner.result);
    } finally {
      bridge.top = top;
      this.table.sweep();
    }
  }

  /** Makes room on the stack, and gives its offset. The caller puts `bridge.top` back. */
  private pushCells(count: number): number {
    const { machine } = this;
    const { bridge } = machine;
    if (!machine.isRunning && bridge.room < machine.stackBytes) throw trapFor(STACK_OVERFLOW, []);
    bridge.top -= ((count + 1) >> 1) * 2 * CELL_BYTES;
    return bridge.top;
  }

  private conclude(status: number, cells: number, results: Results): Outcome {
    const { machine } = this;
    if (status === 0) return readResults(machine.bridge, cells, results);
    if (status === THREW) throw new Thrown(readCell(machine.bridge, cells, "i64") as bigint);
    const { thrown } = machine;
    machine.thrown = undefined;
    // An allocator's error has become a trap on its way.
    if (status === machine.failureStatus || thrown !== undefined) throw thrown;
    throw trapFor(status, readPositions(machine, this.table, "listTrapPositions", MOST_TRAP_POSITIONS));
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
    writeResults(bridge, cells, result, hostBody(bridge.wordAt(cells), ...args));
  }

  private deoptimize(cells: number): void {
    const { bridge } = this.machine;
    const address = bridge.wordAt(cells + CELL_BYTES);
    const exit = readExit(this.machine, this.table, address);
    this.exits.set(address, exit);
    try {
      writeResults(bridge, cells, exit.code.body.owner.result, this.options.deoptimize?.(exit));
    } finally {
      this.exits.delete(address);
    }
  }

  private install(record: (options: BodyOptions) => Records): [Piece, Compiled] {
    const countdown = this.options.countGuards ? COUNTDOWN_OFFSET : undefined;
    let compiled: Compiled | undefined;
    const piece = this.machine.install((watch) => {
      compiled = this.add(record({ watch, countdown }));
      return compiled.bytes;
    });
    return [piece, compiled as Compiled];
  }

  private openMachine(): Machine {
    if (this.isDisposed) throw disposedError("JIT");
    return this.machine;
  }

  private own(declaration: Pick<Declaration, "index" | "name">): JitFunction {
    const own = this.table.functions[declaration.index];
    if (this.isDisposed) throw disposedError("JIT");
    if (own !== declaration) throw misuse(`"${declaration.name}" was not declared by this JIT`);
    return own as JitFunction;
  }

  private add(records: Records): Compiled {
    return this.ask((session) => session.add(records.encode()));
  }

  private ask<T>(request: (session: Session) => T): T {
    if (this.isDisposed) throw disposedError("JIT");
    return this.core.call(() => request(this.session));
  }
}
