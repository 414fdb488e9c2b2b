// Quicksort through a comparison function: recursion, indirect calls and values that live across them.

#include "kernel.h"

enum { COUNT = 100000, SMALL = 12, ROUNDS = 24 };
typedef int (*Order)(uint32_t, uint32_t);
static uint32_t items[COUNT];

static int ascending(uint32_t a, uint32_t b) { return a < b; }
static int by_low_half(uint32_t a, uint32_t b) { return (a << 16 | a >> 16) < (b << 16 | b >> 16); }

static void sort(uint32_t *first, uint32_t *last, Order precedes) {
  while (last - first > SMALL) {
    uint32_t pivot = first[(last - first) / 2], *left = first, *right = last;
    while (left <= right) {
      while (precedes(*left, pivot)) left++;
      while (precedes(pivot, *right)) right--;
      if (left > right) break;
      uint32_t moved = *left;
      *left++ = *right;
      *right-- = moved;
    }
    sort(first, right, precedes);
    first = left;
  }
  for (uint32_t *next = first + 1; next <= last; next++) {
    uint32_t item = *next, *hole = next;
    for (; hole > first && precedes(item, hole[-1]); hole--) *hole = hole[-1];
    *hole = item;
  }
}

int main(void) {
  uint32_t state = seed;
  uint64_t checksum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < COUNT; i++) items[i] = next_random(&state);
    sort(items, items + COUNT - 1, items[0] & 64 ? ascending : by_low_half);
    for (int i = 0; i < COUNT; i++) checksum = mix(checksum, items[i]);
  }
  return report(checksum);
}
