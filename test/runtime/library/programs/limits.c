// Limits, interruption, threads and leaks.
#include <pthread.h>
#include <time.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#endif

#include "alpha.h"
#include "check.h"

enum { MILLISECOND = 1000000, PAGE = 65536 };

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

CASE("the limit on memory covers all memories and tables of a store") {
  alpha_store_limit_memory(store, 5 * PAGE);
  alpha_instance *first = create_alpha(store, twice), *second = create_alpha(store, twice);
  GIVES(alpha_call_grow(first, 3, &result), -1);
  GIVES(alpha_call_grow(first, 2, &result), 1);
  GIVES(alpha_call_grow(second, 1, &result), -1);
  GIVES(alpha_call_grow_table(second, 10000, &result), -1);
  GIVES(alpha_call_grow_table(second, 1000, &result), 4);
  alpha_imports imports = {.import_host_twice = {.callback = twice}, .import_host_mix = {.untyped = unused}};
  FAILS(alpha_instance_create(store, &imports, NULL, &second), GYRE_OUT_OF_RESOURCES,
        "out of memory for a memory's first pages, or past the limit on memory");
}

#ifndef _WIN32
CASE("a lack of address space is an error like any other") {
  gyre_type vast = {.kind = GYRE_MEMORY, .is_64_bit = 1, .maximum = GYRE_NO_MAXIMUM};
  gyre_extern *memory;
  setrlimit(RLIMIT_AS, &(struct rlimit){8ULL << 30, 8ULL << 30});
  FAILS(alpha_extern_create(store, &vast, NULL, &memory), GYRE_OUT_OF_RESOURCES,
        "cannot reserve the address space for a memory; raise the limit with `ulimit -v` or vm.max_map_count");
  GIVES(alpha_call_ask(create_alpha(store, twice), 2, &result), 5);
}
#endif

CASE("a timeout stops a loop, tail calls and a wide recursion") {
  alpha_instance *alpha = create_alpha(store, twice);
  long long start = now();
  OK(alpha_store_set_timeout(store, 50 * MILLISECOND));
  FAILS(alpha_call_spin(alpha), GYRE_INTERRUPTED, "interrupted in function 16");
  CHECK(now() - start >= 50 * MILLISECOND);
  OK(alpha_store_set_timeout(store, MILLISECOND));
  EQUAL(alpha_call_spin_by_tail_calls(alpha), GYRE_INTERRUPTED);
  OK(alpha_store_set_timeout(store, MILLISECOND));
  EQUAL(alpha_call_branch_out(alpha, 100), GYRE_INTERRUPTED);
  OK(alpha_call_branch_out(alpha, 10));

  OK(alpha_store_set_timeout(store, 1));
  usleep(20000);
  OK(alpha_store_set_timeout(store, UINT64_MAX));
  OK(alpha_call_branch_out(alpha, 10));
}

#ifndef _WIN32
CASE("the child of a fork can destroy a store that has a timeout") {
  OK(alpha_store_set_timeout(store, UINT64_MAX));
  int status;
  if (fork() == 0) return;
  wait(&status);
  EQUAL(status, 0);
}
#endif

static void *interrupt_soon(void *argument) {
  usleep(10000);
  alpha_store_interrupt(argument);
  return NULL;
}

static gyre_status spin_and_shrug(void *user, alpha_instance *instance, int32_t value, int32_t *out) {
  EQUAL(alpha_call_spin(instance), GYRE_INTERRUPTED);
  EQUAL(alpha_call_spin(instance), GYRE_INTERRUPTED);
  return twice(user, instance, value, out);
}

CASE("another thread's interruption lasts until it has ended an outermost call") {
  alpha_instance *alpha = create_alpha(store, spin_and_shrug);
  pthread_t thread;
  pthread_create(&thread, NULL, interrupt_soon, store);
  gyre_status status = alpha_call_ask(alpha, 1, &result);
  pthread_join(thread, NULL);
  if (status == GYRE_OK) status = alpha_call_spin(alpha);
  EQUAL(status, GYRE_INTERRUPTED);
  OK(alpha_call_branch_out(alpha, 5));
}

static void *work_alone(void *argument) {
  int32_t number = (int32_t)(intptr_t)argument;
  gyre_store *own;
  OK(alpha_store_create(&own));
  alpha_instance *alpha = create_alpha(own, twice);
  for (int i = 0; i < 2000; i++) {
    GIVES(alpha_call_count(alpha, &result), 6 + i);
    GIVES(alpha_call_ask(alpha, number, &result), 2 * number + 1);
    EQUAL(alpha_call_throw(alpha, number, &result), GYRE_UNCAUGHT_EXCEPTION);
    if (i % 100 == 0) EQUAL(alpha_call_recurse(alpha, -1, &result), GYRE_STACK_OVERFLOW);
  }
  OK(alpha_store_set_timeout(own, MILLISECOND));
  EQUAL(alpha_call_spin(alpha), GYRE_INTERRUPTED);
  alpha_store_destroy(own);
  return NULL;
}

CASE("eight threads run eight instances") {
  pthread_t threads[8];
  for (intptr_t i = 0; i < 8; i++) pthread_create(&threads[i], NULL, work_alone, (void *)i);
  for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
}

#ifndef _WIN32
CASE("rounds of create, trap and destroy leak nothing") {
  int rounds = atoi(getenv("ROUNDS")), threads = count_entries("/proc/self/task");
  mapped_pages();
  long before = mapped_pages();
  for (int round = 0; round < rounds; round++) {
    gyre_store *own;
    OK(alpha_store_create(&own));
    alpha_instance *alpha = create_alpha(own, twice);
    EQUAL(alpha_call_load(alpha, -1, &result), GYRE_MEMORY_OUT_OF_BOUNDS);
    if (round % 1000 == 0) {
      EQUAL(alpha_call_throw(alpha, 1, &result), GYRE_UNCAUGHT_EXCEPTION);
      OK(alpha_store_set_timeout(own, UINT64_MAX));
      for (int i = 0; i < 100; i++) create_alpha(own, twice);
    }
    alpha_store_destroy(own);
  }
  EQUAL(mapped_pages(), before);
  for (int tries = 0; tries < 500 && count_entries("/proc/self/task") != threads; tries++) usleep(10000);
  EQUAL(count_entries("/proc/self/task"), threads);
}
#endif

CASE("an instance with no store gets one, which ends with it or with its failure") {
  mapped_pages();
  long before = mapped_pages();
  alpha_instance *alpha = create_alpha(NULL, twice);
  GIVES(alpha_call_ask(alpha, 2, &result), 5);
  alpha_instance_destroy(create_alpha(alpha_instance_store(alpha), twice));
  GIVES(alpha_call_ask(alpha, 3, &result), 7);
  alpha_instance_destroy(alpha);
  EQUAL(alpha_instance_create(NULL, NULL, NULL, &alpha), GYRE_MISSING_IMPORT);
  CHECK(alpha == NULL);
  alpha_instance_destroy(alpha);
  EQUAL(mapped_pages(), before);
}

CASE("an instance that is refused for its imports or its size keeps no reservation in the host's store") {
  alpha_instance *alpha;
  EQUAL(alpha_instance_create(store, NULL, NULL, &alpha), GYRE_MISSING_IMPORT);
  long before = mapped_pages();
  for (int i = 0; i < 10; i++) EQUAL(alpha_instance_create(store, NULL, NULL, &alpha), GYRE_MISSING_IMPORT);
  const alpha_imports imports = {.import_host_twice = {.callback = twice}, .import_host_mix = {.untyped = unused}};
  alpha_store_limit_memory(store, PAGE / 2);
  for (int i = 0; i < 10; i++) EQUAL(alpha_instance_create(store, &imports, NULL, &alpha), GYRE_OUT_OF_RESOURCES);
  alpha_store_limit_memory(store, UINT64_MAX);
  // Its small records may stay.
  CHECK(mapped_pages() - before < 1000);
  GIVES(alpha_call_ask(create_alpha(store, twice), 2, &result), 5);
}

CASE("an instance in the host's store outlasts its own destruction") {
  alpha_instance *alpha = create_alpha(store, twice);
  void *add;
  OK(alpha_table_get(alpha_get_table(alpha), 0, &add));
  alpha_instance_destroy(alpha);
  gyre_value values[] = {{.i32 = 2}, {.i32 = 3}};
  OK(alpha_function_call(store, add, values));
  EQUAL(values[0].i32, 5);
}
