// A test program is a list of cases, and runs the one that its first argument names.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wasi/api.h>

// The granted directory, as sandbox.ts lays it out.
#define BOX 3
#define FOLLOW __WASI_LOOKUPFLAGS_SYMLINK_FOLLOW
#define READ __WASI_RIGHTS_FD_READ
#define WRITE __WASI_RIGHTS_FD_WRITE
#define CREATE __WASI_OFLAGS_CREAT
#define DIRECTORY __WASI_OFLAGS_DIRECTORY

#define EQUAL(found, expected) expect_equal((found), (expected), __LINE__, #found)
#define CHECK(condition) EQUAL(!!(condition), 1)
#define OK(call) EQUAL(call, 0)
#define FAILS(name, call) EQUAL(call, __WASI_ERRNO_##name)

#define CASE(name) NUMBERED_CASE(name, __LINE__)
// A case that needs its test's help, and so is not run along with the others.
#define SCENE(name) NUMBERED_CASE(name, __LINE__)
#define NUMBERED_CASE(name, line) DEFINE_CASE(name, line)
#define DEFINE_CASE(name, line)                                                   \
  static void case_##line(void);                                                  \
  __attribute__((constructor)) static void register_##line(void) {                \
    cases[case_count].title = name;                                               \
    cases[case_count++].run = case_##line;                                        \
  }                                                                               \
  static void case_##line(void)

static struct {
  const char *title;
  void (*run)(void);
} cases[64];
static int case_count, failures;
static char **arguments;

static void expect_equal(long long found, long long expected, int line, const char *source) {
  if (found == expected) return;
  fprintf(stderr, "line %d: %s is %lld, not %lld\n", line, source, found, expected);
  failures++;
}

static int try_open(int directory, const char *path, int lookup, int how, __wasi_rights_t rights) {
  __wasi_fd_t fd;
  int error = __wasi_path_open(directory, lookup, path, how, rights, 0, 0, &fd);
  return error ? error : __wasi_fd_close(fd);
}

static int open_with(const char *path, int how, __wasi_rights_t rights, int flags) {
  __wasi_fd_t fd = -1;
  OK(__wasi_path_open(BOX, FOLLOW, path, how, rights, 0, flags, &fd));
  return fd;
}

static __wasi_filestat_t status_of(const char *path, int lookup) {
  __wasi_filestat_t status = {0};
  OK(__wasi_path_filestat_get(BOX, lookup, path, &status));
  return status;
}

static void put(int fd, const char *text) {
  __wasi_size_t count = 0;
  OK(__wasi_fd_write(fd, &(__wasi_ciovec_t){(const uint8_t *)text, strlen(text)}, 1, &count));
  EQUAL(count, strlen(text));
}

static int holds(const char *path, const char *text) {
  uint8_t buffer[64] = {0};
  __wasi_size_t count;
  int fd = open_with(path, 0, READ, 0);
  OK(__wasi_fd_read(fd, &(__wasi_iovec_t){buffer, sizeof buffer - 1}, 1, &count));
  OK(__wasi_fd_close(fd));
  return strcmp((char *)buffer, text) == 0;
}

int main(int count, char **values) {
  arguments = values;
  for (int i = 0; i < case_count && count > 1; i++) {
    if (strcmp(cases[i].title, values[1]) != 0) continue;
    cases[i].run();
    return failures != 0;
  }
  fputs("no such case\n", stderr);
  return 2;
}
