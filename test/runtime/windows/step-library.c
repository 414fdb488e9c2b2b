// Steps through guest.dll: its interface, every shape of frame, a callback, a collection, a trap and an overflow.
#include "guest.h"
#include "stepping.h"

static gyre_status callback(void *user, guest_instance *instance, int32_t *result) {
  (void)user, (void)instance;
  *result = 0;
  return GYRE_OK;
}

static uint32_t step(const char *name, void *first) {
  return (uint32_t)step_through((void *)GetProcAddress((HMODULE)subject, name), first, NULL, NULL, 1);
}

int main(void) {
  gyre_store *store;
  guest_instance *instance;
  guest_imports imports = {{.callback = callback}};
  subject = (DWORD64)GetModuleHandle("guest.dll");
  if (step("guest_store_create", &store) || guest_instance_create(store, &imports, NULL, &instance)) return 1;
  step("guest_get_memory", instance);
  if (step("guest_call__start", instance) || step("guest_call_allocates", instance)) return 2;
  if (step("guest_call_traps", instance) != GYRE_MEMORY_OUT_OF_BOUNDS) return 3;
  guest_store_limit_stack(store, 256);
  return step("guest_call_recurses", instance) == GYRE_STACK_OVERFLOW ? 0 : 4;
}
