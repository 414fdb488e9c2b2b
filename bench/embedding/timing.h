// What the two hosts share. Each prints its figures to standard error, as lines of a name and nanoseconds.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CALLS = 2000000, INSTANCES = 1000, ROUNDS = 15 };

#define CHECK(holds) ((holds) ? (void)0 : (fputs("failed: " #holds "\n", stderr), exit(1)))

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

// `repeat` does something `count` times, and returns how often it did.
static void report(const char *name, int32_t (*repeat)(int32_t count), int32_t count, int rounds) {
  double least = 1e99;
  for (int round = 0; round < rounds; round++) {
    double start = nanoseconds();
    CHECK(repeat(count) == count);
    double elapsed = nanoseconds() - start;
    if (elapsed < least) least = elapsed;
  }
  fprintf(stderr, "%s %f\n", name, least / count);
}
