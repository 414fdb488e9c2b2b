// What the programs that test the libraries of modules share.
#include "../harness.h"

static inline gyre_status twice(void *user, alpha_instance *instance, int32_t value, int32_t *out) {
  (void)user, (void)instance;
  *out = 2 * value;
  return GYRE_OK;
}

static gyre_status unused(void *user, void *instance, gyre_value *values) {
  (void)user, (void)instance, (void)values;
  abort();
}

typedef gyre_status Answer(void *, alpha_instance *, int32_t, int32_t *);

static inline alpha_instance *create_alpha(gyre_store *owner, Answer *answer) {
  alpha_imports imports = {.import_host_twice = {.callback = answer}, .import_host_mix = {.untyped = unused}};
  alpha_instance *instance;
  OK(alpha_instance_create(owner, &imports, NULL, &instance));
  return instance;
}
