#include "guest.h"

gyre_status callback(void *user, void *instance, gyre_value *values) {
  (void)user, (void)instance;
  values[0].i32 = 0;
  return GYRE_OK;
}

int main(void) {
  gyre_store *store;
  guest_instance *instance;
  gyre_import imports[1] = {{.untyped = callback}};
  if (guest_store_create(&store) || guest_instance_create(store, (void *)imports, 0, &instance)) return 1;
  return guest_call__start(instance);
}
