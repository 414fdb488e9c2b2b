// The runner behind `gyre wast`: an executable that holds many modules and obeys the commands of protocol.ts on its standard
// input. It answers each on its standard output, survives traps, and exits with 0 at the input's end.

import { Context } from "../../model/abi/context";
import { EntityKind, ModuleDescriptor, Place, SignatureDescriptor } from "../../model/abi/descriptors";
import { ExceptionRecord } from "../../model/abi/exception";
import { CELL_BYTES, FunctionRecord } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Flag, Inline, Items, OptionalRef, Out, Ref, Refs, Text } from "../../model/abi/record";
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
import { exit, MAPS_STACKS, mapPages, SystemThread, startThread } from "../os/index";
import { thisProgram } from "../program";
import { die } from "../report/print";
import { create } from "../store/allocation";
import { findExport } from "../store/externs";
import { fillBytes } from "../support/bytes";
import { addressOf, addressOfField, recordAt, sizeOf } from "../support/records";
import { createContext, enterGuest, turnFaultsIntoTraps } from "../thread/context";
import { Failure } from "../thread/failure";
import { answer, answerTrap, answerValue } from "./answers";
import { awaitCommand, Channel, deliverCommands, findChannel, openChannel, Switchboard, sendAnswer } from "./channels";
import { Cell, MOST_VALUES, Opcode, Status } from "./protocol";
import { RegisteredName, registerInstance, supplyImports } from "./registry";

const MOST_INSTANCES: u32 = 1 << 20;
/** Half of the stack that a process usually has. */
const LIBRARY_STACK_BYTES: u64 = 4 << 20;
const THREAD_STACK_BYTES: u64 = 2 * LIBRARY_STACK_BYTES;

/** What a new thread is started with. */
@unmanaged
class ScriptThread {
  system!: Inline<SystemThread>;
  isSwitchboard!: Flag;
  switchboard!: Ref<Switchboard>;
}

/** The state of a thread that obeys commands. */
@unmanaged
class Runner extends ScriptThread {
  cells!: Inline<Items<Cell>, typeof MOST_VALUES>;
  context!: Ref<Context>;
  registry!: OptionalRef<RegisteredName>;
  instanceCount!: u32;
  /** A closed world has a heap of its own. The store has that of the world at hand, and this is the other. */
  isInClosedWorld!: Flag;
  otherHeap!: OptionalRef<Heap>;
  channel!: Inline<Channel>;
  instances!: Inline<Refs<InstanceHeader>, typeof MOST_INSTANCES>;
}

/** Takes the place of `start` in a script's executable. */
export function startScript(): void {
  serve(createRunner(recordAt<Switchboard>(mapForGood(sizeOf<Switchboard>())), 0));
  exit(0);
}

/** A thread's code. It ends only with the process, since other threads may have its store's memories. */
export function runScriptThread(thread: ScriptThread): void {
  if (!thread.isSwitchboard) serve(recordAt<Runner>(addressOf(thread)));
  else deliverCommands(thread.switchboard);
  exit(0);
}

function mapForGood(bytes: u64): Address {
  const address = mapPages(0, bytes);
  if (address === 0) die("cannot map the script runner's buffers");
  return address;
}

function createRunner(switchboard: Switchboard, threadNumber: u32): Runner {
  const runner = recordAt<Runner>(mapForGood(sizeOf<Runner>()));
  runner.switchboard = switchboard;
  openChannel(runner.channel, switchboard, threadNumber);
  return runner;
}

function spawn(parent: Runner): Status {
  const command = parent.channel.command;
  const values = parent.channel.values;
  const switchboard = parent.switchboard;
  if (findChannel(switchboard, command.subject) !== null) return Status.BadCommand;
  for (let i: u32 = 0; i < command.valueCount; i++) {
    if (load32(values[i].cell) >= parent.instanceCount) return Status.BadCommand;
  }
  const runner = createRunner(switchboard, command.subject);
  runner.instanceCount = command.valueCount;
  for (let i: u32 = 0; i < command.valueCount; i++) runner.instances[i] = parent.instances[load32(values[i].cell)];
  if (!switchboard.isRunning) startSwitchboard(switchboard);
  startScriptThread(runner);
  return Status.Done;
}

function startSwitchboard(switchboard: Switchboard): void {
  const thread = recordAt<ScriptThread>(mapForGood(sizeOf<ScriptThread>()));
  thread.isSwitchboard = true;
  thread.switchboard = switchboard;
  switchboard.isRunning = true;
  startScriptThread(thread);
}

function startScriptThread(thread: ScriptThread): void {
  const stackTop = MAPS_STACKS ? mapForGood(THREAD_STACK_BYTES) + THREAD_STACK_BYTES : 0;
  if (!startThread(thread.system, stackTop, thisProgram().runScriptThread.target, THREAD_STACK_BYTES))
    die("cannot start a script's thread");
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
  while (awaitCommand(runner.channel)) {
    obey(runner);
    sendAnswer(runner.channel);
  }
}

function obey(runner: Runner): void {
  const opcode = runner.channel.command.opcode;
  const subject = runner.channel.command.subject;
  const modules = thisProgram().modules;
  if (opcode === Opcode.Spawn) {
    answer(runner.channel, spawn(runner));
  } else if (
    opcode > (Opcode.Get as u32) ||
    subject >= (opcode === Opcode.Instantiate ? modules.length : runner.instanceCount)
  ) {
    answer(runner.channel, Status.BadCommand);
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
      runner.channel.name,
      runner.channel.command.nameLength,
    );
    answer(runner.channel, Status.Done);
    return;
  }
  if (instance.context !== runner.context) {
    answer(runner.channel, Status.BadCommand);
    return;
  }
  const module = instance.module;
  const index = findExport(module, runner.channel.name, runner.channel.command.nameLength);
  const entity = index < 0 ? null : module.exports[index];
  if (entity === null || entity.kind !== (opcode === Opcode.Invoke ? EntityKind.Function : EntityKind.Global)) {
    answer(runner.channel, Status.UnknownExport);
  } else if (opcode === Opcode.Invoke) {
    const callee = instance === closedInstance() ? codeAt(module, entity.place) : locate(instance, entity.place);
    invoke(runner, instance, callee, module.signatures[entity.type]);
  } else {
    const store = runner.context.store;
    const cell = addressOf(runner.cells);
    copyForward(cell, locate(instance, entity.place), CELL_BYTES);
    if (!readForHost(store, topOf(entity.type), cell, cell)) die("out of memory for a handle");
    answer(runner.channel, Status.Done, 0, 1);
    answerValue(runner.channel, instance, topOf(entity.type), runner.cells[0]);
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
  if (outcome === Trap.MissingImport) answer(runner.channel, Status.UnknownImport, context.failure.detail);
  else if (outcome === Trap.IncompatibleImport)
    answer(runner.channel, Status.IncompatibleImport, context.failure.detail);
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
    answerTrap(runner.channel, outcome);
    return;
  }
  if (runner.instanceCount === MOST_INSTANCES) die("too many instances");
  runner.instances[runner.instanceCount] = instance;
  answer(runner.channel, Status.Done, runner.instanceCount);
  runner.instanceCount++;
}

/** Moves the command's values into the cells, or returns false if they do not have the given types. */
function takeArguments(runner: Runner, types: Text): bool {
  if (runner.channel.command.valueCount !== types.length) return false;
  for (let i: u32 = 0; i < types.length; i++) {
    if (runner.channel.values[i].type !== load8(types.start + i)) return false;
    copyForward(addressOf(runner.cells[i]), runner.channel.values[i].cell, CELL_BYTES);
  }
  return true;
}

function invoke(runner: Runner, instance: InstanceHeader, callee: Address, signature: SignatureDescriptor): void {
  if (!takeArguments(runner, signature.parameters)) {
    answer(runner.channel, Status.BadCommand);
    return;
  }
  const outcome = isLibrary()
    ? function_call(runner.context, recordAt<FunctionRecord>(callee), addressOf(runner.cells))
    : enterGuest(runner.context, signature.entry.target, callee, addressOf(runner.cells));
  if (outcome !== Trap.None) {
    answerTrap(runner.channel, outcome);
    return;
  }
  const results = signature.results;
  answer(runner.channel, Status.Done, 0, results.length);
  for (let i: u32 = 0; i < results.length; i++)
    answerValue(runner.channel, instance, load8(results.start + i), runner.cells[i]);
}
