// Steps through a call, and at each instruction unwinds back to `probe`. Every frame on the way is compared with a shadow
// stack, which has the registers as they were at each call. For each address it prints "right", "wrong", or "leaves" if the
// walk is right but for some innermost frames, as in a stub that is leaving them.
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include "probe.h"

enum { TRAP_FLAG = 0x100, MOST_FRAMES = 64 };

typedef struct {
  DWORD64 rip, rsp, saved[6];
  int is_anchored;
} Frame;

static Frame shadow[MOST_FRAMES];
static int shadow_count, walked_count, never_returns;
/* The module under test. Addresses are printed from its start, and a JIT's as 0. */
static DWORD64 subject;
static const uint8_t *previous;
static DWORD64 previous_rsp, system_return;

extern char after_system[];
__asm__(".text\n.globl after_system\nafter_system: int3");

static Frame frame_of(const CONTEXT *at) {
  return (Frame){at->Rip, at->Rsp, {at->Rbx, at->Rbp, at->R12, at->R13, at->R14, at->R15}, 0};
}

static uint8_t frame_register(DWORD64 rip) {
  DWORD64 base;
  RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(rip, &base, NULL);
  return entry ? ((uint8_t *)(base + entry->UnwindData))[3] & 15 : 0;
}

/* Windows, unlike Wine, takes a jump that leaves its entry for an epilogue's end, and lets no return pop arguments. */
static int run_epilogue(CONTEXT *at, DWORD64 base, const RUNTIME_FUNCTION *entry) {
  CONTEXT next = *at;
  const uint8_t *code = (uint8_t *)at->Rip;
  if (at->Rip - base - entry->BeginAddress < ((uint8_t *)(base + entry->UnwindData))[1]) return 0;
  if (!memcmp(code, "\x48\x83\xc4", 3)) next.Rsp += (int8_t)code[3], code += 4;
  else if (!memcmp(code, "\x48\x81\xc4", 3)) next.Rsp += *(int32_t *)(code + 3), code += 7;
  else if (!memcmp(code, "\x48\x8d\x63", 3)) next.Rsp = next.Rbx + (int8_t)code[3], code += 4;
  else if (!memcmp(code, "\x48\x8d\xa3", 3)) next.Rsp = next.Rbx + *(int32_t *)(code + 3), code += 7;
  for (int is_high; (code[is_high = *code == 0x41] & 0xf8) == 0x58; code += 1 + is_high, next.Rsp += 8)
    (&next.Rax)[8 * is_high + (code[is_high] & 7)] = *(DWORD64 *)next.Rsp;
  if (*code == 0xe9 || *code == 0xeb) {
    DWORD64 target = (DWORD64)(*code == 0xe9 ? code + 5 + *(int32_t *)(code + 1) : code + 2 + (int8_t)code[1]) - base;
    if (target > entry->BeginAddress && target < entry->EndAddress) return 0;
  } else if (*code != 0xc3 && *code != 0xc2) {
    return 0;
  }
  *at = next;
  return 1;
}

static void unwind(CONTEXT *at, int is_like_windows) {
  DWORD64 base, establisher;
  void *data;
  RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(at->Rip, &base, NULL);
  if (entry && !(is_like_windows && run_epilogue(at, base, entry))) {
    RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, at->Rip, entry, at, &data, &establisher, NULL);
    return;
  }
  at->Rip = *(DWORD64 *)at->Rsp;
  at->Rsp += 8;
}

static const char *judge(CONTEXT at, int is_like_windows) {
  Frame walked[MOST_FRAMES];
  NT_TIB *thread = (NT_TIB *)NtCurrentTeb();
  for (walked_count = 0; at.Rip != (DWORD64)probe_return; walked_count++) {
    if (walked_count == MOST_FRAMES || at.Rsp < (DWORD64)thread->StackLimit || at.Rsp >= (DWORD64)thread->StackBase) return "wrong";
    unwind(&at, is_like_windows);
    walked[walked_count] = frame_of(&at);
    walked[walked_count].is_anchored = frame_register(at.Rip) != 0;
  }
  int same = 0;
  for (; same < walked_count && same < shadow_count; same++) {
    const Frame *found = &walked[walked_count - 1 - same], *wanted = &shadow[same];
    if (found->rip != wanted->rip || (found->rsp != wanted->rsp && !found->is_anchored)) break;
    // r15 holds the context or the instance, which only the stubs between the two sides change.
    if (memcmp(found->saved, wanted->saved, sizeof(DWORD64) * 5)) break;
  }
  uint64_t general[] = {at.Rbx, at.Rbp, at.Rsi, at.Rdi, at.R12, at.R13, at.R14, at.R15};
  if (same == 0 || !(never_returns || are_marked(general, &at.Xmm6))) return "wrong";
  return same == walked_count && same == shadow_count ? "right" : "leaves";
}

static DWORD64 module_of(DWORD64 address) {
  void *base;
  return (DWORD64)RtlPcToFileHeader((void *)address, &base);
}

static int is_call(const uint8_t *code) {
  code += (*code & 0xf0) == 0x40;
  return *code == 0xe8 || (*code == 0xff && (code[1] & 0x38) == 0x10);
}

static LONG CALLBACK on_step(EXCEPTION_POINTERS *exception) {
  CONTEXT *at = exception->ContextRecord;
  if (exception->ExceptionRecord->ExceptionAddress == after_system) {
    at->Rip = system_return;
    shadow_count--;
  } else if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP) {
    return EXCEPTION_CONTINUE_SEARCH;
  } else if (previous && is_call(previous)) {
    shadow[shadow_count] = frame_of(at);
    shadow[shadow_count].rip = *(DWORD64 *)at->Rsp;
    shadow[shadow_count++].rsp = previous_rsp;
  } else if (previous && (*previous == 0xc3 || *previous == 0xc2)) {
    shadow_count = walked_count - 1;
  }
  previous = (uint8_t *)at->Rip;
  previous_rsp = at->Rsp;
  at->EFlags &= ~TRAP_FLAG;
  if (at->Rip == (DWORD64)probe_return) return EXCEPTION_CONTINUE_EXECUTION;

  DWORD64 module = module_of(at->Rip);
  if (module != 0 && module != subject && module != (DWORD64)GetModuleHandle(NULL)) {
    // The system's code runs in one go.
    system_return = *(DWORD64 *)at->Rsp;
    *(char **)at->Rsp = after_system;
    return EXCEPTION_CONTINUE_EXECUTION;
  }
  for (int is_like_windows = 1; shadow_count > 0 && is_like_windows >= 0; is_like_windows--) {
    const char *verdict = judge(*at, is_like_windows);
    if (module == 0 || module == subject) printf("%llx %s\n", module ? at->Rip - module : 0, verdict);
  }
  at->EFlags |= TRAP_FLAG;
  return EXCEPTION_CONTINUE_EXECUTION;
}

static void *stepper;

/* `returns`: the callee will, and so keeps all registers for its caller. */
static uint64_t step_through(void *code, void *a, void *b, void *c, int returns) {
  if (!stepper) stepper = AddVectoredExceptionHandler(1, on_step);
  shadow_count = 0;
  previous = NULL;
  never_returns = !returns;
  probe_flags = TRAP_FLAG;
  return probe(code, a, b, c);
}
