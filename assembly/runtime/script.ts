// The runner behind `gyre wast`: an executable that holds many modules and obeys commands on its standard input. It
// answers each on its standard output before it reads the next, survives traps, and exits with 0 at the input's end.
//
// Every number is 32 bits, little-endian. A value is 20 bytes: its type's code in the binary format (0x7f for i32),
// then a 16-byte cell with its bits, padded with zeros. A reference is 64 bits, and null is 0. In an answer, one that the
// guest has made has `EXTERNAL_TAG` above an `i31`'s bits, above 4 for an array, or above 2 for any other object.
//
//   command:  opcode, subject, name length, value count, the name in UTF-8, the values
//   answer:   status, detail, value count, the values
//
//   opcode          subject            name          values      answer when it succeeds
//   0 instantiate   a module's index   (empty)       (none)      detail: the new instance's number, counted from 0
//   1 register      an instance        to import by  (none)
//   2 invoke        an instance        an export's   arguments   the results
//   3 get           an instance        a global's    (none)      its value
//
// With a library's code the runner is its host: it uses the C interface, and installs no handler for faults.
// A closed world's instance ends when the next one is made, and must not be named afterwards.
//
//   status
//   0 done
//   1 trapped                    detail: the `Trap`; in place of values, so many bytes of its words
//   2 unknown import             detail: the import's index
//   3 incompatible import type   detail: the import's index
//   4 unknown export             there is none of that name and kind
//   5 bad command                no such opcode, module or instance, or arguments that do not fit the function's type

import { Context } from "../model/abi/context";
import { EntityKind, ModuleDescriptor, Place, SignatureDescriptor } from "../model/abi/descriptors";
import { ExceptionRecord } from "../model/abi/exception";
import { LayoutKind } from "../model/abi/heap";
import { CELL_BYTES, FunctionRecord } from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { Bytes, Flag, Inline, Items, OptionalRef, Out, Ref, Refs, Text } from "../model/abi/record";
import { describeTrap, Trap } from "../model/abi/trap";
import { HeapType, topOf } from "../model/abi/type-bits";
import { closedInstance, instantiateClosed, removeClosed } from "./closed-world";
import { handleOf, readForHost, release } from "./heap/handles";
import { isReferenceType, layoutOf, tagged } from "./heap/objects";
import { Heap } from "./heap/records";
import { locate } from "./instance";
import { startFunction } from "./instantiate";
import { Address, copyForward, isLibrary, load8, stackAllocate } from "./intrinsics";
import { createInstance, function_call } from "./library/instance";
import { store_create, store_limit_stack } from "./library/store";
import { instantiateOpen } from "./open-world";
import { exit, mapPages, readFully, writeBytes } from "./os/index";
import { STANDARD_INPUT, STANDARD_OUTPUT } from "./os/types";
import { thisProgram } from "./program";
import { RegisteredName, registerInstance, supplyImports } from "./registry";
import { die } from "./report/print";
import { create } from "./store/allocation";
import { findExport } from "./store/externs";
import { Store } from "./store/records";
import { fillBytes } from "./support/bytes";
import { addressOf, addressOfField, onStack, recordAt, sizeOf } from "./support/records";
import { textLength, textOf } from "./support/text";
import { createContext, enterGuest, turnFaultsIntoTraps } from "./thread/context";
import { Failure } from "./thread/failure";

const enum Opcode {
  Instantiate,
  Register,
  Invoke,
  Get,
}

const enum Status {
  Done,
  Trapped,
  UnknownImport,
  IncompatibleImport,
  UnknownExport,
  BadCommand,
}

const OTHER_OBJECT: u32 = 2;
const ARRAY: u32 = 4;
const I32_TYPE: u32 = 0x7f;
const F32_TYPE: u32 = 0x7d;
const V128_TYPE: u32 = 0x7b;

/** A function has at most 1,000 parameters and 1,000 results. */
const MOST_VALUES: u32 = 1000;
const MOST_NAME_BYTES: u32 = 1 << 20;
const MOST_INSTANCES: u32 = 1 << 20;
/** Half of the stack that a process usually has. */
const LIBRARY_STACK_BYTES: u64 = 4 << 20;

@unmanaged
class Command {
  opcode!: u32;
  subject!: u32;
  nameLength!: u32;
  valueCount!: u32;
}

@unmanaged
class Answer {
  status!: Status;
  detail!: u32;
  valueCount!: u32;
}

@unmanaged
class Value {
  type!: u32;
  cell!: Bytes<typeof CELL_BYTES>;
}

@unmanaged
class Cell {
  low!: u64;
  high!: u64;
}

@unmanaged
class Runner {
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
  const address = mapPages(0, sizeOf<Runner>());
  if (address === 0) die("cannot map the script runner's buffers");
  const runner = recordAt<Runner>(address);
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
  exit(0);
}

function readCommand(runner: Runner): bool {
  const command = runner.command;
  if (!readFully(STANDARD_INPUT, addressOf(command), sizeOf<Command>())) return false;
  if (command.nameLength > MOST_NAME_BYTES || command.valueCount > MOST_VALUES) die("a command is too long");
  if (!readFully(STANDARD_INPUT, runner.name, command.nameLength)) return false;
  return readFully(STANDARD_INPUT, addressOf(runner.values), command.valueCount * sizeOf<Value>());
}

/** The values, if there are any, must follow. */
function answer(status: Status, detail: u32 = 0, valueCount: u32 = 0): void {
  const head = onStack<Answer>();
  head.status = status;
  head.detail = detail;
  head.valueCount = valueCount;
  writeBytes(STANDARD_OUTPUT, addressOf(head), sizeOf<Answer>());
}

function answerTrap(kind: Trap): void {
  const words = textOf(describeTrap(kind));
  answer(Status.Trapped, kind, textLength(words) as u32);
  writeBytes(STANDARD_OUTPUT, words, textLength(words));
}

/** What lies in the cell beyond the value's width is left over from others. */
function answerValue(store: Store, type: u32, cell: Cell): void {
  const value = onStack<Value>();
  const padded = recordAt<Cell>(value.cell);
  value.type = type;
  padded.low = type === I32_TYPE || type === F32_TYPE ? (cell.low as u32 as u64) : cell.low;
  padded.high = type === V128_TYPE ? cell.high : 0;
  const handle = isReferenceType(type) || type === HeapType.Extern ? handleOf(store, cell.low) : null;
  if (handle !== null) {
    padded.low = tagged(
      layoutOf(store.heap!.base, handle.reference).kind >= LayoutKind.NumberArray ? ARRAY : OTHER_OBJECT,
    );
    release(handle);
  }
  writeBytes(STANDARD_OUTPUT, addressOf(value), sizeOf<Value>());
}

function obey(runner: Runner): void {
  const opcode = runner.command.opcode;
  const subject = runner.command.subject;
  const modules = thisProgram().modules;
  if (
    opcode > (Opcode.Get as u32) ||
    subject >= (opcode === Opcode.Instantiate ? modules.length : runner.instanceCount)
  ) {
    answer(Status.BadCommand);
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
    runner.registry = registerInstance(runner.registry, instance, runner.name, runner.command.nameLength);
    answer(Status.Done);
    return;
  }
  const module = instance.module;
  const index = findExport(module, runner.name, runner.command.nameLength);
  const entity = index < 0 ? null : module.exports[index];
  if (entity === null || entity.kind !== (opcode === Opcode.Invoke ? EntityKind.Function : EntityKind.Global)) {
    answer(Status.UnknownExport);
  } else if (opcode === Opcode.Invoke) {
    const callee = instance === closedInstance() ? codeAt(module, entity.place) : locate(instance, entity.place);
    invoke(runner, callee, module.signatures[entity.type]);
  } else {
    const store = runner.context.store;
    const cell = addressOf(runner.cells);
    copyForward(cell, locate(instance, entity.place), CELL_BYTES);
    if (!readForHost(store, topOf(entity.type), cell, cell)) die("out of memory for a handle");
    answer(Status.Done, 0, 1);
    answerValue(store, topOf(entity.type), runner.cells[0]);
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
  if (outcome === Trap.MissingImport) answer(Status.UnknownImport, context.failure.detail);
  else if (outcome === Trap.IncompatibleImport) answer(Status.IncompatibleImport, context.failure.detail);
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
    answerTrap(outcome);
    return;
  }
  if (runner.instanceCount === MOST_INSTANCES) die("too many instances");
  runner.instances[runner.instanceCount] = instance;
  answer(Status.Done, runner.instanceCount);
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

function invoke(runner: Runner, callee: Address, signature: SignatureDescriptor): void {
  if (!takeArguments(runner, signature.parameters)) {
    answer(Status.BadCommand);
    return;
  }
  const outcome = isLibrary()
    ? function_call(runner.context, recordAt<FunctionRecord>(callee), addressOf(runner.cells))
    : enterGuest(runner.context, signature.entry.target, callee, addressOf(runner.cells));
  if (outcome !== Trap.None) {
    answerTrap(outcome);
    return;
  }
  const results = signature.results;
  answer(Status.Done, 0, results.length);
  for (let i: u32 = 0; i < results.length; i++)
    answerValue(runner.context.store, load8(results.start + i), runner.cells[i]);
}
