// Calls two libraries of one module, and is called back. It needs no C library, and compiles as C and as C++.

#include "first.h"
#include "second.h"

#ifdef __cplusplus
extern "C"
#endif
    __declspec(dllimport) void ExitProcess(unsigned status);

static gyre_status twice(void *user, first_instance *instance, int32_t number, int32_t *result) {
  (void)user;
  (void)instance;
  *result = 2 * number;
  return GYRE_OK;
}

static first_imports imports;
static second_imports other_imports;

static unsigned check(void) {
  first_instance *first;
  second_instance *second;
  int32_t result;
  imports.import_env_twice.callback = twice;
  if (first_instance_create(NULL, &imports, NULL, &first) != GYRE_OK) return 1;
  if (first_call_next(first, 5, &result) != GYRE_OK || result != 11) return 2;
  other_imports.import_env_twice.item = first_instance_find(first, "next", 4);
  if (second_instance_create(first_instance_store(first), &other_imports, NULL, &second) != GYRE_OK) return 3;
  if (second_call_load(second, 1 << 20, &result) != GYRE_MEMORY_OUT_OF_BOUNDS) return 4;
  if (second_call_next(second, 20, &result) != GYRE_OK) return 5;
  return first_instance_destroy(first) == GYRE_OK ? (unsigned)result : 6;
}

int main(void) {
  ExitProcess(check());
}
