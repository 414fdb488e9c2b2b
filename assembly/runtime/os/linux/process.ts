// The process: how it starts and ends, and its standard streams.

import { VariableGrant } from "../../../model/abi/grants";
import { Inline, List, Words } from "../../../model/abi/record";
import { Address, isArm64 } from "../../intrinsics";
import { addressOfField, recordAt } from "../../support/records";
import { countTexts } from "../../support/text";
import { Result } from "../types";
import { SIG_IGN, SIGPIPE, SIGXFSZ, setHandler } from "./signals";
import { EAGAIN, EINTR, fileCall, resultOf, systemCall } from "./system-calls";

const ARCH_SET_GS: u64 = 0x1001;

/** What a new process finds at its stack pointer. */
@unmanaged
export class Launch {
  argumentCount!: u64;
  /** The arguments, the variables and the auxiliary vector. A 0 ends each. */
  lists!: Inline<Words>;
}

/** @inline From what `Stub.Start` has passed on. */
export function launchOf(stackPointer: Address): Launch {
  return recordAt<Launch>(stackPointer);
}

/** @inline The target that this code was compiled for. */
export function targetName(): string {
  return isArm64() ? "arm64" : "x64";
}

export function argumentsOf(launch: Launch): Words {
  return launch.lists;
}

export function variablesOf(launch: Launch): Words {
  return recordAt<Words>(addressOfField(launch.lists[launch.argumentCount + 1]));
}

/** @inline Gives the host's variables that grants name the grants' spelling. Here, a name has no other. */
export function respellVariables(_variables: Words, _grants: List<VariableGrant>): void {}

export function auxiliaryVectorOf(launch: Launch): Address {
  const variables = variablesOf(launch);
  return addressOfField(variables[countTexts(variables) + 1]);
}

export function exit(status: i32): void {
  systemCall(231, 94, status);
}

/** Writes all the bytes to a standard stream, unless that fails. */
export function writeBytes(stream: i32, bytes: Address, count: u64): void {
  for (let done: u64 = 0; done < count; ) {
    const outcome = systemCall(1, 64, stream, bytes + done, count - done);
    if (outcome >= 0) done += outcome as u64;
    else if (outcome !== -EINTR && outcome !== -EAGAIN) return;
  }
}

/** Returns false if a standard stream fails or ends before it has given so much. */
export function readFully(stream: i32, buffer: Address, count: u64): bool {
  for (let done: u64 = 0; done < count; ) {
    const outcome = systemCall(0, 63, stream, buffer + done, count - done);
    if (outcome > 0) done += outcome as u64;
    else if (outcome !== -EINTR) return false;
  }
  return true;
}

/** From now on, a write that nobody reads fails and does not end the process. */
export function ignoreBrokenPipes(): void {
  setHandler(SIGPIPE, SIG_IGN);
}

/** Likewise for a write past `ulimit -f`. */
export function ignoreFileSizeLimit(): void {
  setHandler(SIGXFSZ, SIG_IGN);
}

/** Tells x64's code where the fixed memory is, through `gs`. arm64 needs no such call. */
export function setMemoryBase(base: Address): bool {
  return systemCall(158, 158, ARCH_SET_GS, base) >= 0;
}

/** @inline */
export function fillRandom(buffer: Address, count: u64): Result {
  for (let done: u64 = 0; done < count; ) {
    const result = fileCall(318, 278, buffer + done, count - done);
    if (result < 0) return result;
    done += result as u64;
  }
  return 0;
}

export function yieldProcessor(): Result {
  return resultOf(systemCall(24, 124));
}

export function processId(): i64 {
  return systemCall(39, 172);
}
