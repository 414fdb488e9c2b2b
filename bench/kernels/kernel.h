// What the kernels share: a source of input, and a checksum that depends on neither word size nor C library.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

// Volatile, so that no compiler can work a kernel out ahead of time.
static volatile uint32_t seed = 20240229;

static inline uint32_t next_random(uint32_t *state) {
  *state = *state * 1664525u + 1013904223u;
  return *state ^ (*state >> 15);
}

static inline uint64_t mix(uint64_t checksum, uint64_t value) {
  return ((checksum << 5 | checksum >> 59) ^ value) * 0x9e3779b97f4a7c15ull;
}

static inline uint64_t mix_double(uint64_t checksum, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return mix(checksum, bits);
}

static inline int report(uint64_t checksum) {
  printf("%016llx\n", (unsigned long long)checksum);
  return 0;
}
