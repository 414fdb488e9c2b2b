// With no argument, times calls.wat, which is linked in. Else runs the kernel in that shared library.

#include <dlfcn.h>

#include "calls.h"
#include "timing.h"

static calls_instance *instance;

static int32_t plain_next(int32_t value) { return value + 1; }
static int32_t (*volatile opaque_next)(int32_t) = plain_next;

static int32_t call_plainly(int32_t count) {
  int32_t value = 0;
  for (int32_t i = 0; i < count; i++) value = opaque_next(value);
  return value;
}

static gyre_status next(void *user, calls_instance *caller, int32_t value, int32_t *result) {
  *result = value + 1;
  return GYRE_OK;
}

static gyre_store *create(calls_instance **created) {
  const calls_imports imports = {.import_env_next = {.callback = next}};
  gyre_store *store;
  CHECK(calls_store_create(&store) == GYRE_OK && calls_instance_create(store, &imports, NULL, created) == GYRE_OK);
  return store;
}

static int32_t call_guest(int32_t count) {
  int32_t value = 0;
  for (int32_t i = 0; i < count; i++) CHECK(calls_call_next(instance, value, &value) == GYRE_OK);
  return value;
}

static int32_t call_host(int32_t count) {
  CHECK(calls_call_count(instance, count, &count) == GYRE_OK);
  return count;
}

static int32_t create_and_destroy(int32_t count) {
  calls_instance *created;
  for (int32_t i = 0; i < count; i++) calls_store_destroy(create(&created));
  return count;
}

static gyre_status (*start)(calls_instance *);

static int32_t run_kernel(int32_t count) { return start(instance) == GYRE_OK ? count : 0; }

// The first argument is the path of the library.
static void load_kernel(const char *const *arguments) {
  void *library = dlopen(arguments[0], RTLD_NOW);
  CHECK(library);
  __typeof__(calls_instance_create) *create_kernel = dlsym(library, "guest_instance_create");
  const gyre_wasi wasi = {.arguments = arguments};
  gyre_store *store;
  CHECK(calls_store_create(&store) == GYRE_OK && create_kernel(store, NULL, &wasi, &instance) == GYRE_OK);
  start = dlsym(library, "guest_call__start");
}

int main(int count, char **words) {
  if (count > 1) {
    load_kernel((const char *const *)words + 1);
    report("kernel", run_kernel, 1, 1);
    return 0;
  }
  create(&instance);
  report("plain", call_plainly, CALLS, ROUNDS);
  report("guest", call_guest, CALLS, ROUNDS);
  report("host", call_host, CALLS, ROUNDS);
  report("instance", create_and_destroy, INSTANCES, ROUNDS);
}
