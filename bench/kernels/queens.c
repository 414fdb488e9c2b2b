// Counts the ways to place queens on a board: many short calls, most of which return at once.

#include "kernel.h"

enum { SIZE = 12, ROUNDS = 36 };

static uint32_t count(uint32_t board, uint32_t columns, uint32_t rising, uint32_t falling) {
  if (columns == board) return 1;
  uint32_t total = 0;
  for (uint32_t open = board & ~(columns | rising | falling); open; open &= open - 1) {
    uint32_t queen = open & -open;
    total += count(board, columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
  }
  return total;
}

int main(void) {
  uint64_t checksum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    checksum = mix(checksum, count(((1u << SIZE) - 1) << (seed + round) % 4, 0, 0, 0));
  }
  return report(checksum);
}
