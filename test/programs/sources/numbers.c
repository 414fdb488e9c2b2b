// Integer and floating-point arithmetic at its edges, and libc's mathematics and number formatting.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof array / sizeof *array)

static volatile int64_t integers[] = {0, 1, -1, 7, -128, 65537, INT32_MAX, INT32_MIN, 0x123456789abcdef, INT64_MAX, INT64_MIN};
static volatile double reals[] = {0.0, -0.0, 0.5, -1.5, 2.5, 1e-310, 3.141592653589793, 16777217, -1e18, 1e300, INFINITY};

static void show_integers(int64_t a, int64_t b) {
  uint64_t x = a, y = b;
  int32_t narrow = a;
  printf("%" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRId64 " %d %d", x * y, (uint64_t)((unsigned __int128)x * y >> 64),
         x << (y & 63) | x >> (-y & 63), a >> (y & 63), __builtin_popcountll(x ^ y), (a < b) + 2 * (x < y));
  printf(" %d %d %u %d %" PRId64 " %" PRIu64, narrow / 7, narrow % -16, (uint32_t)narrow / 10, (int8_t)b, a / 1000, x % 641);
  if (b != 0 && b != -1) printf(" %" PRId64 " %" PRId64 " %" PRIu64, a / b, a % b, x / y);
  printf(" %a %a %a\n", (double)a, (double)x, (float)x);
}

// A NaN's sign differs between machines.
static void show(double value) { isnan(value) ? printf(" nan") : printf(" %.17g", value); }

static void show_reals(double a, double b) {
  double results[] = {a + b, a * b, a / b, (float)a - (float)b, fmod(a, b), pow(a, b), atan2(a, b), copysign(a, b), fmin(a, b),
                      floor(a), ceil(a), rint(a), trunc(a), sqrt(a), sin(a), exp(b), log(a), (long double)a * b / 3};
  for (size_t i = 0; i < COUNT(results); i++) show(results[i]);
  char text[32];
  snprintf(text, sizeof text, "%.16e", a);
  printf(" %d %d %lld\n", strtod(text, 0) == a, (a < b) + 2 * (a >= b), fabs(a) < 9e18 ? (long long)a : 0);
}

int main(void) {
  for (size_t i = 0; i < COUNT(integers); i++) {
    for (size_t j = 0; j < COUNT(integers); j++) show_integers(integers[i], integers[j]);
  }
  for (size_t i = 0; i < COUNT(reals); i++) {
    for (size_t j = 0; j < COUNT(reals); j++) show_reals(reals[i], reals[j]);
  }
}
