// Meets a module's `thread-spawn` with pthreads. Each thread has a store and an instance, and all have one memory.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "primes.h"

enum { MOST_THREADS = 64 };

typedef struct {
  pthread_t handle;
  primes_instance *instance;
  int32_t id, argument;
} Thread;

static gyre_extern *memory;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Thread threads[MOST_THREADS];
static int thread_count;

static gyre_status spawn(void *user, primes_instance *parent, int32_t argument, int32_t *id);

// As in wasi-threads, a failure in any thread ends them all.
static void check(gyre_store *store, gyre_status status) {
  static atomic_flag has_failed = ATOMIC_FLAG_INIT;
  if (status == GYRE_OK) return;
  if (atomic_flag_test_and_set(&has_failed)) pthread_exit(NULL);
  fprintf(stderr, "primes: %s\n", primes_store_message(store));
  exit(1);
}

// In a store of its own. Null on failure.
static primes_instance *instantiate(void) {
  gyre_store *store;
  if (primes_store_create(&store) != GYRE_OK) return NULL;
  primes_imports imports = {.import_wasi_thread_spawn = {.callback = spawn}};
  primes_instance *instance;
  if (primes_memory_share(store, memory, &imports.import_env_memory.item) == GYRE_OK &&
      primes_instance_create(store, &imports, NULL, &instance) == GYRE_OK)
    return instance;
  primes_store_destroy(store);
  return NULL;
}

static void *run(void *argument) {
  Thread *thread = argument;
  gyre_store *store = primes_instance_store(thread->instance);
  check(store, primes_call_wasi_thread_start(thread->instance, thread->id, thread->argument));
  primes_store_destroy(store);
  return NULL;
}

// Gives the guest a positive id, or -1.
static gyre_status spawn(void *user, primes_instance *parent, int32_t argument, int32_t *id) {
  (void)user, (void)parent;
  *id = -1;
  primes_instance *instance = instantiate();
  if (!instance) return GYRE_OK;
  pthread_mutex_lock(&lock);
  if (thread_count < MOST_THREADS) {
    Thread *thread = &threads[thread_count];
    *thread = (Thread){.instance = instance, .id = thread_count + 1, .argument = argument};
    if (pthread_create(&thread->handle, NULL, run, thread) == 0) *id = ++thread_count;
  }
  pthread_mutex_unlock(&lock);
  if (*id < 0) primes_store_destroy(primes_instance_store(instance));
  return GYRE_OK;
}

int main(int count, char **arguments) {
  if (count != 3) return fputs("usage: primes LIMIT HELPERS\n", stderr), 2;

  // The module's first import says what memory it needs. The store that makes it runs no guest.
  gyre_store *owner;
  gyre_description import;
  if (primes_store_create(&owner) != GYRE_OK) return fputs("primes: cannot create a store\n", stderr), 1;
  primes_import_describe(0, &import);
  check(owner, primes_extern_create(owner, &import.type, NULL, &memory));

  primes_instance *instance = instantiate();
  if (!instance) return fputs("primes: cannot create an instance\n", stderr), 1;
  gyre_store *store = primes_instance_store(instance);
  int32_t found;
  check(store, primes_call_count(instance, atoi(arguments[1]), atoi(arguments[2]), &found));
  printf("%d\n", found);

  for (int i = 0; i < thread_count; i++) pthread_join(threads[i].handle, NULL);
  primes_store_destroy(store);
  primes_store_destroy(owner);
  return 0;
}
