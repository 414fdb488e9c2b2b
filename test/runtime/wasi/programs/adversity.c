// What a guest sees of a process whose streams, limits or system calls let it down.
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check.h"

SCENE("copy the input") {
  char buffer[4096];
  for (ssize_t count; (count = read(0, buffer, sizeof buffer));) {
    CHECK(count > 0 && write(1, buffer, count) == count);
    if (failures) return;
  }
}

SCENE("write until it fails") {
  while (write(1, "y\n", 2) > 0) continue;
  EQUAL(errno, EPIPE);
}

SCENE("seek in the streams") {
  struct stat status;
  char bytes[2];
  CHECK(fstat(0, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 5 && !isatty(0));
  EQUAL(lseek(0, -2, SEEK_END), 3);
  CHECK(read(0, bytes, 2) == 2 && pread(0, bytes + 1, 1, 1) == 1 && bytes[0] == 'l' && bytes[1] == 'e');
  put(1, "abc");
  EQUAL(lseek(1, 1, SEEK_SET), 1);
  put(1, "X");
  CHECK(write(0, "x", 1) < 0 && ftruncate(1, 0) < 0);
}

SCENE("fail to seek in the input") {
  CHECK(lseek(0, 0, SEEK_SET) < 0);
  EQUAL(errno, ESPIPE);
}

SCENE("write to a full disk") {
  CHECK(write(1, "x", 1) < 0);
  EQUAL(errno, ENOSPC);
}

SCENE("write past the limit on a file's size") {
  int fd = open_with("file", 0, WRITE, 0);
  CHECK(pwrite(fd, "x", 1, 1 << 20) < 0);
  EQUAL(errno, EFBIG);
  FAILS(FBIG, __wasi_fd_filestat_set_size(fd, 1 << 20));
}

SCENE("open files until it fails") {
  __wasi_fd_t fd = 0;
  int error = 0;
  while (!error) error = __wasi_path_open(BOX, 0, "file", 0, READ, 0, 0, &fd);
  FAILS(MFILE, error);
  OK(__wasi_fd_close(fd));
  CHECK(holds("file", "hello"));
}

SCENE("use the streams beside an open file") {
  char byte;
  put(open_with("log", CREATE, READ | WRITE, 0), "logged");
  put(1, "output");
  put(2, "error");
  EQUAL(read(0, &byte, 1), 0);
  CHECK(holds("log", "logged"));
}

SCENE("make each call that may be interrupted") {
  uint8_t buffer[256];
  __wasi_size_t count;
  __wasi_event_t event;
  __wasi_subscription_t soon = {0, {__WASI_EVENTTYPE_CLOCK, {.clock = {__WASI_CLOCKID_MONOTONIC, 1000000}}}};
  int fd = open_with("dir/inner", 0, READ | WRITE, 0);
  EQUAL(pwrite(fd, "x", 1, 0), 1);
  EQUAL(pread(fd, buffer, 1, 0), 1);
  OK(__wasi_fd_filestat_set_size(fd, 2));
  OK(__wasi_fd_allocate(fd, 0, 2));
  OK(__wasi_fd_sync(fd));
  OK(__wasi_fd_datasync(fd));
  OK(__wasi_fd_filestat_set_times(fd, 0, 0, __WASI_FSTFLAGS_MTIM));
  OK(__wasi_path_create_directory(BOX, "new"));
  OK(__wasi_path_symlink("file", BOX, "new/link"));
  OK(__wasi_path_link(BOX, 0, "dir/inner", BOX, "new/second"));
  OK(__wasi_path_rename(BOX, "new/second", BOX, "third"));
  OK(__wasi_path_unlink_file(BOX, "new/link"));
  OK(__wasi_fd_readdir(BOX, buffer, sizeof buffer, 0, &count));
  OK(__wasi_random_get(buffer, sizeof buffer));
  OK(__wasi_poll_oneoff(&soon, &event, 1, &count));
  CHECK(holds("third", "xn"));
}

static int descend(int depth) {
  volatile int kept = depth;
  return depth == 0 ? holds("dir/../to-file", "hello") : descend(depth - 1) * (kept | 1) != 0;
}

SCENE("open a file from deep in calls") { CHECK(descend(3000)); }
