// What a handler learns of an exception, and of the code that has met it.

import { Bytes, Ref } from "../../../model/abi/record";
import { Address, load64, returnAddress, stackAllocate } from "../../intrinsics";
import { addressOf } from "../../support/records";
import { RtlLookupFunctionEntry, RtlPcToFileHeader, RtlVirtualUnwind } from "./dlls/kernel32";

// What a vectored handler returns.
export const CONTINUE_SEARCH: i32 = 0;
export const CONTINUE_EXECUTION: i32 = -1;

export const STATUS_ACCESS_VIOLATION: u32 = 0xc000_0005;

/** More than any call of the system is deep. */
const MOST_SYSTEM_FRAMES: i32 = 64;

/** `EXCEPTION_RECORD` */
@unmanaged
export class EventDetails {
  code!: u32;
  protected flagsLinksAndKindOfAccess!: Bytes<36>;
  /** Of an access violation. */
  address!: Address;
}

/** `CONTEXT`, which must be aligned to 16 bytes. */
@unmanaged
export class Registers {
  protected homes!: Bytes<48>;
  /** The parts that are wanted. */
  flags!: u32;
  protected segmentsToRbx!: Bytes<100>;
  rsp!: u64;
  protected rbp!: u64;
  rsi!: u64;
  rdi!: u64;
  protected r8ToR14!: Bytes<56>;
  r15!: u64;
  rip!: u64;
  protected vectors!: Bytes<976>;
}

/** `EXCEPTION_POINTERS` */
@unmanaged
export class Exception {
  details!: Ref<EventDetails>;
  registers!: Ref<Registers>;
}

export function isOwnCode(address: Address): bool {
  const module = stackAllocate(8);
  return RtlPcToFileHeader(address, module) === RtlPcToFileHeader(returnAddress(), module);
}

/** Has the registers return from the system's code, if they are in it: the runtime can walk only its own frames. */
export function stepOutOfSystem(registers: Registers): void {
  const unused = stackAllocate(8);
  const module = stackAllocate(8);
  for (let i = 0; i < MOST_SYSTEM_FRAMES && registers.rip !== 0 && !isOwnCode(registers.rip); i++) {
    const entry = RtlLookupFunctionEntry(registers.rip, module, 0);
    if (entry !== 0) {
      RtlVirtualUnwind(0, load64(module), registers.rip, entry, addressOf(registers), unused, unused, 0);
    } else {
      registers.rip = load64(registers.rsp);
      registers.rsp += 8;
    }
  }
}

export function programCounterOf(registers: Registers): Address {
  return registers.rip;
}

export function stackPointerOf(registers: Registers): Address {
  return registers.rsp;
}

/** x64 has none. */
export function linkRegisterOf(_registers: Registers): Address {
  return 0;
}

export function contextRegisterOf(registers: Registers): Address {
  return registers.r15;
}

export function setProgramCounter(registers: Registers, code: Address): void {
  registers.rip = code;
}

/** By Gyre's own convention. */
export function setFirstArgument(registers: Registers, value: u64): void {
  registers.rdi = value;
}
