// Levenshtein distance by dynamic programming: minima, and a dependence from one iteration to the next.

#include "kernel.h"

enum { LENGTH = 2000, ROUNDS = 36 };
static char source[LENGTH], target[LENGTH];
static int costs[LENGTH + 1];

static int least(int a, int b) { return a < b ? a : b; }

static int distance(void) {
  for (int j = 0; j <= LENGTH; j++) costs[j] = j;
  for (int i = 0; i < LENGTH; i++) {
    int diagonal = costs[0]++;
    for (int j = 0; j < LENGTH; j++) {
      int above = costs[j + 1];
      costs[j + 1] = least(least(above, costs[j]) + 1, diagonal + (source[i] != target[j]));
      diagonal = above;
    }
  }
  return costs[LENGTH];
}

int main(void) {
  uint32_t state = seed;
  uint64_t checksum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < LENGTH; i++) {
      source[i] = next_random(&state) % 4;
      target[i] = next_random(&state) % 4;
    }
    checksum = mix(checksum, distance());
  }
  return report(checksum);
}
