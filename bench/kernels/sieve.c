// The sieve of Eratosthenes over a bit set: the smallest of loops, with variable shifts.

#include "kernel.h"

enum { LIMIT = 1 << 21, ROUNDS = 40 };
static uint32_t composite[LIMIT / 32];

int main(void) {
  uint64_t checksum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    uint32_t limit = LIMIT - (seed + round) % 1000;
    memset(composite, 0, sizeof composite);
    for (uint32_t n = 2; n < limit; n++) {
      if (composite[n / 32] >> n % 32 & 1) continue;
      checksum = mix(checksum, n);
      for (uint32_t multiple = 2 * n; multiple < limit; multiple += n) composite[multiple / 32] |= 1u << multiple % 32;
    }
  }
  return report(checksum);
}
