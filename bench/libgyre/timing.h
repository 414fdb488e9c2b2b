/* What the two programs in C share. Each prints its figures as lines of a name and a number. */

#include "gyre.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define CHECK(holds) ((holds) ? (void)0 : (fputs("failed: " #holds "\n", stderr), exit(1)))

enum { BATCHES = 20 };

static double cpu_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

/* `repeat` does something `count` times, and returns how often it did. Prints what once costs in the quickest batch. */
static void report(const char *name, int32_t (*repeat)(int32_t count), int32_t count) {
  double least = 1e99;
  for (int batch = 0; batch < BATCHES; batch++) {
    double start = cpu_nanoseconds();
    CHECK(repeat(count) == count);
    double elapsed = cpu_nanoseconds() - start;
    if (elapsed < least) least = elapsed;
  }
  printf("%s %f\n", name, least / count);
}
