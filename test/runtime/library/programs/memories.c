// Memories that stores share, and memories with pages of a byte.
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "alpha.h"
#include "check.h"
#include "commons.h"
#include "crumbs.h"
#include "plaza.h"

enum { MILLISECOND = 1000000, PAGE = 65536, THREADS = 4, WOKEN = 0, TIMED_OUT = 2 };

static const gyre_type SHARED = {.kind = GYRE_MEMORY, .minimum = 1, .maximum = 100, .is_shared = 1};
static gyre_extern *memory;

static commons_instance *join(gyre_store *owner, gyre_extern **own) {
  commons_instance *instance;
  OK(commons_memory_share(owner, memory, own));
  OK(commons_instance_create(owner, &(commons_imports){.import_host_memory = {.item = *own}}, NULL, &instance));
  return instance;
}

static commons_instance *join_in_new_store(void) {
  gyre_store *owner;
  gyre_extern *own;
  if (!memory) OK(commons_extern_create(store, &SHARED, NULL, &memory));
  OK(commons_store_create(&owner));
  return join(owner, &own);
}

static void *add_and_grow(void *unused) {
  commons_instance *instance = join_in_new_store();
  for (int i = 0; i < 20; i++) {
    OK(commons_call_add(instance, 1000));
    OK(commons_call_grow(instance, 1, &result));
    GIVES(commons_call_load(instance, (result + 1) * PAGE - 4, &result), 0);
  }
  commons_store_destroy(commons_instance_store(instance));
  return unused;
}

CASE("stores on several threads change and grow one memory") {
  pthread_t threads[THREADS];
  OK(commons_extern_create(store, &SHARED, NULL, &memory));
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, add_and_grow, NULL);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  EQUAL(*(uint64_t *)commons_memory_data(memory), THREADS * 20 * 1000);
  EQUAL(commons_memory_size(memory), (1 + THREADS * 20) * PAGE);
}

CASE("natively, a shared memory lasts as long as any of its stores") {
  gyre_store *first, *second;
  gyre_extern *own;
  mapped_pages();
  long before = mapped_pages();
  OK(commons_store_create(&first));
  OK(commons_store_create(&second));
  OK(commons_extern_create(first, &SHARED, NULL, &memory));
  commons_instance *instance = join(second, &own);
  commons_store_destroy(first);
  // Through a library that has no shared memory itself.
  EQUAL(alpha_memory_grow(own, 1), 1);
  GIVES(commons_call_load(instance, PAGE, &result), 0);
  alpha_store_destroy(second);
  EQUAL(mapped_pages(), before);
}

CASE("only a shared memory can be shared, and only as one can it be imported") {
  gyre_type type = SHARED;
  gyre_extern *other;
  commons_instance *instance;
  FAILS(alpha_extern_create(store, &type, NULL, &memory), GYRE_UNSUPPORTED,
        "only a library whose module has a shared memory can create one");
  type.is_shared = 0;
  OK(commons_extern_create(store, &type, NULL, &memory));
  FAILS(commons_memory_share(store, memory, &other), GYRE_BAD_ARGUMENT, "the extern is no shared memory");
  FAILS(commons_instance_create(store, &(commons_imports){.import_host_memory = {.item = memory}}, NULL, &instance),
        GYRE_INCOMPATIBLE_IMPORT, "the import \"host\" \"memory\" is not a shared memory");
  type.is_shared = 1;
  type.maximum = GYRE_NO_MAXIMUM;
  FAILS(commons_extern_create(store, &type, NULL, &memory), GYRE_BAD_ARGUMENT, "a shared memory needs a maximum");
}

CASE("the limit of the store that made a shared memory bounds it for all") {
  alpha_store_limit_memory(store, 3 * PAGE);
  commons_instance *instance = join_in_new_store();
  GIVES(commons_call_grow(instance, 3, &result), -1);
  GIVES(commons_call_grow(instance, 2, &result), 1);
}

CASE("with guard regions, an access behind a shared memory traps in a store that did not make it") {
  gyre_store *owner;
  gyre_extern *own;
  plaza_instance *instance;
  OK(plaza_extern_create(store, &SHARED, NULL, &memory));
  OK(plaza_store_create(&owner));
  OK(plaza_memory_share(owner, memory, &own));
  OK(plaza_instance_create(owner, &(plaza_imports){.import_host_memory = {.item = own}}, NULL, &instance));
  EQUAL(plaza_call_load(instance, PAGE, &result), GYRE_MEMORY_OUT_OF_BOUNDS);
  EQUAL(plaza_call_load(instance, 2, &result), GYRE_UNALIGNED_ATOMIC);
  EQUAL(plaza_memory_grow(memory, 1), 1);
  GIVES(plaza_call_load(instance, PAGE, &result), 0);
}

static void *be_woken(void *instance) {
  GIVES(commons_call_wait(instance, -1, &result), WOKEN);
  return NULL;
}

CASE("a notify wakes no more than its count, in other stores") {
  pthread_t threads[THREADS];
  commons_instance *instance = join_in_new_store();
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, be_woken, join_in_new_store());
  for (int woken = 0; woken < THREADS; woken += result) {
    sched_yield();
    OK(commons_call_notify(instance, 1, &result));
    CHECK(result <= 1);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  GIVES(commons_call_notify(instance, -1, &result), 0);
}

static void *interrupt_soon(void *owner) {
  usleep(20000);
  commons_store_interrupt(owner);
  return NULL;
}

CASE("an interruption and a timeout each end a wait, and leave no waiter behind") {
  pthread_t thread;
  commons_instance *instance = join_in_new_store();
  gyre_store *owner = commons_instance_store(instance);
  pthread_create(&thread, NULL, interrupt_soon, owner);
  EQUAL(commons_call_wait(instance, -1, &result), GYRE_INTERRUPTED);
  pthread_join(thread, NULL);
  OK(commons_store_set_timeout(owner, 20 * MILLISECOND));
  EQUAL(commons_call_wait(instance, INT64_MAX, &result), GYRE_INTERRUPTED);
  GIVES(commons_call_notify(instance, -1, &result), 0);
  GIVES(commons_call_wait(instance, MILLISECOND, &result), TIMED_OUT);
}

CASE("a memory with pages of a byte has exact bounds, even with guard regions") {
  gyre_description import;
  gyre_type type;
  crumbs_instance *instance;
  OK(crumbs_import_describe(0, &import));
  OK(crumbs_extern_create(store, &import.type, NULL, &memory));
  crumbs_imports imports = {.import_host_memory = {.item = memory}};
  OK(crumbs_instance_create(store, &imports, NULL, &instance));
  EQUAL(crumbs_call_load(instance, 3, &result), GYRE_MEMORY_OUT_OF_BOUNDS);
  EQUAL(alpha_memory_grow(memory, PAGE), 3);
  alpha_extern_type(memory, &type);
  CHECK(type.has_byte_pages && type.minimum == PAGE + 3 && alpha_memory_size(memory) == PAGE + 3);
  GIVES(crumbs_call_load(instance, PAGE + 2, &result), 0);
  EQUAL(crumbs_call_load(instance, PAGE + 3, &result), GYRE_MEMORY_OUT_OF_BOUNDS);

  import.type.has_byte_pages = 0;
  OK(crumbs_extern_create(store, &import.type, NULL, &imports.import_host_memory.item));
  FAILS(crumbs_instance_create(store, &imports, NULL, &instance), GYRE_INCOMPATIBLE_IMPORT,
        "the import \"host\" \"memory\" has another page size");
}
