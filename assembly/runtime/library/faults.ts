// Guard regions in someone else's process. The handler for SIGSEGV is a relay: it offers each fault to the store whose
// address the context's register holds, and passes the others on to the handler before it.
//
// A library has no writable data and may be unloaded, while a handler may be called for good, by those installed after
// it. So the relay is copied to a page of its own, behind the `Relay`, where it serves every library of the process.

import { Context } from "../../model/abi/context";
import { EntityKind } from "../../model/abi/descriptors";
import { MOST_RELAY_BYTES, ProgramDescriptor } from "../../model/abi/program";
import { Trap } from "../../model/abi/trap";
import { isRunningGuest } from "../context";
import { externAddress, externKind, firstHostExtern, nextHostExtern } from "../externs";
import { findCodeRange } from "../frames";
import {
  Address,
  callCode,
  copyForward,
  fill,
  isArm64,
  jumpToCode,
  load32,
  load64,
  returnAddress,
  stackAllocate,
  store32,
  store64,
} from "../intrinsics";
import {
  ETIMEDOUT,
  FUTEX_PRIVATE,
  mapPages,
  PROT_READ_EXECUTE,
  PROT_READ_WRITE,
  processId,
  protectPages,
  sendSignal,
  setSignalAction,
  unmapPages,
  waitWhile,
} from "../linux";
import { isInGuestMemory, isReservedFor } from "../memory";
import { giveUp } from "../print";
import { thisProgram } from "../program";
import { follow, lengthOf } from "../records";
import {
  ARM64_CONTEXT_REGISTER,
  ARM64_FIRST_ARGUMENT,
  ARM64_PROGRAM_COUNTER,
  INFO_ADDRESS,
  INFO_CODE,
  SA_ONSTACK,
  SA_RESETHAND,
  SA_RESTORER,
  SA_SIGINFO,
  SIG_DFL,
  SIG_IGN,
  SIGSEGV,
  SignalAction,
  X64_CONTEXT_REGISTER,
  X64_FIRST_ARGUMENT,
  X64_PROGRAM_COUNTER,
} from "../signal-records";
import { recordRegisters } from "../signal-registers";
import { STORE_MAGIC } from "./store";

/** The smallest page of any target. The relay fits in one, and a store starts one. */
const PAGE_BYTES: u64 = 4096;
/** "Gyrf" */
const RELAY_MAGIC: u32 = 0x6672_7947;
const CODE_OFFSET: u64 = PAGE_BYTES - MOST_RELAY_BYTES;

/** The `SignalAction` that it replaced follows it. */
@unmanaged
class Relay {
  magic!: u64;
  /** If that action runs only once: the relay that takes over then, with the default action behind it. Else 0. */
  successor!: u64;
}

export function relyOnFaults(store: Address): void {
  store64(store + offsetof<Context>("claimFault"), follow(thisProgram() + offsetof<ProgramDescriptor>("claimFault")));
  const action = stackAllocate(offsetof<SignalAction>() as u32);
  setSignalAction(SIGSEGV, 0, action);
  if (startsPageWith(load64(action + offsetof<SignalAction>("handler")) - CODE_OFFSET, RELAY_MAGIC)) return;

  let successor: Address = 0;
  if (load64(action + offsetof<SignalAction>("flags")) & SA_RESETHAND) {
    const standard = stackAllocate(offsetof<SignalAction>() as u32);
    fill(standard, 0, offsetof<SignalAction>());
    successor = createRelay(standard, 0);
  }
  const relay = createRelay(action, successor);
  if (setSignalAction(SIGSEGV, ownAction(relay)) < 0) giveUp("cannot install the handler for faults");
}

/** The `SignalAction` that installs a relay lies behind the one that it replaced. */
function ownAction(relay: Address): Address {
  return relay + offsetof<Relay>() + offsetof<SignalAction>();
}

function createRelay(previous: Address, successor: Address): Address {
  const code = thisProgram() + offsetof<ProgramDescriptor>("faultRelay");
  const relay = mapPages(0, PAGE_BYTES, PROT_READ_WRITE);
  if (relay === 0) giveUp("cannot map the handler for faults");
  store32(relay + offsetof<Relay>("magic"), RELAY_MAGIC);
  store64(relay + offsetof<Relay>("successor"), successor);
  copyForward(relay + offsetof<Relay>(), previous, offsetof<SignalAction>());
  copyForward(relay + CODE_OFFSET, follow(code), lengthOf(code));

  // The earlier handler runs in the relay's place, so it keeps its mask and its choice of stack.
  const action = ownAction(relay);
  const hadHandler = load64(previous + offsetof<SignalAction>("handler")) > SIG_IGN;
  const flags = hadHandler ? load64(previous + offsetof<SignalAction>("flags")) & ~SA_RESETHAND : SA_ONSTACK;
  const restorer = follow(thisProgram() + offsetof<ProgramDescriptor>("signalReturn")) - follow(code);
  store64(action + offsetof<SignalAction>("handler"), relay + CODE_OFFSET);
  store64(action + offsetof<SignalAction>("flags"), flags | SA_SIGINFO | SA_RESTORER);
  store64(action + offsetof<SignalAction>("restorer"), relay + CODE_OFFSET + restorer);
  store64(action + offsetof<SignalAction>("mask"), load64(previous + offsetof<SignalAction>("mask")));
  if (protectPages(relay, PAGE_BYTES, PROT_READ_EXECUTE) >= 0) return relay;
  unmapPages(relay, PAGE_BYTES);
  giveUp("cannot install the handler for faults");
  return 0;
}

/** Runs as a copy, so it may refer to no constant. */
export function relayFault(_signal: u64, info: Address, machine: Address): void {
  const isFromProcessor = (load32(info + INFO_CODE) as i32) > 0;
  const store = load64(machine + (isArm64() ? ARM64_CONTEXT_REGISTER : X64_CONTEXT_REGISTER));
  if (isFromProcessor && startsPageWith(store, STORE_MAGIC) && load64(store + offsetof<Context>("self")) === store) {
    const claim = load64(store + offsetof<Context>("claimFault"));
    if (claim !== 0 && callCode(store, info, machine, claim) !== 0) return;
  }
  const relay = returnAddress() & -PAGE_BYTES;
  const previous = relay + offsetof<Relay>();
  const handler = load64(previous + offsetof<SignalAction>("handler"));
  if (handler > SIG_IGN) {
    const successor = load64(relay + offsetof<Relay>("successor"));
    if (successor !== 0) setSignalAction(SIGSEGV, ownAction(successor));
    // No unwinder could pass a frame of this copy, so the handler's backtrace must not have one.
    jumpToCode(SIGSEGV, info, machine, handler);
  } else if (isFromProcessor || handler === SIG_DFL) {
    // A fault comes again by itself, and ends the process.
    setSignalAction(SIGSEGV, previous);
    if (!isFromProcessor) sendSignal(processId(), SIGSEGV);
  }
}

/** Takes any address: the kernel reads it, and waits until a time long past only if it finds the value there. */
function startsPageWith(address: Address, value: u32): bool {
  const past = stackAllocate(16);
  store64(past, 0);
  store64(past + 8, 0);
  return address % PAGE_BYTES === 0 && waitWhile(address, value, past, FUTEX_PRIVATE) === -ETIMEDOUT;
}

/** If the guest's code has touched a guard region, makes it go on as a failed check does, and returns 1. */
export function claimFault(store: Address, info: Address, machine: Address): u64 {
  const programCounter = machine + (isArm64() ? ARM64_PROGRAM_COUNTER : X64_PROGRAM_COUNTER);
  if (!isRunningGuest(store) || findCodeRange(store, load64(programCounter)) === 0) return 0;
  const address = load64(info + INFO_ADDRESS);
  if (!isInGuestMemory(store, address) && !isInHostMemory(store, address)) return 0;
  recordRegisters(store, machine);
  store64(programCounter, load64(store + offsetof<Context>("trapExit")));
  store64(machine + (isArm64() ? ARM64_FIRST_ARGUMENT : X64_FIRST_ARGUMENT), Trap.MemoryOutOfBounds);
  return 1;
}

function isInHostMemory(store: Address, address: Address): bool {
  for (let item = firstHostExtern(store); item !== 0; item = nextHostExtern(item)) {
    if (externKind(item) === EntityKind.Memory && isReservedFor(externAddress(item), address)) return true;
  }
  return false;
}
