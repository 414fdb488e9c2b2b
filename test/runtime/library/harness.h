// Runs the case that the program's argument names with a new store.
// That is made by the library with the prefix alpha, whose header comes first.
#include "../../support/cases.h"
#include <dirent.h>

#define GIVES(call, expected) (OK(call), EQUAL(result, expected))
#define FAILS(call, status, message) (EQUAL(call, status), expect_failure(status, message, __FILE__, __LINE__))

static gyre_store *store;
static _Thread_local int32_t result __attribute__((unused));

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

int main(int count, char **arguments) {
  if (count < 2) return 2;
  OK(alpha_store_create(&store));
  run_case(arguments[1]);
  alpha_store_destroy(store);
  return 0;
}
