// The host of a library that is made of embedded.c. It passes its arguments on, and grants no directory.
#include <stddef.h>

#include "guest.h"

int main(int count, const char **arguments) {
  guest_instance *instance;
  gyre_wasi wasi = {.arguments = arguments};
  return count != 2 || guest_instance_create(NULL, NULL, &wasi, &instance) || guest_call__start(instance);
}
