// The runner behind `gyre wast`: an executable that holds many modules and obeys commands on its standard input. It
// answers each on its standard output before it reads the next, survives traps, and exits with 0 at the input's end.
//
// Every number is 32 bits, little-endian. A value is 20 bytes: its type's code in the binary format (0x7f for i32),
// then a 16-byte cell with its bits, padded with zeros. A reference is 64 bits, and null is 0.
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
// With a library's code the runner is its host: it uses the C interface, and installs no handler for signals.
// A closed world's instance ends when the next one is made, and must not be named afterwards.
//
//   status
//   0 done
//   1 trapped                    detail: the `Trap` (abi/trap.ts)
//   2 unknown import             detail: the import's index
//   3 incompatible import type   detail: the import's index
//   4 unknown export             there is none of that name and kind
//   5 bad command                no such opcode, module or instance, or arguments that do not fit the function's type

import { Context } from "../model/abi/context";
import { EntityKind, ModuleDescriptor, SignatureDescriptor } from "../model/abi/descriptors";
import { CELL_BYTES, CLOSED_INSTANCE_ADDRESS } from "../model/abi/instance";
import { ProgramDescriptor } from "../model/abi/program";
import { Trap } from "../model/abi/trap";
import { topOf } from "../model/abi/type-bits";
import { instantiateClosed, removeClosed } from "./closed-world";
import { createContext, enterGuest } from "./context";
import { codeOf, entityKind, entityType, findExport, locateEntity } from "./entities";
import { FAILURE_BYTES, lastDetail } from "./failure";
import { moduleOf } from "./instance";
import { startFunction } from "./instantiate";
import { Address, isLibrary, load8, load32, load64, stackAllocate, store32, store64 } from "./intrinsics";
import { createInstance, function_call } from "./library/instance";
import { store_create, store_limit_stack } from "./library/store";
import { EINTR, exit, mapPages, PROT_READ_WRITE, read, STANDARD_INPUT, STANDARD_OUTPUT } from "./linux";
import { instantiateOpen } from "./open-world";
import { die, writeBytes } from "./print";
import { thisProgram } from "./program";
import { follow, itemOf, lengthOf } from "./records";
import { registerInstance, supplyImports } from "./registry";
import { catchFaults } from "./signals";
import { allocate } from "./store";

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

const VALUE_BYTES: u32 = 4 + CELL_BYTES;
const I32_TYPE: u32 = 0x7f;
const F32_TYPE: u32 = 0x7d;
const V128_TYPE: u32 = 0x7b;

/** A function has at most 1,000 parameters and 1,000 results. */
const MOST_VALUES: u32 = 1000;
const MOST_NAME_BYTES: u32 = 1 << 20;
const MOST_INSTANCES: u32 = 1 << 20;
/** Half of the stack that Linux usually gives a process. */
const LIBRARY_STACK_BYTES: u64 = 4 << 20;

/** The start of the runner's mapping. Its first four fields are the command's, as they were read. */
@unmanaged
class Runner {
  opcode!: Opcode;
  subject!: u32;
  nameLength!: u32;
  valueCount!: u32;
  context!: u64;
  registry!: u64;
  instanceCount!: u64;
}

// The buffers that follow the `Runner`.
const CELLS: u32 = 64;
const VALUES: u32 = CELLS + MOST_VALUES * CELL_BYTES;
const NAME: u32 = VALUES + MOST_VALUES * VALUE_BYTES;
const INSTANCES: u32 = NAME + MOST_NAME_BYTES;
const RUNNER_BYTES: u32 = INSTANCES + MOST_INSTANCES * 8;

/** Takes the place of `start` in a script's executable. */
export function startScript(): void {
  const runner = mapPages(0, RUNNER_BYTES, PROT_READ_WRITE);
  if (runner === 0) die("cannot map the script runner's buffers");
  const field = runner + offsetof<Runner>("context");
  if (isLibrary()) {
    if (store_create(field) !== Trap.None) die("cannot create the store");
    store_limit_stack(load64(field), LIBRARY_STACK_BYTES);
  } else {
    const context = createContext();
    store64(field, context);
    store64(context + offsetof<Context>("failure"), allocate(context, FAILURE_BYTES));
    catchFaults(context);
  }
  while (readCommand(runner)) obey(runner);
  exit(0);
}

function contextOf(runner: Address): Address {
  return load64(runner + offsetof<Runner>("context"));
}

function readFully(buffer: Address, count: u64): bool {
  let done: u64 = 0;
  while (done < count) {
    const result = read(STANDARD_INPUT, buffer + done, count - done);
    if (result > 0) done += result as u64;
    else if (result !== -EINTR) return false;
  }
  return true;
}

function readCommand(runner: Address): bool {
  if (!readFully(runner, offsetof<Runner>("context"))) return false;
  const nameLength = load32(runner + offsetof<Runner>("nameLength"));
  const valueCount = load32(runner + offsetof<Runner>("valueCount"));
  if (nameLength > MOST_NAME_BYTES || valueCount > MOST_VALUES) die("a command is too long");
  return readFully(runner + NAME, nameLength) && readFully(runner + VALUES, valueCount * VALUE_BYTES);
}

/** The values, if there are any, must follow. */
function answer(status: Status, detail: u32 = 0, valueCount: u32 = 0): void {
  const head = stackAllocate(12);
  store32(head, status);
  store32(head + 4, detail);
  store32(head + 8, valueCount);
  writeBytes(STANDARD_OUTPUT, head, 12);
}

/** Writes the value in a cell. What lies there beyond its width is left over from others. */
function answerValue(type: u32, cell: Address): void {
  const value = stackAllocate(VALUE_BYTES);
  store32(value, type);
  store64(value + 4, type === I32_TYPE || type === F32_TYPE ? (load32(cell) as u64) : load64(cell));
  store64(value + 12, type === V128_TYPE ? load64(cell + 8) : 0);
  writeBytes(STANDARD_OUTPUT, value, VALUE_BYTES);
}

function obey(runner: Address): void {
  const opcode = load32(runner + offsetof<Runner>("opcode"));
  const subject = load32(runner + offsetof<Runner>("subject"));
  const modules = thisProgram() + offsetof<ProgramDescriptor>("modules");
  const instanceCount = load32(runner + offsetof<Runner>("instanceCount"));
  if (opcode > (Opcode.Get as u32) || subject >= (opcode === Opcode.Instantiate ? lengthOf(modules) : instanceCount)) {
    answer(Status.BadCommand);
  } else if (opcode === Opcode.Instantiate) {
    const module = itemOf<ModuleDescriptor>(modules, subject);
    if (!isLibrary() && load32(module + offsetof<ModuleDescriptor>("isClosed"))) replaceClosed(runner, module);
    else instantiate(runner, module);
  } else {
    obeyForInstance(runner, opcode, load64(runner + INSTANCES + subject * 8));
  }
}

function obeyForInstance(runner: Address, opcode: Opcode, instance: Address): void {
  const nameLength = load32(runner + offsetof<Runner>("nameLength"));
  if (opcode === Opcode.Register) {
    registerInstance(contextOf(runner), runner + offsetof<Runner>("registry"), instance, runner + NAME, nameLength);
    answer(Status.Done);
    return;
  }
  const entity = findExport(instance, runner + NAME, nameLength);
  if (entity === 0 || entityKind(entity) !== (opcode === Opcode.Invoke ? EntityKind.Function : EntityKind.Global)) {
    answer(Status.UnknownExport);
  } else if (opcode === Opcode.Invoke) {
    const signatures = moduleOf(instance) + offsetof<ModuleDescriptor>("signatures");
    const callee = instance === CLOSED_INSTANCE_ADDRESS ? codeOf(instance, entity) : locateEntity(instance, entity);
    invoke(runner, callee, itemOf<SignatureDescriptor>(signatures, entityType(entity)));
  } else {
    answer(Status.Done, 0, 1);
    answerValue(topOf(entityType(entity)), locateEntity(instance, entity));
  }
}

function instantiate(runner: Address, module: Address): void {
  const context = contextOf(runner);
  const imports = supplyImports(context, runner + offsetof<Runner>("registry"), module);
  const out = stackAllocate(8);
  const outcome = isLibrary()
    ? createInstance(context, module, imports, 0, out)
    : instantiateOpen(context, module, imports, 0, out);
  if (outcome === Trap.MissingImport) answer(Status.UnknownImport, lastDetail(context));
  else if (outcome === Trap.IncompatibleImport) answer(Status.IncompatibleImport, lastDetail(context));
  else answerInstance(runner, load64(out), outcome);
}

function replaceClosed(runner: Address, module: Address): void {
  removeClosed(contextOf(runner));
  let outcome = instantiateClosed(contextOf(runner), module);
  const start = startFunction(CLOSED_INSTANCE_ADDRESS);
  if (outcome === Trap.None && start !== 0) outcome = enterGuest(contextOf(runner), start);
  answerInstance(runner, CLOSED_INSTANCE_ADDRESS, outcome);
}

function answerInstance(runner: Address, instance: Address, outcome: Trap): void {
  if (outcome !== Trap.None) {
    answer(Status.Trapped, outcome);
    return;
  }
  const number = load32(runner + offsetof<Runner>("instanceCount"));
  if (number === MOST_INSTANCES) die("too many instances");
  store64(runner + INSTANCES + number * 8, instance);
  store32(runner + offsetof<Runner>("instanceCount"), number + 1);
  answer(Status.Done, number);
}

/** Moves the command's values into the cells, or returns false if they do not have the given types. */
function takeArguments(runner: Address, types: Address): bool {
  if (load32(runner + offsetof<Runner>("valueCount")) !== lengthOf(types)) return false;
  for (let i: u32 = 0; i < lengthOf(types); i++) {
    const value = runner + VALUES + i * VALUE_BYTES;
    if (load32(value) !== load8(follow(types) + i)) return false;
    store64(runner + CELLS + i * CELL_BYTES, load64(value + 4));
    store64(runner + CELLS + i * CELL_BYTES + 8, load64(value + 12));
  }
  return true;
}

function invoke(runner: Address, callee: Address, signature: Address): void {
  if (!takeArguments(runner, signature + offsetof<SignatureDescriptor>("parameters"))) {
    answer(Status.BadCommand);
    return;
  }
  const entry = follow(signature + offsetof<SignatureDescriptor>("entry"));
  const outcome = isLibrary()
    ? function_call(contextOf(runner), callee, runner + CELLS)
    : enterGuest(contextOf(runner), entry, callee, runner + CELLS);
  if (outcome !== Trap.None) {
    answer(Status.Trapped, outcome);
    return;
  }
  const results = signature + offsetof<SignatureDescriptor>("results");
  answer(Status.Done, 0, lengthOf(results));
  for (let i: u32 = 0; i < lengthOf(results); i++) {
    answerValue(load8(follow(results) + i), runner + CELLS + i * CELL_BYTES);
  }
}
