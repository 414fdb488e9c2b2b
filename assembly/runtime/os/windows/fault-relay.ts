// Catches faults in someone else's process. A vectored handler offers each access violation to the `Context` whose
// address the context register holds, and leaves the others to the host. The library then stays loaded for good.

import { CONTEXT_MAGIC, Context } from "../../../model/abi/context";
import { ProgramDescriptor } from "../../../model/abi/program";
import { Bytes } from "../../../model/abi/record";
import { Address, callCode, load32, stackAllocate } from "../../intrinsics";
import { addressOf, onStack, recordAt, sizeOf } from "../../support/records";
import { SMALLEST_PAGE_BYTES } from "../types";
import { AddVectoredExceptionHandler, GetModuleHandleExW, VirtualQuery } from "./dlls/kernel32";
import * as entries from "./entries";
import { MEM_COMMIT, PAGE_READWRITE } from "./pages";
import {
  CONTINUE_EXECUTION,
  CONTINUE_SEARCH,
  contextRegisterOf,
  EventDetails,
  Exception,
  Registers,
  STATUS_ACCESS_VIOLATION,
} from "./registers";
import { processState } from "./state";

/** GET_MODULE_HANDLE_EX_FLAG_PIN and _FROM_ADDRESS. */
const PIN_BY_ADDRESS: u32 = 0x5;

/** `MEMORY_BASIC_INFORMATION` */
@unmanaged
class Region {
  protected extent!: Bytes<32>;
  state!: u32;
  protection!: u32;
  protected type!: u64;
}

/** Threads that come at once may each add the handler, which does no harm. */
export function installFaultRelay(_program: ProgramDescriptor): bool {
  const state = processState();
  if (state.hasFaultRelay) return true;
  const handler = entries.onGuardedFault();
  if (!GetModuleHandleExW(PIN_BY_ADDRESS, handler, stackAllocate(8)) || AddVectoredExceptionHandler(1, handler) === 0)
    return false;
  state.hasFaultRelay = true;
  return true;
}

export function onGuardedFault(exception: Exception): i32 {
  return relayFault(exception.details.code, exception.details, exception.registers)
    ? CONTINUE_EXECUTION
    : CONTINUE_SEARCH;
}

/** Returns whether a context has claimed the fault. */
export function relayFault(event: u32, details: EventDetails, registers: Registers): bool {
  const candidate = contextRegisterOf(registers);
  if (event !== STATUS_ACCESS_VIOLATION || !startsWritablePage(candidate) || load32(candidate) !== CONTEXT_MAGIC)
    return false;
  const context = recordAt<Context>(candidate);
  const claim = context.self === candidate ? context.claimFault : 0;
  return claim !== 0 && callCode(candidate, addressOf(details), addressOf(registers), claim) !== 0;
}

/** Takes any address. */
function startsWritablePage(address: Address): bool {
  const region = onStack<Region>();
  if (address % SMALLEST_PAGE_BYTES !== 0 || VirtualQuery(address, addressOf(region), sizeOf<Region>()) === 0)
    return false;
  return region.state === MEM_COMMIT && region.protection === PAGE_READWRITE;
}
