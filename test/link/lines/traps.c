// The number of arguments chooses a trap. The tests find lines by the words in their comments.

#include <stdint.h>

volatile int zero;
volatile int sink;

static inline __attribute__((always_inline)) int element(const int *items, int index) {
  return items[index]; // load
}

static inline __attribute__((always_inline)) int sum_of_two(const int *items, int index) {
  int first = element(items, 0);
  return first + element(items, index); // second
}

// Small enough for Gyre to inline, which the producer may not.
__attribute__((noinline)) int tiny(const int *items, int index) {
  return element(items, index); // tiny
}

__attribute__((noinline)) int divide(int dividend, int first, int second) {
  int quotient = dividend / first; // first division
  sink = quotient;
  return quotient / second; // second division
}

__attribute__((noinline)) double scalars(int count, double ratio, char letter, uint64_t wide, const int *where) {
  typedef const short level;
  level depth = -3;
  float half = ratio / 2;
  _Bool is_odd = count & 1;
  struct { int a, b; } pair = {count, 2};
  for (int i = 0; i < 3; i++) {
    int count = i * 10;
    sink = count + pair.a; // inner
  }
  sink = depth + is_odd + letter + wide + *where; // outer
  return half; // last
}

int main(int count, char **words) {
  static int items[] = {1, 2, 3};
  int far = 0x10000000 + zero;
  switch (count) {
  case 1:
    sink = scalars(7 + zero, 2.5, 'x', 1ull << 40, items); // scalars
    sink = sum_of_two(items, 1 + zero); // harmless
    return 0;
  case 2:
    return sum_of_two(items, far); // sum
  case 3:
    return tiny(items, far) + 1; // call of tiny
  case 4:
    return divide(count, zero, 1 + zero) + 1; // by first
  case 5:
    return divide(count, 1 + zero, zero) + 2; // by second
  case 6:
    __builtin_trap(); // trap
  default:
    for (unsigned state = count;; state = state * state * 2) if (state == far + 1) return 3; // spin
  }
}
