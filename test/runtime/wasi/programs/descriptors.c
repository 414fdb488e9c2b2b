// Descriptors, their rights, reading and writing, and listing directories.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "check.h"

static __wasi_fdstat_t describe(int fd) {
  __wasi_fdstat_t description = {0};
  OK(__wasi_fd_fdstat_get(fd, &description));
  return description;
}

CASE("fd_prestat_get ends the list with EBADF") {
  __wasi_prestat_t prestat;
  uint8_t name[2] = "##";
  OK(__wasi_fd_prestat_get(BOX, &prestat));
  EQUAL(prestat.u.dir.pr_name_len, 1);
  OK(__wasi_fd_prestat_dir_name(BOX, name, 2));
  OK(memcmp(name, "/#", 2));
  FAILS(NAMETOOLONG, __wasi_fd_prestat_dir_name(BOX, name, 0));
  FAILS(BADF, __wasi_fd_prestat_get(BOX + 1, &prestat));
  FAILS(BADF, __wasi_fd_prestat_get(open_with("dir", DIRECTORY, READ, 0), &prestat));
  FAILS(BADF, __wasi_fd_prestat_get(-1, &prestat));
}

enum { MANY = 700 };

static void make_many_files(void) {
  OK(__wasi_path_create_directory(BOX, "many"));
  for (int i = 0; i < MANY; i++) {
    char path[32];
    sprintf(path, "many/%d", i);
    OK(try_open(BOX, path, 0, CREATE, WRITE));
  }
}

CASE("fd_readdir fills the buffer, cutting the last entry") {
  uint8_t whole[256], part[256];
  __wasi_size_t size, used;
  int fd = open_with("dir", DIRECTORY, READ, 0);
  OK(__wasi_fd_readdir(fd, whole, sizeof whole, 0, &size));
  EQUAL(size, 3 * sizeof(__wasi_dirent_t) + strlen("." ".." "inner"));
  for (int room = 0; room <= size; room++) {
    memset(part, '#', sizeof part);
    OK(__wasi_fd_readdir(fd, part, room, 0, &used));
    EQUAL(used, room);
    OK(memcmp(part, whole, room));
    EQUAL(part[room], '#');
  }
}

CASE("fd_readdir honours cookies in any order, and gives real inodes and types") {
  static struct dirent entries[MANY + 3];
  static long cookies[MANY + 3];
  make_many_files();
  DIR *directory = opendir("/many");
  int count = 0;
  for (struct dirent *entry; count < MANY + 3 && (entry = readdir(directory)); count++) {
    char path[32];
    sprintf(path, "many/%s", entry->d_name);
    EQUAL(entry->d_ino, status_of(path, 0).ino);
    EQUAL(entry->d_type, count < 2 ? DT_DIR : DT_REG);
    entries[count].d_ino = entry->d_ino;
    cookies[count + 1] = telldir(directory);
  }
  EQUAL(count, MANY + 2);
  for (int i = 0; i < 50; i++) {
    int position = i * 271 % count;
    seekdir(directory, cookies[position]);
    EQUAL(readdir(directory)->d_ino, entries[position].d_ino);
  }
}

CASE("a listing misses nothing while its entries are removed") {
  make_many_files();
  DIR *directory = opendir("/many");
  for (struct dirent *entry; (entry = readdir(directory));) {
    if (entry->d_type == DT_REG) OK(unlinkat(dirfd(directory), entry->d_name, 0));
  }
  OK(__wasi_path_remove_directory(BOX, "many"));
}

CASE("directories pass on the rights of both files and directories") {
  const __wasi_rights_t both = READ | WRITE | __WASI_RIGHTS_FD_SEEK | __WASI_RIGHTS_PATH_OPEN | __WASI_RIGHTS_FD_READDIR;
  int directory = open("/dir", O_RDONLY | O_DIRECTORY);
  EQUAL(describe(BOX).fs_rights_inheriting & both, both);
  EQUAL(describe(directory).fs_rights_inheriting & both, both);
  EQUAL(describe(directory).fs_rights_base & both, __WASI_RIGHTS_PATH_OPEN | __WASI_RIGHTS_FD_READDIR);
  put(openat(directory, "new", O_CREAT | O_WRONLY, 0666), "new");
  CHECK(holds("dir/new", "new"));
}

CASE("a descriptor serves only what it was opened for") {
  uint8_t byte;
  __wasi_iovec_t vector = {&byte, 1};
  __wasi_filesize_t position;
  __wasi_size_t count;
  int reader = open_with("file", 0, READ, 0), writer = open_with("file", 0, WRITE, 0);
  EQUAL(fcntl(reader, F_GETFL) & O_ACCMODE, O_RDONLY);
  EQUAL(fcntl(writer, F_GETFL) & O_ACCMODE, O_WRONLY);
  FAILS(BADF, __wasi_fd_write(reader, (__wasi_ciovec_t *)&vector, 1, &count));
  FAILS(BADF, __wasi_fd_read(writer, &vector, 1, &count));
  FAILS(BADF, __wasi_fd_read(1, &vector, 1, &count));
  FAILS(BADF, __wasi_fd_read(BOX, &vector, 1, &count));
  FAILS(BADF, __wasi_fd_tell(BOX, &position));
  FAILS(BADF, __wasi_fd_readdir(reader, &byte, 1, 0, &count));
  FAILS(SPIPE, __wasi_fd_tell(0, &position));
  FAILS(SPIPE, __wasi_fd_pread(0, &vector, 1, 0, &count));
  FAILS(NOTSUP, __wasi_fd_fdstat_set_rights(reader, 0, 0));
  FAILS(INVAL, __wasi_fd_filestat_set_size(open_with("dir/inner", __WASI_OFLAGS_TRUNC, READ, 0), 1));
  EQUAL(status_of("dir/inner", 0).size, 0);
  OK(__wasi_fd_close(reader));
  FAILS(BADF, __wasi_fd_close(reader));
  EQUAL(open_with("file", 0, READ, 0), reader);
}

CASE("no descriptor is a socket") {
  __wasi_fd_t accepted;
  __wasi_size_t count;
  __wasi_roflags_t flags;
  FAILS(NOTSOCK, __wasi_sock_accept(0, 0, &accepted));
  FAILS(NOTSOCK, __wasi_sock_recv(0, 0, 0, 0, &count, &flags));
  FAILS(NOTSOCK, __wasi_sock_send(1, 0, 0, 0, &count));
  FAILS(NOTSOCK, __wasi_sock_shutdown(BOX, __WASI_SDFLAGS_RD));
  FAILS(BADF, __wasi_sock_shutdown(99, __WASI_SDFLAGS_RD));
}

CASE("fd_renumber onto a standard stream works") {
  int fd = open_with("log", CREATE, WRITE, 0);
  FAILS(BADF, __wasi_fd_renumber(fd, 99));
  OK(__wasi_fd_renumber(fd, fd));
  OK(__wasi_fd_renumber(fd, 1));
  FAILS(BADF, __wasi_fd_close(fd));
  put(1, "logged");
  CHECK(holds("log", "logged"));
  CHECK(freopen("/file", "r", stdin));
  EQUAL(getchar(), 'h');
}

CASE("append follows other writers, and can be switched") {
  int appender = open_with("file", 0, WRITE, __WASI_FDFLAGS_APPEND), other = open_with("file", 0, WRITE, 0);
  EQUAL(describe(appender).fs_flags, __WASI_FDFLAGS_APPEND);
  put(other, "1234567");
  put(appender, "a");
  OK(__wasi_fd_fdstat_set_flags(other, __WASI_FDFLAGS_APPEND));
  put(other, "b");
  OK(__wasi_fd_fdstat_set_flags(appender, 0));
  put(appender, "c");
  CHECK(holds("file", "1234567ac"));
  FAILS(INVAL, __wasi_fd_fdstat_set_flags(other, __WASI_FDFLAGS_SYNC));
}

CASE("vectors may be empty or very many, and transfers short") {
  static __wasi_ciovec_t vectors[5000];
  __wasi_size_t count = 1;
  int fd = open_with("file", __WASI_OFLAGS_TRUNC, READ | WRITE, 0);
  OK(__wasi_fd_write(fd, vectors, 0, &count));
  EQUAL(count, 0);
  vectors[4000] = (__wasi_ciovec_t){(const uint8_t *)"abc", 3};
  OK(__wasi_fd_write(fd, vectors, 5000, &count));
  EQUAL(count, 3);

  uint8_t first[2], second[8];
  __wasi_iovec_t parts[] = {{first, 0}, {first, 2}, {second, 8}};
  OK(__wasi_fd_pread(fd, parts, 3, 0, &count));
  EQUAL(count, 3);
  CHECK(first[0] == 'a' && first[1] == 'b' && second[0] == 'c');

  for (int i = 0; i < 5000; i++) vectors[i] = (__wasi_ciovec_t){(const uint8_t *)"x", 1};
  OK(__wasi_fd_write(fd, vectors, 5000, &count));
  CHECK(count > 0);
  EQUAL(status_of("file", 0).size, 3 + count);
}

CASE("positions and sizes have 64 bits") {
  const __wasi_filesize_t far = 5ull << 30;
  __wasi_filesize_t position;
  int fd = open_with("file", 0, READ | WRITE, 0);
  char byte;
  EQUAL(pwrite(fd, "z", 1, far), 1);
  OK(__wasi_fd_tell(fd, &position));
  EQUAL(position, 0);
  OK(__wasi_fd_seek(fd, -1, __WASI_WHENCE_END, &position));
  EQUAL(position, far);
  CHECK(read(fd, &byte, 1) == 1 && byte == 'z');
  FAILS(INVAL, __wasi_fd_seek(fd, -1, __WASI_WHENCE_SET, &position));
  FAILS(INVAL, __wasi_fd_seek(fd, 0, 3, &position));
  OK(__wasi_fd_filestat_set_size(fd, 2));
  OK(__wasi_fd_advise(fd, 0, 2, __WASI_ADVICE_SEQUENTIAL));
  OK(__wasi_fd_sync(fd));
  OK(__wasi_fd_datasync(fd));
  CHECK(holds("file", "he"));
  OK(__wasi_fd_allocate(fd, 10, 10));
  EQUAL(status_of("file", 0).size, 20);
}

CASE("a listing tells nothing of the directory around a grant") {
  uint8_t entries[2 * sizeof(__wasi_dirent_t) + 3];
  __wasi_dirent_t parent;
  __wasi_size_t used;
  OK(__wasi_fd_readdir(open_with("dir/..", DIRECTORY, READ, 0), entries, sizeof entries, 0, &used));
  memcpy(&parent, entries + sizeof parent + 1, sizeof parent);
  EQUAL(parent.d_namlen, 2);
  EQUAL(parent.d_ino, status_of(".", 0).ino);
}

SCENE("tell terminals") {
  printf("%d %d %d %d\n", isatty(0), isatty(1), isatty(open("/file", O_RDONLY)), isatty(BOX));
}

SCENE("tell whether the file is a terminal") {
  int fd = open(arguments[2], O_RDWR);
  printf("%d %d\n", describe(fd).fs_filetype, isatty(fd));
}

SCENE("print the file") {
  char line[64];
  FILE *file = fopen(arguments[2], "r");
  puts(file ? fgets(line, sizeof line, file) : "cannot open");
}

SCENE("use descriptors that were not granted") {
  __wasi_fdstat_t description;
  for (int fd = BOX + 1; fd < 16; fd++) FAILS(BADF, __wasi_fd_fdstat_get(fd, &description));
}
