// Catches faults in someone else's process. The handler for SIGSEGV is a relay: it offers each fault to the `Context`
// whose address the context register holds, and passes the others on to the handler before it.
//
// A library has no writable data and may be unloaded, while a handler may be called for good, by those installed after
// it. So the relay is copied to a page of its own, behind the `Relay`, where it serves every library of the process.

import { CONTEXT_MAGIC, Context } from "../../../model/abi/context";
import { MOST_RELAY_BYTES, ProgramDescriptor } from "../../../model/abi/program";
import { Inline, OptionalRef } from "../../../model/abi/record";
import { Address, callCode, copyForward, fill, jumpToCode, returnAddress } from "../../intrinsics";
import { addressOf, onStack, recordAt, sizeOf } from "../../support/records";
import { Protection, SMALLEST_PAGE_BYTES } from "../types";
import { FUTEX_PRIVATE, waitWhile } from "./futex";
import { mapPages, protectPages, releasePages } from "./pages";
import { processId } from "./process";
import {
  contextRegisterOf,
  EventDetails,
  Registers,
  SA_ONSTACK,
  SA_RESTORER,
  SA_SIGINFO,
  SIG_DFL,
  SIG_IGN,
  SIGSEGV,
  SignalAction,
  setSignalAction,
} from "./signals";
import { ETIMEDOUT, systemCall } from "./system-calls";
import { Timespec, toTimespec } from "./timespec";

/** "Gyrf" */
const RELAY_MAGIC: u32 = 0x6672_7947;
const CODE_OFFSET: u64 = SMALLEST_PAGE_BYTES - MOST_RELAY_BYTES;
const SA_RESETHAND: u64 = 0x8000_0000;

@unmanaged
class Relay {
  magic!: u32;
  /** If the replaced action runs only once: the relay that takes over then, with the default action behind it. */
  successor!: OptionalRef<Relay>;
  replaced!: Inline<SignalAction>;
  /** Installs this relay. */
  action!: Inline<SignalAction>;
}

/** Has each `Context.claimFault` called for its guest's faults. Does nothing if another library has done so. */
export function installFaultRelay(program: ProgramDescriptor): bool {
  const present = onStack<SignalAction>();
  setSignalAction(SIGSEGV, null, present);
  if (startsPageWith(present.handler - CODE_OFFSET, RELAY_MAGIC)) return true;

  let successor: Relay | null = null;
  if (present.flags & SA_RESETHAND) {
    const standard = onStack<SignalAction>();
    fill(addressOf(standard), 0, sizeOf<SignalAction>());
    successor = createRelay(program, standard, null);
    if (successor === null) return false;
  }
  const relay = createRelay(program, present, successor);
  return relay !== null && setSignalAction(SIGSEGV, relay.action, null) >= 0;
}

function createRelay(program: ProgramDescriptor, replaced: SignalAction, successor: Relay | null): Relay | null {
  const page = mapPages(0, SMALLEST_PAGE_BYTES);
  if (page === 0) return null;
  const relay = recordAt<Relay>(page);
  const code = page + CODE_OFFSET;
  relay.magic = RELAY_MAGIC;
  relay.successor = successor;
  copyForward(addressOf(relay.replaced), addressOf(replaced), sizeOf<SignalAction>());
  copyForward(code, program.faultRelay.start, program.faultRelay.length);

  // The earlier handler runs in the relay's place, so it keeps its mask and its choice of stack.
  const flags = replaced.handler > SIG_IGN ? replaced.flags & ~SA_RESETHAND : SA_ONSTACK;
  relay.action.handler = code;
  relay.action.flags = flags | SA_SIGINFO | SA_RESTORER;
  relay.action.restorer = code + program.signalReturn.target - program.faultRelay.start;
  relay.action.mask = replaced.mask;
  if (protectPages(page, SMALLEST_PAGE_BYTES, Protection.ReadExecute) === 0) return relay;
  releasePages(page, SMALLEST_PAGE_BYTES);
  return null;
}

/** Runs as a copy, so it may refer to no constant. */
export function relayFault(_signal: u64, details: EventDetails, registers: Registers): void {
  const isFromProcessor = details.code > 0;
  const candidate = contextRegisterOf(registers);
  if (isFromProcessor && startsPageWith(candidate, CONTEXT_MAGIC)) {
    const context = recordAt<Context>(candidate);
    const claim = context.self === candidate ? context.claimFault : 0;
    if (claim !== 0 && callCode(candidate, addressOf(details), addressOf(registers), claim) !== 0) return;
  }
  const relay = recordAt<Relay>(returnAddress() & -SMALLEST_PAGE_BYTES);
  const handler = relay.replaced.handler;
  if (handler > SIG_IGN) {
    if (relay.successor !== null) setSignalAction(SIGSEGV, relay.successor.action, null);
    // No unwinder could pass a frame of this copy, so the handler's backtrace must not have one.
    jumpToCode(SIGSEGV, addressOf(details), addressOf(registers), handler);
  } else if (isFromProcessor || handler === SIG_DFL) {
    // A fault comes again by itself, and ends the process. A signal that was sent is sent again.
    setSignalAction(SIGSEGV, relay.replaced, null);
    if (!isFromProcessor) systemCall(62, 129, processId(), SIGSEGV);
  }
}

/** Takes any address: the kernel reads it, and waits until a time long past only if it finds the value there. */
function startsPageWith(address: Address, value: u32): bool {
  const past = toTimespec(onStack<Timespec>(), 0);
  return address % SMALLEST_PAGE_BYTES === 0 && waitWhile(address, value, past, FUTEX_PRIVATE) === -ETIMEDOUT;
}
