// Runs `paused` up to a visit of a loop, moves its locals to a buffer, and finishes through that loop's OSR entry.
// entries.h has, for each loop, the entry and the offset of each local that is live there.

#include <stdio.h>
#include <stdlib.h>

#include "guest.h"

typedef gyre_status Entry(guest_instance *, int64_t, int64_t *);
#include "entries.h"

static int chosen_loop, visits_left;
static int64_t buffer[LOCALS];

static gyre_status should_pause(void *user, guest_instance *instance, int32_t loop, int32_t *result) {
  *result = loop == chosen_loop && visits_left-- == 0;
  return GYRE_OK;
}

static gyre_status save(void *user, guest_instance *instance, int32_t local, int64_t bits) {
  int offset = offsets[chosen_loop][local];
  if (offset >= 0) buffer[offset / 8] = bits;
  return GYRE_OK;
}

int main(int count, char **arguments) {
  guest_imports imports = {{.callback = should_pause}, {.callback = save}};
  for (chosen_loop = 0; chosen_loop < LOOPS; chosen_loop++) {
    for (int visit = 0; visit < 6; visit += 5) {
      gyre_store *store;
      guest_instance *instance;
      int64_t result;
      visits_left = visit;
      if (guest_store_create(&store) || guest_instance_create(store, &imports, NULL, &instance)) return 1;
      if (guest_call_paused(instance, atoi(arguments[1]), &result) != GYRE_UNREACHABLE) return 2;
      if (entries[chosen_loop](instance, (int64_t)buffer, &result)) return 3;
      printf("%lld\n", (long long)result);
      guest_store_destroy(store);
    }
  }
  return 0;
}
