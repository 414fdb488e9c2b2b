// A test program is a list of cases, and runs the one that its argument names, each with a new store.
// That is made by the library with the prefix alpha, whose header comes first.
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EQUAL(found, expected) expect_equal((long long)(found), (long long)(expected), __FILE__, __LINE__, #found)
#define CHECK(condition) EQUAL(!!(condition), 1)
#define OK(call) EQUAL(call, GYRE_OK)
#define GIVES(call, expected) (OK(call), EQUAL(result, expected))
#define FAILS(call, status, message) (EQUAL(call, status), expect_failure(status, message, __FILE__, __LINE__))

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
static gyre_store *store;
static _Thread_local int32_t result __attribute__((unused));

static void expect_equal(long long found, long long expected, const char *file, int line, const char *source) {
  if (found == expected) return;
  fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, source, found, expected);
  exit(1);
}

static void expect_failure(gyre_status status, const char *message, const char *file, int line) {
  expect_equal(alpha_store_status(store), status, file, line, "the last status");
  expect_equal(strcmp(alpha_store_message(store), message), 0, file, line, alpha_store_message(store));
}

static inline int count_entries(const char *path) {
  DIR *directory = opendir(path);
  int count = 0;
  while (readdir(directory)) count++;
  closedir(directory);
  return count;
}

static inline long mapped_pages(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  unsigned long start, end, total = 0;
  while (fscanf(maps, "%lx-%lx%*[^\n]", &start, &end) == 2) total += (end - start) / 4096;
  fclose(maps);
  return (long)total;
}

int main(int count, char **arguments) {
  for (int i = 0; i < case_count && count > 1; i++) {
    if (strcmp(cases[i].title, arguments[1]) != 0) continue;
    OK(alpha_store_create(&store));
    cases[i].run();
    alpha_store_destroy(store);
    return 0;
  }
  return 2;
}
