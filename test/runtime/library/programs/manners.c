// What a library leaves alone in its host. `quick` is `probe` at -O0 with guard regions, and `tight` has compact memories.
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "alpha.h"
#include "probe.h"
#include "quick.h"
#include "tight.h"
#include "check.h"

enum { MEBIBYTE = 1 << 20, LEAST_NORMAL = 0x800000 };

static const gyre_wasi GRANTS = {0};

static probe_instance *create_probe(gyre_status (*callback)(void *, probe_instance *, int32_t, int32_t *)) {
  probe_imports imports = {.import_host_call = {.callback = callback, .untyped = unused}};
  probe_instance *probe;
  OK(probe_instance_create(store, &imports, &GRANTS, &probe));
  return probe;
}

static quick_instance *create_quick(void) {
  quick_imports imports = {.import_host_call = {.untyped = unused}};
  quick_instance *quick;
  OK(quick_instance_create(store, &imports, &GRANTS, &quick));
  return quick;
}

static gyre_status descend(void *user, alpha_instance *instance, int32_t depth, int32_t *out) {
  (void)user;
  return alpha_call_ask(instance, depth, out);
}

static void *recurse_endlessly(void *argument) {
  alpha_instance *alpha = create_alpha(store, descend);
  GIVES(alpha_call_recurse(alpha, 10000, &result), 10000);
  EQUAL(alpha_call_recurse(alpha, -1, &result), GYRE_STACK_OVERFLOW);
  EQUAL(alpha_call_ask(alpha, 0, &result), GYRE_STACK_OVERFLOW);
  return argument;
}

CASE("endless recursion, also through callbacks, is a status on the smallest thread") {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  EQUAL(pthread_attr_setstacksize(&attributes, (size_t)sysconf(_SC_THREAD_STACK_MIN)), 0);
  EQUAL(pthread_create(&thread, &attributes, recurse_endlessly, NULL), 0);
  EQUAL(pthread_join(thread, NULL), 0);
}

static char *callers_frame;

static gyre_status use_much_stack(void *user, alpha_instance *instance, int32_t depth, int32_t *out) {
  (void)user;
  CHECK((uintptr_t)(callers_frame - (char *)__builtin_frame_address(0)) < 8192);
  if (depth > 0) return alpha_call_ask(instance, depth - 1, out);
  volatile char *much = __builtin_alloca(3 * MEBIBYTE);
  for (int i = 3 * MEBIBYTE - 1; i >= 0; i -= 1024) much[i] = 1;
  *out = 0;
  return GYRE_OK;
}

CASE("callbacks run on the caller's own stack") {
  callers_frame = __builtin_frame_address(0);
  GIVES(alpha_call_ask(create_alpha(store, use_much_stack), 3, &result), 4);
}

static gyre_status use_much_stack_deep_down(void *user, alpha_instance *instance, int32_t depth, int32_t *out) {
  if (depth > 0) return alpha_call_ask(instance, depth - 1, out);
  callers_frame = __builtin_frame_address(0);
  return use_much_stack(user, instance, 0, out);
}

CASE("a deeply nested callback has as much stack as on a main thread") {
  GIVES(alpha_call_ask(create_alpha(store, use_much_stack_deep_down), 300, &result), 301);
}

#ifdef __x86_64__
enum { ODD_MODE = 0xc040 }; // flushes subnormals to zero, and rounds up
static unsigned float_mode(void) { return (__builtin_ia32_stmxcsr() & ~0x3fu) ^ 0x1f80; }
static void set_float_mode(unsigned mode) { __builtin_ia32_ldmxcsr(mode ^ 0x1f80); }
#else
enum { ODD_MODE = 0x1400000 };
static unsigned float_mode(void) { return __builtin_aarch64_get_fpcr(); }
static void set_float_mode(unsigned mode) { __builtin_aarch64_set_fpcr(mode); }
#endif

static unsigned mode_in_callback;

static gyre_status flip_float_mode(void *user, probe_instance *instance, int32_t value, int32_t *out) {
  (void)user, (void)instance;
  mode_in_callback = float_mode();
  set_float_mode(float_mode() ^ ODD_MODE);
  *out = value;
  return GYRE_OK;
}

CASE("host and guest each keep their floating-point mode") {
  probe_instance *probe = create_probe(flip_float_mode);
  set_float_mode(ODD_MODE);
  GIVES(probe_call_half(probe, LEAST_NORMAL + 1, &result), LEAST_NORMAL / 2);
  EQUAL(probe_call_fail(probe, 0, &result), GYRE_MEMORY_OUT_OF_BOUNDS);
  EQUAL(float_mode(), ODD_MODE);
  for (unsigned before = ODD_MODE, round = 0; round < 2; before = 0, round++) {
    GIVES(probe_call_ask_then_halve(probe, LEAST_NORMAL + 1, &result), LEAST_NORMAL / 2);
    EQUAL(mode_in_callback, before);
    EQUAL(float_mode(), before ^ ODD_MODE);
  }
}

static void expect_backtrace(const char *expected) {
  gyre_frame frames[40];
  char found[1024] = "";
  for (size_t i = 0, count = probe_store_backtrace(store, frames, 40); i < count; i++) {
    sprintf(found + strlen(found), "%zu:%s ", frames[i].function_index, frames[i].name);
  }
  expect_equal(strcmp(found, expected), 0, __FILE__, __LINE__, found);
}

static gyre_status fail_within(void *user, probe_instance *instance, int32_t how, int32_t *out) {
  (void)user;
  return how == 3 ? probe_store_fail(store, "no") : probe_call_fail(instance, 0, out);
}

CASE("every failure of a guest has a backtrace") {
  probe_instance *probe = create_probe(fail_within);
  EQUAL(probe_call_fail(probe, 2, &result), GYRE_UNCAUGHT_EXCEPTION);
  expect_backtrace("7:middle 8:outer ");
  EQUAL(probe_call_fail(probe, 0, &result), GYRE_MEMORY_OUT_OF_BOUNDS);
  expect_backtrace("6:inner 7:middle 8:outer ");
  EQUAL(probe_call_fail(probe, 1, &result), GYRE_MEMORY_OUT_OF_BOUNDS);
  expect_backtrace("7:middle 8:outer ");
  FAILS(probe_call_fail(probe, 3, &result), GYRE_HOST_ERROR, "no");
  expect_backtrace("7:middle 8:outer ");
  EQUAL(probe_call_fail(probe, 4, &result), GYRE_MEMORY_OUT_OF_BOUNDS);
  expect_backtrace("6:inner 7:middle 8:outer 7:middle 8:outer ");
  EQUAL(quick_call_fail(create_quick(), 0, &result), GYRE_MEMORY_OUT_OF_BOUNDS);
  expect_backtrace("6:inner 7:middle 8:outer ");

  gyre_frame frames[40];
  EQUAL(probe_call_endless(probe), GYRE_STACK_OVERFLOW);
  EQUAL(probe_store_backtrace(store, frames, 40), 32);
  EQUAL(probe_store_backtrace(store, frames, 2), 2);
  EQUAL(probe_function_call(store, NULL, NULL), GYRE_NULL_FUNCTION_REFERENCE);
  expect_backtrace("");
}

CASE("a trap after an uncaught exception names its own function") {
  alpha_instance *alpha = create_alpha(store, twice);
  EQUAL(alpha_call_throw(alpha, 1, &result), GYRE_UNCAUGHT_EXCEPTION);
  FAILS(alpha_call_divide(alpha, 1, 0, &result), GYRE_DIVISION_BY_ZERO, "integer divide by zero in function 4");
}

static sig_atomic_t handler_runs;
static void *culprit;

static void count_run(int number) {
  if (++handler_runs > 1) _exit(1);
  (void)number;
}

static void look_for_culprit(int number) {
  void *frames[32];
  for (int i = 0, count = backtrace(frames, 32); i < count; i++) {
    if (frames[i] == culprit) _exit(0);
  }
  _exit(number);
}

__attribute__((noinline)) static void fault(void) {
  culprit = __builtin_return_address(0);
  *(volatile int *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

CASE("a one-shot handler runs once, and guests' faults stay traps after it") {
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = count_run, .sa_flags = (int)SA_RESETHAND}, NULL);
  quick_instance *quick = create_quick();
  EQUAL(quick_call_touch(quick, -1), GYRE_MEMORY_OUT_OF_BOUNDS);
  raise(SIGSEGV);
  EQUAL(handler_runs, 1);
  EQUAL(quick_call_touch(quick, -1), GYRE_MEMORY_OUT_OF_BOUNDS);
  if (fork() == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    close(STDERR_FILENO);
    fault();
  }
  int status;
  wait(&status);
  CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}

CASE("the backtrace of the host's crash handler reaches the code that faulted") {
  signal(SIGSEGV, look_for_culprit);
  create_quick();
  fault();
  abort();
}

/** Whether the kernel's line with this label, for the mapping around an address, has a word. */
static int mapping_has(void *address, const char *label, const char *word) {
  FILE *maps = fopen("/proc/self/smaps", "r");
  char line[512];
  int is_inside = 0, has = 0;
  for (unsigned long start, end; fgets(line, sizeof line, maps);) {
    if (sscanf(line, "%lx-%lx ", &start, &end) == 2) is_inside = (uintptr_t)address - start < end - start;
    if (is_inside && strstr(line, label) && strstr(line, word)) has = 1;
  }
  fclose(maps);
  return has;
}

CASE("natively, only the part of a memory that heaps fill may have huge pages") {
  if (access("/sys/kernel/mm/transparent_hugepage", F_OK) != 0) return;
  uint8_t *bytes = probe_memory_data(probe_get_memory(create_probe(NULL)));
  CHECK(mapping_has(bytes + 5 * MEBIBYTE, "VmFlags", " nh"));
  CHECK(mapping_has(bytes + 40 * MEBIBYTE, "VmFlags", " hg"));
}

CASE("speculation finds nothing within reach of an index, unless the code confines it") {
  probe_store_limit_memory(store, 200 * MEBIBYTE);
  long before = mapped_pages();
  uint8_t *bytes = probe_memory_data(probe_get_memory(create_probe(NULL)));
  CHECK(mapped_pages() - before > (4096L + 32) * MEBIBYTE / 4096);
  CHECK(mapping_has(bytes + (4096L + 31) * MEBIBYTE, "-", " ---p "));

  before = mapped_pages();
  tight_imports imports = {.import_host_call = {.untyped = unused}};
  tight_instance *tight;
  OK(tight_instance_create(store, &imports, &GRANTS, &tight));
  CHECK(mapped_pages() - before < 210 * MEBIBYTE / 4096);
  OK(tight_call_touch(tight, 64 * MEBIBYTE - 4));
  EQUAL(tight_memory_data(tight_get_memory(tight))[64 * MEBIBYTE - 4], 1);
  EQUAL(tight_call_touch(tight, 64 * MEBIBYTE - 3), GYRE_MEMORY_OUT_OF_BOUNDS);
}

CASE("a guest's clock is the host's") {
  probe_instance *probe = create_probe(NULL);
  struct timespec before, after;
  int64_t guests;
  clock_gettime(CLOCK_MONOTONIC, &before);
  OK(probe_call_now(probe, &guests));
  clock_gettime(CLOCK_MONOTONIC, &after);
  CHECK(guests >= before.tv_sec * 1000000000LL + before.tv_nsec && guests <= after.tv_sec * 1000000000LL + after.tv_nsec);
}

CASE("as root, the timeout's thread has no privileges that the host could give up") {
  alpha_instance *alpha = create_alpha(store, twice);
  OK(alpha_store_set_timeout(store, 300000000));
  EQUAL(prctl(PR_GET_DUMPABLE), 1);
  EQUAL(setgid(65534) || setuid(65534), 0);
  DIR *threads = opendir("/proc/self/task");
  for (struct dirent *thread; (thread = readdir(threads));) {
    char path[300], line[300];
    snprintf(path, sizeof path, "/proc/self/task/%s/status", thread->d_name);
    FILE *status = fopen(path, "r");
    while (status && fgets(line, sizeof line, status)) {
      if (strstr(line, "Uid:") == line || strstr(line, "Gid:") == line) CHECK(!strstr(line, "\t0"));
      if (strstr(line, "CapPrm:") == line) CHECK(strstr(line, "\t0000000000000000"));
    }
  }
  EQUAL(alpha_call_spin(alpha), GYRE_INTERRUPTED);
}
