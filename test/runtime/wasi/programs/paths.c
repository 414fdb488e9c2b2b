// Paths follow POSIX inside the granted directory, and never lead out of it.
#include "check.h"

static void expect_no_way_to(const char *path, int lookup) {
  __wasi_filestat_t status;
  FAILS(PERM, try_open(BOX, path, lookup, 0, READ));
  FAILS(PERM, try_open(BOX, path, lookup, __WASI_OFLAGS_TRUNC, WRITE));
  FAILS(PERM, __wasi_path_filestat_get(BOX, lookup, path, &status));
  FAILS(PERM, __wasi_path_filestat_set_times(BOX, lookup, path, 0, 0, __WASI_FSTFLAGS_MTIM));
}

static void expect_no_entry_at(const char *path) {
  uint8_t buffer[64];
  __wasi_size_t used;
  expect_no_way_to(path, 0);
  FAILS(PERM, try_open(BOX, path, FOLLOW, CREATE, WRITE));
  FAILS(PERM, __wasi_path_create_directory(BOX, path));
  FAILS(PERM, __wasi_path_remove_directory(BOX, path));
  FAILS(PERM, __wasi_path_unlink_file(BOX, path));
  FAILS(PERM, __wasi_path_rename(BOX, path, BOX, "taken"));
  FAILS(PERM, __wasi_path_rename(BOX, "file", BOX, path));
  FAILS(PERM, __wasi_path_link(BOX, 0, path, BOX, "taken"));
  FAILS(PERM, __wasi_path_link(BOX, 0, "file", BOX, path));
  FAILS(PERM, __wasi_path_symlink("file", BOX, path));
  FAILS(PERM, __wasi_path_readlink(BOX, path, buffer, sizeof buffer, &used));
}

CASE("dot-dot does not lead out, even to come back") {
  expect_no_entry_at("..");
  expect_no_entry_at("../outside/secret");
  expect_no_entry_at("../outside/new");
  expect_no_entry_at("dir/../../outside/secret");
  expect_no_entry_at("./dir/.././..");
  expect_no_entry_at("../box/file");
}

CASE("an absolute path does not lead out") {
  expect_no_entry_at(arguments[2]);
  expect_no_entry_at("/");
}

CASE("a link in the middle of a path does not lead out") {
  expect_no_entry_at("to-parent/outside/secret");
  expect_no_entry_at("to-outside/secret");
  expect_no_entry_at("to-outside/new");
  expect_no_entry_at("to-absolute/secret");
  expect_no_entry_at("to-dir/../../outside/secret");
}

CASE("a link at the end of a path does not lead out") {
  expect_no_way_to("to-secret", FOLLOW);
  expect_no_way_to("to-absolute", FOLLOW);
  FAILS(PERM, try_open(BOX, "to-new", FOLLOW, CREATE, WRITE));
  FAILS(EXIST, try_open(BOX, "to-new", FOLLOW, CREATE | __WASI_OFLAGS_EXCL, WRITE));
  FAILS(LOOP, try_open(BOX, "to-secret", 0, 0, READ));
  FAILS(INVAL, __wasi_path_link(BOX, FOLLOW, "to-secret", BOX, "taken"));
  OK(__wasi_path_filestat_set_times(BOX, 0, "to-secret", 0, 0, __WASI_FSTFLAGS_MTIM));
  OK(__wasi_path_link(BOX, 0, "to-secret", BOX, "taken"));
  EQUAL(status_of("taken", 0).filetype, __WASI_FILETYPE_SYMBOLIC_LINK);
  OK(__wasi_path_unlink_file(BOX, "to-secret"));
}

CASE("a slash behind a link does not lead out") {
  uint8_t buffer[64];
  __wasi_size_t used;
  expect_no_way_to("to-outside/", 0);
  expect_no_way_to("to-outside/.", 0);
  FAILS(PERM, __wasi_path_readlink(BOX, "to-outside/", buffer, sizeof buffer, &used));
  FAILS(PERM, __wasi_path_link(BOX, 0, "to-outside/", BOX, "taken"));
  FAILS(NOTDIR, __wasi_path_remove_directory(BOX, "to-outside/"));
  FAILS(NOTDIR, __wasi_path_rename(BOX, "to-outside/", BOX, "taken"));
  FAILS(EXIST, __wasi_path_create_directory(BOX, "to-new/"));
  FAILS(ISDIR, try_open(BOX, "to-new/", FOLLOW, CREATE, WRITE));
}

CASE("links that the guest makes do not lead out") {
  FAILS(PERM, __wasi_path_symlink("/", BOX, "root"));
  OK(__wasi_path_symlink("..", BOX, "dir/up"));
  CHECK(holds("dir/up/file", "hello"));
  OK(__wasi_path_rename(BOX, "dir/up", BOX, "up"));
  expect_no_entry_at("up/outside/secret");
}

CASE("an opened directory confines the paths that start from it") {
  int directory = open_with("dir", DIRECTORY, READ, 0);
  OK(try_open(directory, "inner", 0, 0, READ));
  FAILS(PERM, try_open(directory, "../file", 0, 0, READ));
  FAILS(NOTDIR, try_open(open_with("file", 0, READ, 0), "inner", 0, 0, READ));
  FAILS(BADF, try_open(0, "inner", 0, 0, READ));
}

CASE("dots, repeated slashes and links resolve inside the directory") {
  OK(__wasi_path_create_directory(BOX, "to-dir/deep"));
  OK(__wasi_path_symlink("to-dir//deep/", BOX, "chain"));
  CHECK(holds(".//dir/../dir/./inner", "inner"));
  CHECK(holds("to-file", "hello"));
  CHECK(holds("chain/../inner", "inner"));
  EQUAL(status_of("chain/../..", 0).ino, status_of(".", 0).ino);
  EQUAL(status_of("to-file", 0).filetype, __WASI_FILETYPE_SYMBOLIC_LINK);
  EQUAL(status_of("to-file", FOLLOW).ino, status_of("file", 0).ino);
  FAILS(NOENT, try_open(BOX, "", 0, 0, READ));
  FAILS(NOENT, try_open(BOX, "missing/../file", 0, 0, READ));
  FAILS(NOTDIR, try_open(BOX, "file/../file", 0, 0, READ));
  FAILS(LOOP, try_open(BOX, "to-itself", FOLLOW, 0, READ));
  FAILS(LOOP, try_open(BOX, "to-itself/file", FOLLOW, 0, READ));
}

CASE("a file is created through a dangling link") {
  OK(__wasi_path_symlink("dir/made", BOX, "dangling"));
  FAILS(NOENT, try_open(BOX, "dangling", FOLLOW, 0, READ));
  put(open_with("dangling", CREATE, WRITE, 0), "made");
  CHECK(holds("dir/made", "made"));
}

CASE("a trailing slash asks for a directory") {
  __wasi_filestat_t status;
  OK(try_open(BOX, "dir//", 0, 0, READ));
  EQUAL(status_of("to-dir/", 0).filetype, __WASI_FILETYPE_DIRECTORY);
  FAILS(NOTDIR, try_open(BOX, "file/", 0, 0, READ));
  FAILS(NOTDIR, __wasi_path_filestat_get(BOX, FOLLOW, "to-file/", &status));
  FAILS(NOTDIR, __wasi_path_unlink_file(BOX, "file/"));
  FAILS(NOTDIR, __wasi_path_rename(BOX, "file", BOX, "new/"));
  FAILS(NOENT, __wasi_path_symlink("file", BOX, "new/"));
  FAILS(ISDIR, try_open(BOX, "new/", 0, CREATE, WRITE));
  FAILS(EXIST, try_open(BOX, "dir/../", 0, CREATE | __WASI_OFLAGS_EXCL, READ));
  OK(__wasi_path_symlink("new/", BOX, "to-slash"));
  FAILS(ISDIR, try_open(BOX, "to-slash", FOLLOW, CREATE, WRITE));
  OK(__wasi_path_create_directory(BOX, "new/"));
  OK(__wasi_path_rename(BOX, "new/", BOX, "dir/newer/"));
  OK(__wasi_path_remove_directory(BOX, "dir/newer/"));
}

CASE("entries are linked, renamed and removed") {
  OK(__wasi_path_link(BOX, 0, "file", BOX, "dir/second"));
  EQUAL(status_of("file", 0).nlink, 2);
  OK(__wasi_path_rename(BOX, "dir/second", BOX, "to-dir/inner"));
  CHECK(holds("dir/inner", "hello"));
  FAILS(EXIST, __wasi_path_create_directory(BOX, "dir"));
  FAILS(NOTEMPTY, __wasi_path_remove_directory(BOX, "dir"));
  FAILS(ISDIR, __wasi_path_unlink_file(BOX, "dir"));
  FAILS(ISDIR, try_open(BOX, "dir", 0, 0, WRITE));
  FAILS(NOTDIR, try_open(BOX, "file", 0, DIRECTORY, READ));
  OK(__wasi_path_unlink_file(BOX, "dir/inner"));
  OK(__wasi_path_remove_directory(BOX, "dir"));
  FAILS(NOENT, try_open(BOX, "dir", 0, 0, READ));
}

CASE("path_readlink truncates silently, and withholds absolute links") {
  char buffer[8] = "#######";
  __wasi_size_t used;
  OK(__wasi_path_readlink(BOX, "dir/../to-file", (uint8_t *)buffer, 2, &used));
  EQUAL(used, 2);
  OK(strcmp(buffer, "fi#####"));
  OK(__wasi_path_readlink(BOX, "to-file", (uint8_t *)buffer, 7, &used));
  EQUAL(used, 4);
  OK(strcmp(buffer, "file###"));
  FAILS(INVAL, __wasi_path_readlink(BOX, "file", (uint8_t *)buffer, 7, &used));
  FAILS(PERM, __wasi_path_readlink(BOX, "to-absolute", (uint8_t *)buffer, 7, &used));
}

CASE("timestamps round-trip in the finest steps that the system has") {
  const __wasi_timestamp_t read = 1234567890123456789 / TIME_STEP * TIME_STEP, written = 1500000001000000000 - TIME_STEP;
  OK(__wasi_path_filestat_set_times(BOX, FOLLOW, "to-file", read, written, __WASI_FSTFLAGS_ATIM | __WASI_FSTFLAGS_MTIM));
  EQUAL(status_of("file", 0).atim, read);
  EQUAL(status_of("file", 0).mtim, written);

  __wasi_filestat_t status;
  int fd = open_with("file", 0, READ | WRITE, 0);
  OK(__wasi_fd_filestat_set_times(fd, 0, written + 2 * TIME_STEP, __WASI_FSTFLAGS_MTIM));
  OK(__wasi_fd_filestat_get(fd, &status));
  EQUAL(status.atim, read);
  EQUAL(status.mtim, written + 2 * TIME_STEP);
  OK(__wasi_fd_filestat_set_times(fd, 0, 0, __WASI_FSTFLAGS_ATIM_NOW));
  CHECK(status_of("file", 0).atim > written);
  FAILS(INVAL, __wasi_fd_filestat_set_times(fd, 0, 0, __WASI_FSTFLAGS_MTIM | __WASI_FSTFLAGS_MTIM_NOW));
}

__attribute__((import_module("wasi_snapshot_preview1"), import_name("path_unlink_file")))
int unlink_counted(int directory, const char *path, int length);

CASE("a path with a NUL or of excessive length is refused") {
  static char path[20000];
  FAILS(INVAL, unlink_counted(BOX, "file\0x", 6));
  CHECK(holds("file", "hello"));
  memset(path, 'a', sizeof path - 1);
  FAILS(NAMETOOLONG, try_open(BOX, path, 0, 0, READ));

  // Each turn of this link lengthens the path by 4,000 bytes.
  strcpy(path, "growing");
  for (int i = 0; i < 2000; i++) strcat(path, "/.");
  OK(__wasi_path_symlink(path, BOX, "growing"));
  int error = try_open(BOX, "growing", FOLLOW, 0, READ);
  CHECK(error == __WASI_ERRNO_LOOP || error == __WASI_ERRNO_NAMETOOLONG);
}

SCENE("resolve many paths") {
  for (int i = 0; i < 40; i++) {
    OK(__wasi_path_create_directory(BOX, "to-dir/deep"));
    OK(try_open(BOX, "dir/deep/../inner", 0, 0, READ));
    FAILS(NOENT, try_open(BOX, "dir/deep/a/b", 0, 0, READ));
    FAILS(PERM, __wasi_path_rename(BOX, "dir/deep/a", BOX, "dir/../to-outside/b"));
    EQUAL(status_of("dir/deep/", 0).filetype, __WASI_FILETYPE_DIRECTORY);
    OK(__wasi_path_remove_directory(BOX, "dir/deep"));
  }
}
