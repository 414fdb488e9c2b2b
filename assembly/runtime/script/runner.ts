// The runner behind `gyre wast`: an executable that holds many modules and obeys the commands of protocol.ts on its standard
// input. It answers each on its standard output before it reads the next, survives traps, and exits with 0 at the input's end.

import { Context } from "../../model/abi/context";
import { EntityKind, ModuleDescriptor, Place, SignatureDescriptor } from "../../model/abi/descriptors";
import { ExceptionRecord } from "../../model/abi/exception";
import { CELL_BYTES, FunctionRecord } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Bytes, Flag, Inline, Items, OptionalRef, Out, Ref, Refs, Text } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { topOf } from "../../model/abi/type-bits";
import { closedInstance, instantiateClosed, removeClosed } from "../closed-world";
import { readForHost } from "../heap/handles";
import { Heap } from "../heap/records";
import { locate } from "../instance";
import { startFunction } from "../instantiate";
import { Address, copyForward, isLibrary, load8, load32, stackAllocate } from "../intrinsics";
import { createInstance, function_call } from "../library/instance";
import { store_create, store_limit_stack } from "../library/store";
import { instantiateOpen } from "../open-world";
import { endThread, exit, mapPages, readFully, SystemThread, startThread } from "../os/index";
import { STANDARD_INPUT, STANDARD_OUTPUT } from "../os/types";
import { thisProgram } from "../program";
import { die } from "../report/print";
import { create } from "../store/allocation";
import { findExport } from "../store/externs";
import { fillBytes } from "../support/bytes";
import { addressOf, addressOfField, recordAt, sizeOf } from "../support/records";
import { createContext, enterGuest, turnFaultsIntoTraps } from "../thread/context";
import { Failure } from "../thread/failure";
import { answer, answerTrap, answerValue, Cell, Command, Opcode, Status, Value } from "./protocol";
import { RegisteredName, registerInstance, supplyImports } from "./registry";

/** A function has at most 1,000 parameters and 1,000 results. */
const MOST_VALUES: u32 = 1000;
const MOST_NAME_BYTES: u32 = 1 << 20;
const MOST_INSTANCES: u32 = 1 << 20;
/** Half of the stack that a process usually has. */
const LIBRARY_STACK_BYTES: u64 = 4 << 20;
const THREAD_STACK_BYTES: u64 = 2 * LIBRARY_STACK_BYTES;

/** The state of one thread. */
@unmanaged
class Runner {
  thread!: Inline<SystemThread>;
  input!: i32;
  output!: i32;
  command!: Inline<Command>;
  cells!: Inline<Items<Cell>, typeof MOST_VALUES>;
  context!: Ref<Context>;
  registry!: OptionalRef<RegisteredName>;
  instanceCount!: u32;
  /** A closed world has a heap of its own. The store has that of the world at hand, and this is the other. */
  isInClosedWorld!: Flag;
  otherHeap!: OptionalRef<Heap>;
  values!: Inline<Items<Value>, typeof MOST_VALUES>;
  name!: Bytes<typeof MOST_NAME_BYTES>;
  instances!: Inline<Refs<InstanceHeader>, typeof MOST_INSTANCES>;
}

/** Takes the place of `start` in a script's executable. */
export function startScript(): void {
  serve(createRunner(STANDARD_INPUT, STANDARD_OUTPUT));
  exit(0);
}

/** A thread's code. Its store stays, since other threads may have its memories. */
export function runScriptThread(runner: Runner): void {
  serve(runner);
  endThread();
}

function createRunner(input: i32, output: i32): Runner {
  const address = mapPages(0, sizeOf<Runner>());
  if (address === 0) die("cannot map the script runner's buffers");
  const runner = recordAt<Runner>(address);
  runner.input = input;
  runner.output = output;
  return runner;
}

function spawn(parent: Runner): Status {
  const runner = createRunner(parent.command.subject as i32, parent.command.subject as i32);
  for (; runner.instanceCount < parent.command.valueCount; runner.instanceCount++) {
    const instance = load32(parent.values[runner.instanceCount].cell);
    if (instance >= parent.instanceCount) return Status.BadCommand;
    runner.instances[runner.instanceCount] = parent.instances[instance];
  }
  const stack = mapPages(0, THREAD_STACK_BYTES);
  if (stack === 0 || !startThread(runner.thread, stack + THREAD_STACK_BYTES, thisProgram().runScriptThread.target))
    die("cannot start a script's thread");
  return Status.Done;
}

function serve(runner: Runner): void {
  if (isLibrary()) {
    if (store_create(recordAt<Out<Context>>(addressOfField(runner.context))) !== Trap.None)
      die("cannot create the store");
    store_limit_stack(runner.context, LIBRARY_STACK_BYTES);
  } else {
    runner.context = createContext();
    runner.context.failure = create(runner.context.store, sizeOf<Failure>());
    turnFaultsIntoTraps(runner.context);
  }
  while (readCommand(runner)) obey(runner);
}

function readCommand(runner: Runner): bool {
  const command = runner.command;
  if (!readFully(runner.input, addressOf(command), sizeOf<Command>())) return false;
  if (command.nameLength > MOST_NAME_BYTES || command.valueCount > MOST_VALUES) die("a command is too long");
  if (!readFully(runner.input, runner.name, command.nameLength)) return false;
  return readFully(runner.input, addressOf(runner.values), command.valueCount * sizeOf<Value>());
}

function obey(runner: Runner): void {
  const opcode = runner.command.opcode;
  const subject = runner.command.subject;
  const modules = thisProgram().modules;
  if (opcode === Opcode.Spawn) {
    answer(runner.output, spawn(runner));
  } else if (
    opcode > (Opcode.Get as u32) ||
    subject >= (opcode === Opcode.Instantiate ? modules.length : runner.instanceCount)
  ) {
    answer(runner.output, Status.BadCommand);
  } else if (opcode === Opcode.Instantiate) {
    enterWorld(runner, modules[subject]);
    if (!isLibrary() && modules[subject].isClosed) replaceClosed(runner, modules[subject]);
    else instantiate(runner, modules[subject]);
  } else {
    enterWorld(runner, runner.instances[subject].module);
    obeyForInstance(runner, opcode, runner.instances[subject]);
  }
}

function enterWorld(runner: Runner, module: ModuleDescriptor): void {
  const context = runner.context;
  // What an earlier command left uncaught may refer to the other heap, or to one that is about to go.
  if (context.exception !== null) fillBytes(addressOf(context.exception), 0, sizeOf<ExceptionRecord>());
  if (module.isClosed === runner.isInClosedWorld) return;
  const heap = context.store.heap;
  context.store.heap = runner.otherHeap;
  runner.otherHeap = heap;
  runner.isInClosedWorld = module.isClosed;
}

function obeyForInstance(runner: Runner, opcode: Opcode, instance: InstanceHeader): void {
  if (opcode === Opcode.Register) {
    runner.registry = registerInstance(
      runner.context.store,
      runner.registry,
      instance,
      runner.name,
      runner.command.nameLength,
    );
    answer(runner.output, Status.Done);
    return;
  }
  if (instance.context !== runner.context) {
    answer(runner.output, Status.BadCommand);
    return;
  }
  const module = instance.module;
  const index = findExport(module, runner.name, runner.command.nameLength);
  const entity = index < 0 ? null : module.exports[index];
  if (entity === null || entity.kind !== (opcode === Opcode.Invoke ? EntityKind.Function : EntityKind.Global)) {
    answer(runner.output, Status.UnknownExport);
  } else if (opcode === Opcode.Invoke) {
    const callee = instance === closedInstance() ? codeAt(module, entity.place) : locate(instance, entity.place);
    invoke(runner, instance, callee, module.signatures[entity.type]);
  } else {
    const store = runner.context.store;
    const cell = addressOf(runner.cells);
    copyForward(cell, locate(instance, entity.place), CELL_BYTES);
    if (!readForHost(store, topOf(entity.type), cell, cell)) die("out of memory for a handle");
    answer(runner.output, Status.Done, 0, 1);
    answerValue(runner.output, instance, topOf(entity.type), runner.cells[0]);
  }
}

/** Of a function that the module defines. */
function codeAt(module: ModuleDescriptor, place: Place): Address {
  let index: u32 = 0;
  while (module.functions[index].place !== place) index++;
  return module.functions[index].code.target;
}

function instantiate(runner: Runner, module: ModuleDescriptor): void {
  const context = runner.context;
  const imports = supplyImports(context.store, runner.registry, module);
  const out = recordAt<Out<InstanceHeader>>(stackAllocate(8));
  const outcome = isLibrary()
    ? createInstance(context, module, imports, null, out)
    : instantiateOpen(context, module, imports, null, out);
  if (outcome === Trap.MissingImport) answer(runner.output, Status.UnknownImport, context.failure.detail);
  else if (outcome === Trap.IncompatibleImport)
    answer(runner.output, Status.IncompatibleImport, context.failure.detail);
  else answerInstance(runner, out.value!, outcome);
}

function replaceClosed(runner: Runner, module: ModuleDescriptor): void {
  removeClosed(runner.context.store);
  let outcome = instantiateClosed(runner.context, module);
  const start = startFunction(closedInstance());
  if (outcome === Trap.None && start !== 0) outcome = enterGuest(runner.context, start);
  answerInstance(runner, closedInstance(), outcome);
}

function answerInstance(runner: Runner, instance: InstanceHeader, outcome: Trap): void {
  if (outcome !== Trap.None) {
    answerTrap(runner.output, outcome);
    return;
  }
  if (runner.instanceCount === MOST_INSTANCES) die("too many instances");
  runner.instances[runner.instanceCount] = instance;
  answer(runner.output, Status.Done, runner.instanceCount);
  runner.instanceCount++;
}

/** Moves the command's values into the cells, or returns false if they do not have the given types. */
function takeArguments(runner: Runner, types: Text): bool {
  if (runner.command.valueCount !== types.length) return false;
  for (let i: u32 = 0; i < types.length; i++) {
    if (runner.values[i].type !== load8(types.start + i)) return false;
    copyForward(addressOf(runner.cells[i]), runner.values[i].cell, CELL_BYTES);
  }
  return true;
}

function invoke(runner: Runner, instance: InstanceHeader, callee: Address, signature: SignatureDescriptor): void {
  if (!takeArguments(runner, signature.parameters)) {
    answer(runner.output, Status.BadCommand);
    return;
  }
  const outcome = isLibrary()
    ? function_call(runner.context, recordAt<FunctionRecord>(callee), addressOf(runner.cells))
    : enterGuest(runner.context, signature.entry.target, callee, addressOf(runner.cells));
  if (outcome !== Trap.None) {
    answerTrap(runner.output, outcome);
    return;
  }
  const results = signature.results;
  answer(runner.output, Status.Done, 0, results.length);
  for (let i: u32 = 0; i < results.length; i++)
    answerValue(runner.output, instance, load8(results.start + i), runner.cells[i]);
}
