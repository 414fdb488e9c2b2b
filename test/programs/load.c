// Loads a shared library, and has it refuse an instance that has no imports.

#include <dlfcn.h>
#include <stdio.h>

#include "guest.h"

#define FOUND(name) ((__typeof__(name) *)dlsym(library, #name))

int main(int count, char **words) {
  void *library = dlopen(words[count - 1], RTLD_NOW);
  if (!library) return fputs(dlerror(), stderr), 1;
  gyre_store *store;
  guest_instance *instance;
  if (FOUND(guest_store_create)(&store) != GYRE_OK) return 1;
  if (FOUND(guest_instance_create)(store, NULL, NULL, &instance) != GYRE_MISSING_IMPORT) return 1;
  FOUND(guest_store_destroy)(store);
  printf("%zu imports and %zu exports", FOUND(guest_import_count)(), FOUND(guest_export_count)());
  return dlclose(library);
}
