// A test program in C is a list of cases with titles, and runs one of them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EQUAL(found, expected) expect_equal((long long)(found), (long long)(expected), __FILE__, __LINE__, #found)
#define CHECK(condition) EQUAL(!!(condition), 1)
#define OK(call) EQUAL(call, GYRE_OK)

#define CASE(name) NUMBERED_CASE(name, __COUNTER__)
#define NUMBERED_CASE(name, number) DEFINE_CASE(name, number)
#define DEFINE_CASE(name, number)                                    \
  static void case_##number(void);                                   \
  __attribute__((constructor)) static void register_##number(void) { \
    cases[case_count].title = name;                                  \
    cases[case_count++].run = case_##number;                         \
  }                                                                  \
  static void case_##number(void)

static struct {
  const char *title;
  void (*run)(void);
} cases[64];
static int case_count;

static void expect_equal(long long found, long long expected, const char *file, int line, const char *source) {
  if (found == expected) return;
  fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, source, found, expected);
  exit(1);
}

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#undef TEXT

static inline long mapped_pages(void) {
  MEMORY_BASIC_INFORMATION region;
  size_t total = 0;
  for (char *at = NULL; VirtualQuery(at, &region, sizeof region); at += region.RegionSize)
    if (region.State != MEM_FREE) total += region.RegionSize / 4096;
  return (long)total;
}
#else
static inline long mapped_pages(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  unsigned long start, end, total = 0;
  while (fscanf(maps, "%lx-%lx%*[^\n]", &start, &end) == 2) total += (end - start) / 4096;
  fclose(maps);
  return (long)total;
}
#endif

static void run_case(const char *title) {
  int at = 0;
  while (at < case_count && strcmp(cases[at].title, title) != 0) at++;
  CHECK(at < case_count);
  cases[at].run();
}
