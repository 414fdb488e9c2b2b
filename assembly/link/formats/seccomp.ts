// Writes an executable's seccomp filter. It admits the calls that the linked runtime makes, and ends the process at any
// other. The tables here only take from that: where one is out of date, it cannot admit more. See seccomp(2).

import { FilterInstruction } from "../../model/abi/wall";
import { Directory, Options } from "../../model/options";
import { Architecture } from "../../model/platform";
import { ByteWriter } from "../../support/byte-writer";
import { CodeLayout, Role } from "../code-layout";

const LOAD_WORD: u16 = 0x20;
const AND: u16 = 0x54;
const JUMP_IF_EQUAL: u16 = 0x15;
const RETURN: u16 = 0x06;

const KILL_PROCESS: u32 = 0x8000_0000;
const ALLOW: u32 = 0x7fff_0000;
const FAIL_WITH_EACCES: u32 = 0x0005_0000 | 13;

// Offsets in `seccomp_data`.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;
const AUDIT_ARCH_X86_64: u32 = 0xc000_003e;
const AUDIT_ARCH_AARCH64: u32 = 0xc000_00b7;

// Each call is a pair: its number on x64, and on arm64.
/**
 * restart_syscall and rt_sigreturn, which the kernel has a process make, and -1, by which a tracer has it skip a call.
 * The vDSO falls back on a call that is linked.
 */
const IMPLIED: u32[] = [219, 128, 15, 139, 0xffff_ffff, 0xffff_ffff];
/** connect, bind, listen, accept4, sendto */
const NEED_NETWORK: u32[] = [42, 203, 49, 200, 50, 201, 288, 242, 44, 206];
/** openat, openat2, newfstatat, readlinkat */
const NEED_DIRECTORY: u32[] = [257, 56, 437, 437, 262, 79, 267, 78];
/** mkdirat, unlinkat, renameat, linkat, symlinkat, utimensat */
const NEED_WRITABLE_DIRECTORY: u32[] = [258, 34, 263, 35, 264, 38, 265, 37, 266, 36, 280, 88];

/** Some bits of an argument must have one of a few values. The kernel heeds only the lower 32 of each. */
class Condition {
  constructor(
    readonly call: u32[],
    readonly argument: u32,
    readonly mask: u32,
    readonly values: u32[],
  ) {}
}

const ALL_BITS: u32 = 0xffff_ffff;
const PROT_EXEC: u32 = 4;

const CONDITIONS: Condition[] = [
  // mmap and mprotect make no new code.
  new Condition([9, 222], 2, PROT_EXEC, [0]),
  new Condition([10, 226], 2, PROT_EXEC, [0]),
  // clone: a thread, and no process.
  new Condition([56, 220], 0, ALL_BITS, [0x0035_0f00]),
  // ioctl: TCGETS or FIONREAD. Another could type into the terminal.
  new Condition([16, 29], 1, ALL_BITS, [0x5401, 0x541b]),
  // fcntl: F_GETFL or F_SETFL. Another could signal a process.
  new Condition([72, 25], 1, ALL_BITS, [3, 4]),
  // socket: IPv4 or IPv6, a stream or datagrams, and so TCP or UDP.
  new Condition([41, 198], 0, ALL_BITS, [2, 10]),
  new Condition([41, 198], 1, 0xf, [1, 2]),
  new Condition([41, 198], 2, ALL_BITS, [0]),
  // sendto: MSG_NOSIGNAL. MSG_FASTOPEN would connect past Landlock.
  new Condition([44, 206], 3, ALL_BITS, [0x4000]),
];

/** For the code that has been placed so far. Gives `FilterInstruction`s. */
export function writeFilter(layout: CodeLayout, options: Options): ByteWriter {
  const column = i32(options.platform.architecture === Architecture.Arm64);
  const calls = new Set<u32>();
  addCalls(calls, IMPLIED, column);
  for (let i = 0; i < layout.placements.length; i++) {
    const placement = layout.placements[i];
    if (placement.role !== Role.RuntimeFunction) continue;
    const own = layout.runtime.systemCalls.get(placement.index);
    for (let j = 0; j < own.length; j++) calls.add(own[j]);
  }
  const withheld = new Set<u32>();
  if (options.grantedNetworks.length === 0) addCalls(withheld, NEED_NETWORK, column);
  if (options.directories.length === 0) addCalls(withheld, NEED_DIRECTORY, column);
  if (options.directories.every((directory: Directory): bool => directory.isReadOnly))
    addCalls(withheld, NEED_WRITABLE_DIRECTORY, column);
  return new FilterWriter(column).write(calls.values(), withheld);
}

function addCalls(calls: Set<u32>, pairs: u32[], column: i32): void {
  for (let i = column; i < pairs.length; i += 2) calls.add(pairs[i]);
}

class FilterWriter {
  private readonly code: ByteWriter = new ByteWriter();

  constructor(private readonly column: i32) {}

  /** The kernel remembers the verdict for a call that has no conditions, so the order does not matter for speed. */
  write(calls: u32[], withheld: Set<u32>): ByteWriter {
    // x64 also takes the calls of i386, whose numbers mean other things.
    this.add(LOAD_WORD, ARCHITECTURE);
    this.demandOneOf([this.column === 0 ? AUDIT_ARCH_X86_64 : AUDIT_ARCH_AARCH64]);
    this.add(LOAD_WORD, NUMBER);
    const allowed: u32[] = [];
    const refused: u32[] = [];
    for (let i = 0; i < calls.length; i++) {
      if (withheld.has(calls[i])) refused.push(calls[i]);
      else if (!this.addConditions(calls[i])) allowed.push(calls[i]);
    }
    for (let i = 0; i < refused.length; i++)
      this.add(JUMP_IF_EQUAL, refused[i], refused.length - i + allowed.length + 1);
    this.demandOneOf(allowed);
    this.add(RETURN, ALLOW);
    this.add(RETURN, FAIL_WITH_EACCES);
    return this.code;
  }

  /** Returns false if the call has none. */
  private addConditions(call: u32): bool {
    const test = new FilterWriter(this.column);
    for (let i = 0; i < CONDITIONS.length; i++) {
      const condition = CONDITIONS[i];
      if (condition.call[this.column] !== call) continue;
      test.add(LOAD_WORD, ARGUMENTS + 8 * condition.argument);
      if (condition.mask !== ALL_BITS) test.add(AND, condition.mask);
      test.demandOneOf(condition.values);
    }
    if (test.code.length === 0) return false;
    test.add(RETURN, ALLOW);
    this.add(JUMP_IF_EQUAL, call, 0, test.code.length / (offsetof<FilterInstruction>() as i32));
    this.code.bytes(test.code.start, test.code.length);
    return true;
  }

  private demandOneOf(values: u32[]): void {
    for (let i = 0; i < values.length; i++) this.add(JUMP_IF_EQUAL, values[i], values.length - i);
    this.add(RETURN, KILL_PROCESS);
  }

  private add(code: u16, operand: u32, ifTrue: i32 = 0, ifFalse: i32 = 0): void {
    assert(max(ifTrue, ifFalse) <= (u8.MAX_VALUE as i32));
    const instruction = changetype<FilterInstruction>(this.code.extend(offsetof<FilterInstruction>() as i32));
    instruction.code = code;
    instruction.ifTrue = ifTrue as u8;
    instruction.ifFalse = ifFalse as u8;
    instruction.operand = operand;
  }
}
