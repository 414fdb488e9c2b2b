// A DLL in a host on Windows. `fast` is `alpha` with guard regions.
#include <windows.h>

#include "alpha.h"
#include "fast.h"
#include "../library/programs/check.h"
#include "probe.h"

/* Like `twice`, but it writes over its shadow space and every register that it may. */
gyre_status spoil(void *user, alpha_instance *instance, int32_t value, int32_t *out);
__asm__(".text\nspoil: lea (%r8,%r8), %eax\n mov %eax, (%r9)\n"
        ".irp n, 8, 16, 24, 32\n movq $-1, \\n(%rsp)\n.endr\n"
        ".irp r, rcx, rdx, r8, r9, r10, r11\n mov $-1, %\\r\n.endr\n"
        ".irp n, 0,1,2,3,4,5\n pcmpeqd %xmm\\n, %xmm\\n\n.endr\n"
        "lea 8(%rsp), %rax\n and $15, %eax\n ret");

static void *function_of(const char *name) { return (void *)GetProcAddress(GetModuleHandleA("alpha.dll"), name); }

static gyre_status call_probed(const char *name, void *instance, intptr_t argument) {
  // The upper half of an `int` may hold anything.
  gyre_status status = (gyre_status)probe(function_of(name), instance, (void *)((uint32_t)argument | 0x5a5a5a5aULL << 32), &result);
  CHECK(are_marked(kept_general, kept_vectors));
  return status;
}

static gyre_status ask_again(void *user, alpha_instance *instance, int32_t value, int32_t *out) {
  if (value == 0) return spoil(user, instance, 50, out);
  gyre_status status = call_probed("alpha_call_ask", instance, value - 1);
  *out = result;
  return status;
}

CASE("a call keeps every saved register, through callbacks, traps and exceptions") {
  alpha_instance *alpha = create_alpha(store, spoil);
  GIVES(call_probed("alpha_call_ask", alpha, 20), 41);
  GIVES(call_probed("alpha_call_ask", create_alpha(store, ask_again), 3), 104);
  EQUAL(call_probed("alpha_call_load", alpha, -1), GYRE_MEMORY_OUT_OF_BOUNDS);
  EQUAL(call_probed("alpha_call_recurse", alpha, -1), GYRE_STACK_OVERFLOW);
  EQUAL(call_probed("alpha_call_throw", alpha, 1), GYRE_UNCAUGHT_EXCEPTION);
  GIVES(call_probed("alpha_call_grow", alpha, 1), 1);
}

CASE("every function of the interface keeps them too") {
  gyre_store *own;
  OK((gyre_status)probe(function_of("alpha_store_create"), &own, NULL, NULL));
  CHECK(are_marked(kept_general, kept_vectors));
  alpha_instance *alpha = create_alpha(own, twice);
  CHECK((void *)probe(function_of("alpha_get_memory"), alpha, NULL, NULL) == alpha_get_memory(alpha));
  CHECK(are_marked(kept_general, kept_vectors));
  OK((gyre_status)probe(function_of("alpha_store_destroy"), own, NULL, NULL));
  CHECK(are_marked(kept_general, kept_vectors));
}

static gyre_status find_probe(void *user, alpha_instance *instance, int32_t value, int32_t *out) {
  (void)user, (void)instance, (void)value;
  void *frames[32];
  *out = 0;
  for (int i = CaptureStackBackTrace(0, 32, frames, NULL) - 1; i >= 0; i--) *out += frames[i] == probe_return;
  return GYRE_OK;
}

CASE("the system walks from a callback through the guest to its caller") {
  GIVES(call_probed("alpha_call_ask", create_alpha(store, find_probe), 0), 2);
}

static DWORD WINAPI overflow(void *alpha) {
  EQUAL(alpha_call_recurse(alpha, -1, &result), GYRE_STACK_OVERFLOW);
  GIVES(alpha_call_ask(alpha, 2, &result), 5);
  return 0;
}

static void *first_fiber;

static void WINAPI overflow_in_fiber(void *alpha) {
  overflow(alpha);
  SwitchToFiber(first_fiber);
}

CASE("a recursion traps before the end of a thread's or a fiber's stack, whatever the limit") {
  alpha_instance *alpha = create_alpha(store, twice);
  alpha_store_limit_stack(store, UINT64_MAX);
  overflow(alpha);
  WaitForSingleObject(CreateThread(NULL, 256 << 10, overflow, alpha, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL), INFINITE);
  first_fiber = ConvertThreadToFiber(NULL);
  SwitchToFiber(CreateFiberEx(0, 256 << 10, 0, overflow_in_fiber, alpha));
}

static int host_faults;

static LONG CALLBACK open_page(EXCEPTION_POINTERS *exception) {
  host_faults++;
  VirtualAlloc((void *)exception->ExceptionRecord->ExceptionInformation[1], 1, MEM_COMMIT, PAGE_READWRITE);
  return EXCEPTION_CONTINUE_EXECUTION;
}

static gyre_status touch_guard(void *user, fast_instance *instance, int32_t offset, int32_t *out) {
  (void)user;
  *out = ((volatile uint8_t *)fast_memory_data(fast_get_memory(instance)))[offset];
  return GYRE_OK;
}

CASE("with guard regions, the handler takes a guest's faults and passes on the host's") {
  AddVectoredExceptionHandler(1, open_page);
  fast_imports imports = {.import_host_twice = {.callback = touch_guard}, .import_host_mix = {.untyped = unused}};
  fast_instance *fast;
  OK(fast_instance_create(store, &imports, NULL, &fast));
  for (int i = 1; i <= 3; i++) {
    FAILS(fast_call_load(fast, 65533, &result), GYRE_MEMORY_OUT_OF_BOUNDS,
          "out of bounds memory access in function 5, for address 0x10000");
    GIVES(fast_call_ask(fast, i << 20, &result), 1);
    EQUAL(host_faults, i);
  }
}
