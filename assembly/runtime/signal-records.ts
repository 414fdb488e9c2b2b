// Linux's numbers and records for signals.

export const SIGILL: i32 = 4;
export const SIGBUS: i32 = 7;
export const SIGFPE: i32 = 8;
export const SIGSEGV: i32 = 11;
export const SIGPIPE: i32 = 13;
export const SIGALRM: i32 = 14;
export const SIGXFSZ: i32 = 25;

export const SIG_DFL: u64 = 0;
export const SIG_IGN: u64 = 1;
export const SA_SIGINFO: u64 = 0x4;
export const SA_RESTORER: u64 = 0x0400_0000;
export const SA_ONSTACK: u64 = 0x0800_0000;
export const SA_NODEFER: u64 = 0x4000_0000;
export const SA_RESETHAND: u64 = 0x8000_0000;

// Offsets in the kernel's siginfo and ucontext.
export const INFO_CODE: u64 = 8;
export const INFO_ADDRESS: u64 = 16;
export const SIGNAL_STACK_START: u64 = 16;
export const X64_FIRST_ARGUMENT: u64 = 104;
export const X64_CONTEXT_REGISTER: u64 = 96;
export const X64_STACK_POINTER: u64 = 160;
export const X64_PROGRAM_COUNTER: u64 = 168;
export const ARM64_FIRST_ARGUMENT: u64 = 184;
export const ARM64_CONTEXT_REGISTER: u64 = 400;
export const ARM64_LINK_REGISTER: u64 = 424;
export const ARM64_STACK_POINTER: u64 = 432;
export const ARM64_PROGRAM_COUNTER: u64 = 440;

@unmanaged
export class SignalAction {
  handler!: u64;
  flags!: u64;
  restorer!: u64;
  mask!: u64;
}
