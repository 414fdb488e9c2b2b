// Guard regions. `fast` is alpha with them, and `swift` is beta with them.
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "alpha.h"
#include "fast.h"
#include "swift.h"
#include "check.h"

static sigjmp_buf recovery;
static void *volatile fault_address;

static void recover(int signal, siginfo_t *info, void *machine) {
  (void)signal, (void)machine;
  fault_address = info->si_addr;
  siglongjmp(recovery, 1);
}

static gyre_status touch_guard(void *user, fast_instance *instance, int32_t offset, int32_t *out) {
  (void)user;
  volatile uint8_t *guard = fast_memory_data(fast_get_memory(instance)) + offset;
  if (!sigsetjmp(recovery, 1)) *guard = 1;
  *out = fault_address == guard;
  return GYRE_OK;
}

static fast_instance *create_fast(void) {
  fast_imports imports = {.import_host_twice = {.callback = touch_guard}, .import_host_mix = {.untyped = unused}};
  fast_instance *instance;
  OK(fast_instance_create(store, &imports, NULL, &instance));
  return instance;
}

CASE("the handler takes a guest's faults and passes on the host's") {
  struct sigaction action = {.sa_sigaction = recover, .sa_flags = SA_SIGINFO}, first, second;
  sigaction(SIGSEGV, &action, NULL);
  fast_instance *fast = create_fast();
  for (int i = 0; i < 3; i++) {
    FAILS(fast_call_load(fast, 65533, &result), GYRE_MEMORY_OUT_OF_BOUNDS,
          "out of bounds memory access in function 5, for address 0x10000");
    GIVES(fast_call_ask(fast, 70000 + i, &result), 2);
  }
  sigaction(SIGSEGV, NULL, &first);
  create_fast();
  sigaction(SIGSEGV, NULL, &second);
  CHECK(first.sa_sigaction == second.sa_sigaction);
}

CASE("without an earlier handler, the host's own fault ends it as before") {
  create_fast();
  for (int is_sent = 0; is_sent < 2; is_sent++) {
    if (fork() == 0) {
      setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
      close(STDERR_FILENO);
      if (is_sent) raise(SIGSEGV);
      else *(volatile int *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
      _exit(0);
    }
    int status;
    wait(&status);
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
  }
}

CASE("code that relies on guard regions takes only a memory that has them") {
  alpha_instance *alpha = create_alpha(store, twice);
  swift_imports imports = {
      .import_alpha_add = {.item = alpha_instance_find(alpha, "add", 3)},
      .import_alpha_memory = {.item = alpha_get_memory(alpha)},
      .import_alpha_table = {.item = alpha_get_table(alpha)},
      .import_alpha_counter = {.item = alpha_get_counter(alpha)},
      .import_alpha_error = {.item = alpha_get_error(alpha)},
  };
  swift_instance *swift;
  FAILS(swift_instance_create(store, &imports, NULL, &swift), GYRE_INCOMPATIBLE_IMPORT,
        "the import \"alpha\" \"memory\" has no guard regions, which this library relies on");
  gyre_type type = {.kind = GYRE_MEMORY, .minimum = 1, .maximum = 1};
  OK(swift_extern_create(store, &type, NULL, &imports.import_alpha_memory.item));
  OK(swift_instance_create(store, &imports, NULL, &swift));
  FAILS(swift_call_store_sum(swift, -4, 0), GYRE_MEMORY_OUT_OF_BOUNDS,
        "out of bounds memory access in function 2, for address 0xfffffffc");
}
