// Control flow that a compiler must not lose its way in: an interpreter, a loop with many entries, recursion, and
// calls with more arguments than there are registers.
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t seed = 1;
static uint32_t draw(void) { return (seed = seed * 1664525 + 1013904223) >> 8; }

static uint64_t interpret(const uint8_t *code, int length, int steps) {
  uint64_t a = 1, b = 2, c = 3, d = 4;
  for (int at = 0; steps--; at = (at + 1) % length) {
    switch (code[at]) {
      case 0: a += b; break;
      case 1: b ^= c << 3; break;
      case 2: c = c * 31 + d;  // Falls through.
      case 3: d -= a >> 5; break;
      case 4: { uint64_t first = a; a = b, b = c, c = d, d = first; break; }
      case 5: if (a & 4) at = b % length; break;
      case 6: a /= (d & 0xff) + 1; break;
      default: b += draw();
    }
  }
  return a ^ b ^ c ^ d;
}

static uint32_t enter_anywhere(uint32_t value, int count) {
  int turns = (count + 3) / 4;
  switch (count % 4) {
    case 0: do { value = value * 3 + 1;
    case 3: value ^= value >> 7;
    case 2: value += count;
    case 1: value = ~value << 1;
    } while (--turns > 0);
  }
  return value;
}

static int ackermann(int m, int n) { return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1)); }

static double weigh(int a, double b, int64_t c, float d, int e, double f, int64_t g, float h, int i, double j, int64_t k,
                    float l, int m, double n, int64_t o, float p, int q, double r, int64_t s, float t) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m + 14 * n +
         15 * o + 16 * p + 17 * q + 18 * r + 19 * s + 20 * t;
}

static int64_t sum(int count, ...) {
  va_list values;
  va_start(values, count);
  int64_t total = 0;
  while (count--) total = total * 2 + va_arg(values, int64_t);
  va_end(values);
  return total;
}

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
  static int numbers[10000];
  __typeof__(weigh) *volatile indirect = weigh;
  for (int round = 1; round <= 20; round++) {
    uint8_t code[97];
    for (int i = 0; i < 97; i++) code[i] = draw() % 9;
    for (int i = 0; i < 10000; i++) numbers[i] = draw();
    qsort(numbers, 10000, sizeof *numbers, compare);
    printf("%llx %x %d %d %lld %.3f\n", interpret(code, 97, 100000), enter_anywhere(draw(), round), numbers[round * 400],
           ackermann(2, round * 10), sum(3, 1ll << 40, -1ll, (long long)round),
           indirect(round, 0.5, -3, 4, 5, 6, 7, 8.25f, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, round, 20));
  }
}
