// The C library's qsort and bsearch, which reach a comparison function through a pointer.

#include <stdlib.h>

#include "kernel.h"

enum { COUNT = 4096, LOOKUPS = 10000000 };
static uint32_t keys[COUNT];

static int compare(const void *first, const void *second) {
  uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  return (a > b) - (a < b);
}

int main(void) {
  uint32_t state = seed;
  uint64_t checksum = 0;
  for (int i = 0; i < COUNT; i++) keys[i] = next_random(&state) % (4 * COUNT);
  qsort(keys, COUNT, sizeof *keys, compare);
  for (int i = 0; i < LOOKUPS; i++) {
    uint32_t key = i / 64 % (4 * COUNT);
    checksum = mix(checksum, bsearch(&key, keys, COUNT, sizeof *keys, compare) != NULL);
  }
  return report(checksum);
}
