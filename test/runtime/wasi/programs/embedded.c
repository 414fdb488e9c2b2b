#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check.h"

// More than the pieces in which a host passes a file. Byte `i` is `i % 251`.
#define LARGE_BYTES (3 << 20)
#define MANY 3000

CASE("a file is read, sought in and polled") {
  char text[8] = {0}, rest[8] = {0};
  __wasi_size_t count;
  int fd = open_with("file", 0, READ, 0), other = open_with("file", 0, READ, 0);
  OK(__wasi_fd_read(fd, (__wasi_iovec_t[]){{(uint8_t *)text, 2}, {(uint8_t *)rest, 7}}, 2, &count));
  CHECK(count == 5 && !strcmp(text, "he") && !strcmp(rest, "llo"));
  EQUAL(read(fd, text, 7), 0);
  EQUAL(lseek(other, 0, SEEK_CUR), 0);
  EQUAL(lseek(fd, -4, SEEK_END), 1);
  EQUAL(lseek(fd, 1, SEEK_CUR), 2);
  EQUAL(lseek(fd, -3, SEEK_CUR), -1);
  EQUAL(lseek(fd, INT64_MAX, SEEK_CUR), -1);
  CHECK(pread(fd, text, 7, 4) == 1 && text[0] == 'o');
  __wasi_event_t event;
  OK(__wasi_poll_oneoff(&(__wasi_subscription_t){.u = {__WASI_EVENTTYPE_FD_READ, .u.fd_read = {fd}}}, &event, 1, &count));
  CHECK(count == 1 && event.error == 0 && event.fd_readwrite.nbytes == 3 && event.fd_readwrite.flags == 0);
  OK(__wasi_fd_renumber(fd, other));
  CHECK(read(other, text, 1) == 1 && text[0] == 'l');
  EQUAL(lseek(other, 1ll << 40, SEEK_SET), 1ll << 40);
  EQUAL(read(other, text, 7), 0);
  OK(fsync(other) | fdatasync(other) | posix_fadvise(other, 0, 0, POSIX_FADV_RANDOM) | fcntl(other, F_SETFL, O_NONBLOCK));
  FAILS(BADF, __wasi_fd_allocate(other, 0, 100));
  OK(close(other));
  EQUAL(lseek(open_with("file", 0, READ, 0), 0, SEEK_CUR), 0);
}

CASE("a large file is whole") {
  unsigned char *bytes = malloc(LARGE_BYTES + 1);
  EQUAL(read(open("/app/large", O_RDONLY), bytes, LARGE_BYTES + 1), LARGE_BYTES);
  for (int i = 0; i < LARGE_BYTES && !failures; i++) EQUAL(bytes[i], i % 251);
}

CASE("a long listing is sorted, and each of its entries is found") {
  DIR *directory = opendir("/app/many");
  char previous[64] = "", path[80];
  int count = 0;
  for (struct dirent *entry; (entry = readdir(directory)); count++) {
    CHECK(strcmp(previous, entry->d_name) < 0);
    strcpy(previous, entry->d_name);
    snprintf(path, sizeof path, "many/%s", entry->d_name);
    EQUAL(status_of(path, 0).ino, entry->d_ino);
    if (count >= 2) CHECK(holds(path, entry->d_name));
  }
  EQUAL(count, MANY + 2);
}

CASE("each embedded directory has its own entries") {
  struct stat status;
  CHECK(stat("/second/file", &status) == 0 && status.st_size == 2);
  EQUAL(stat("/second/large", &status), -1);
  FAILS(PERM, try_open(BOX + 1, "..", 0, DIRECTORY, READ));
}
