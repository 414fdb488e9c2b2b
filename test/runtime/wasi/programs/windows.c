// What Windows would read into a name, and what its file systems would refuse, does not show through a grant.
#include <dirent.h>
#include <unistd.h>

#include "check.h"

static void expect_no_such_name(const char *path) {
  __wasi_filestat_t status;
  uint8_t buffer[64];
  __wasi_size_t used;
  int failures_before = failures;
  FAILS(NOENT, try_open(BOX, path, FOLLOW, 0, READ));
  FAILS(NOENT, try_open(BOX, path, 0, __WASI_OFLAGS_TRUNC, WRITE));
  FAILS(NOENT, __wasi_path_filestat_get(BOX, FOLLOW, path, &status));
  FAILS(NOENT, __wasi_path_filestat_set_times(BOX, 0, path, 0, 0, __WASI_FSTFLAGS_MTIM));
  FAILS(NOENT, __wasi_path_readlink(BOX, path, buffer, sizeof buffer, &used));
  FAILS(NOENT, __wasi_path_unlink_file(BOX, path));
  FAILS(NOENT, __wasi_path_remove_directory(BOX, path));
  FAILS(NOENT, __wasi_path_rename(BOX, path, BOX, "taken"));
  FAILS(NOENT, __wasi_path_link(BOX, 0, path, BOX, "taken"));
  if (failures != failures_before) fprintf(stderr, "with the path %s\n", path);
}

static void expect_refused(const char *name, int error) {
  char below[256];
  int failures_before = failures;
  expect_no_such_name(name);
  sprintf(below, "%s/secret", name);
  expect_no_such_name(below);
  EQUAL(try_open(BOX, name, FOLLOW, CREATE, WRITE), error);
  EQUAL(try_open(BOX, name, 0, CREATE | __WASI_OFLAGS_EXCL, WRITE), error);
  EQUAL(__wasi_path_create_directory(BOX, name), error);
  EQUAL(__wasi_path_rename(BOX, "file", BOX, name), error);
  EQUAL(__wasi_path_link(BOX, 0, "file", BOX, name), error);
  EQUAL(__wasi_path_symlink("file", BOX, name), error);
  EQUAL(__wasi_path_symlink(name, BOX, "link"), error);
  if (failures != failures_before) fprintf(stderr, "with the name %s\n", name);
  CHECK(holds("file", "hello"));
}

#define FOR_EACH(name, ...) for (const char **at = (const char *[]){__VA_ARGS__, 0}, *name; (name = *at); at++)

/** Gives how many entries have the name, or with no name how many there are besides the dots. */
static int count_entries(const char *path, const char *name) {
  int count = 0;
  DIR *directory = opendir(path);
  for (struct dirent *entry; (entry = readdir(directory));) count += !name || strcmp(entry->d_name, name) == 0;
  closedir(directory);
  return name ? count : count - 2;
}

CASE("a backslash separates nothing") {
  FOR_EACH(name, "..\\outside", "..\\outside\\secret", "dir\\..\\..\\outside", "dir\\inner", "\\", "file\\")
    expect_refused(name, __WASI_ERRNO_INVAL);
}

CASE("drives, shares and device paths lead nowhere") {
  char secret[256], path[300];
  strcpy(secret, arguments[2]);
  for (char *at = secret; (at = strchr(at, '/'));) *at = '\\';
  FOR_EACH(prefix, "", "Z:", "\\\\?\\Z:", "\\\\.\\Z:", "\\??\\Z:", "\\\\server\\share", "\\\\?\\UNC\\server\\share") {
    sprintf(path, "%s%s", prefix, secret);
    expect_refused(path, __WASI_ERRNO_INVAL);
  }
  FOR_EACH(name, "Z:", "Z:file", "Z:..", "\\\\.\\NUL", "\\Device\\Null") expect_refused(name, __WASI_ERRNO_INVAL);
  sprintf(path, "Z:%s", arguments[2]);
  expect_no_such_name(path);
  sprintf(path, "//?/Z:%s", arguments[2]);
  FAILS(PERM, try_open(BOX, path, FOLLOW, 0, READ));
}

CASE("no name is a device") {
  FOR_EACH(name, "CON", "nul", "Prn", "aux.c", "NUL.tar.gz", "con .txt", "COM1", "lpt9.x", "COM0", "com¹", "LPT³", "CONIN$",
           "conout$", "dir/NUL")
    expect_refused(name, __WASI_ERRNO_INVAL);
  FOR_EACH(name, "CONSOLE", "co", "com", "COM10", "nul1", "x.nul", ".con", " con", "lptx", "com¼", "1")
    OK(try_open(BOX, name, 0, CREATE, WRITE));
}

CASE("no name is an alternate stream, or a pattern") {
  FOR_EACH(name, "file:stream", "file::$DATA", "dir::$INDEX_ALLOCATION", ":stream", "*", "fil?", "fil>", "<", "file\"", "a|b",
           "a\nb")
    expect_refused(name, __WASI_ERRNO_INVAL);
}

CASE("a name does not end with a dot or a space") {
  FOR_EACH(name, "file.", "file ", "dir. .", ".. ", ". ", "...", " ") expect_refused(name, __WASI_ERRNO_INVAL);
}

CASE("names are UTF-8, of up to 255 units of UTF-16") {
  char longest[1024] = "";
  for (int i = 0; i < 85; i++) strcat(longest, "語");
  FOR_EACH(name, "é", "Ελληνικά.txt", "😀", longest) {
    put(open_with(name, CREATE, WRITE, 0), "text");
    CHECK(holds(name, "text"));
    EQUAL(count_entries("/", name), 1);
  }
  FOR_EACH(name, "\xff", "a\xc0\xaf", "\xed\xa0\x80") expect_refused(name, __WASI_ERRNO_ILSEQ);
  memset(longest, 'a', 256);
  longest[256] = 0;
  FAILS(NAMETOOLONG, try_open(BOX, longest, 0, CREATE, WRITE));
}

CASE("a path may be far longer than 260 characters") {
  char path[2048] = "dir", other[2048];
  while (strlen(path) < 1500) OK(__wasi_path_create_directory(BOX, strcat(path, "/a-directory-with-a-name-that-is-long")));
  sprintf(other, "%s/../moved", path);
  OK(__wasi_path_rename(BOX, "file", BOX, strcat(path, "/file")));
  OK(__wasi_path_rename(BOX, path, BOX, other));
  CHECK(holds(other, "hello"));
  OK(__wasi_path_unlink_file(BOX, other));
}

static int reads(int fd, const char *text) {
  char buffer[64] = {0};
  return pread(fd, buffer, sizeof buffer - 1, 0) >= 0 && strcmp(buffer, text) == 0;
}

CASE("an open file can be removed, and its name used again") {
  int old = open_with("dir/inner", 0, READ | WRITE, 0);
  OK(__wasi_path_unlink_file(BOX, "dir/inner"));
  FAILS(NOENT, try_open(BOX, "dir/inner", 0, 0, READ));
  put(open_with("dir/inner", CREATE | __WASI_OFLAGS_EXCL, WRITE, 0), "new");
  put(old, "IN");
  OK(__wasi_fd_filestat_set_times(old, 0, 0, __WASI_FSTFLAGS_MTIM_NOW));
  CHECK(reads(old, "INner") && holds("dir/inner", "new"));
  OK(__wasi_fd_close(old));
  EQUAL(count_entries("/dir", 0), 1);
}

CASE("an open file can be renamed, and replaced") {
  int source = open_with("file", 0, READ, 0), target = open_with("dir/inner", 0, READ, 0);
  __wasi_inode_t inode = status_of("file", 0).ino;
  OK(__wasi_path_rename(BOX, "file", BOX, "dir/inner"));
  CHECK(reads(source, "hello") && reads(target, "inner") && holds("dir/inner", "hello"));
  EQUAL(status_of("dir/inner", 0).ino, inode);
  OK(__wasi_fd_close(target));
  EQUAL(count_entries("/dir", 0), 1);
}

CASE("a renaming replaces only what it would in POSIX") {
  OK(__wasi_path_create_directory(BOX, "empty"));
  FAILS(ISDIR, __wasi_path_rename(BOX, "file", BOX, "empty"));
  FAILS(NOTDIR, __wasi_path_rename(BOX, "empty", BOX, "file"));
  FAILS(NOTEMPTY, __wasi_path_rename(BOX, "empty", BOX, "dir"));
  FAILS(BUSY, __wasi_path_rename(BOX, ".", BOX, "new"));
  OK(__wasi_path_create_directory(BOX, "dir/below"));
  FAILS(INVAL, __wasi_path_rename(BOX, "dir", BOX, "dir/below"));
  EQUAL(count_entries("/dir", "below"), 1);
  OK(__wasi_path_rename(BOX, "empty", BOX, "dir/below"));
  EQUAL(count_entries("/dir", 0), 2);
  EQUAL(count_entries("/", "empty"), 0);
  OK(__wasi_path_link(BOX, 0, "file", BOX, "second"));
  OK(__wasi_path_rename(BOX, "second", BOX, "file"));
  OK(__wasi_path_rename(BOX, "file", BOX, "file"));
  EQUAL(status_of("second", 0).nlink, 2);
}

CASE("a directory that is open and not empty cannot be removed") {
  open_with("dir", DIRECTORY, READ, 0);
  FAILS(NOTEMPTY, __wasi_path_remove_directory(BOX, "dir"));
  CHECK(holds("dir/inner", "inner"));
}

CASE("the granted directory itself cannot be removed") {
  int directory = open_with("dir", DIRECTORY, READ, 0);
  OK(__wasi_path_unlink_file(directory, "inner"));
  FAILS(INVAL, __wasi_path_remove_directory(directory, "."));
  FAILS(INVAL, __wasi_path_remove_directory(BOX, "dir/.."));
  FAILS(ISDIR, __wasi_path_unlink_file(directory, "."));
  EQUAL(status_of("dir", 0).filetype, __WASI_FILETYPE_DIRECTORY);
}

CASE("a listing that starts again shows what is new") {
  DIR *directory = opendir("/dir");
  for (int expected = 3; expected <= 4; expected++) {
    int count = 0;
    while (readdir(directory)) count++;
    EQUAL(count, expected);
    OK(try_open(BOX, "dir/new", 0, CREATE, WRITE));
    rewinddir(directory);
  }
}

CASE("buffers of any size are joined and parted in their order") {
  static uint8_t written[100000], found[sizeof written];
  for (int i = 0; i < sizeof written; i++) written[i] = i % 251;
  __wasi_size_t count;
  __wasi_filesize_t position;
  int fd = open_with("file", __WASI_OFLAGS_TRUNC, READ | WRITE, 0);
  __wasi_ciovec_t out[] = {{written, 1}, {written + 1, 9999}, {written + 10000, 10000}, {written + 20000, 80000}};
  OK(__wasi_fd_pwrite(fd, out, 4, 5, &count));
  EQUAL(count, sizeof written);
  __wasi_iovec_t in[] = {{found, 70000}, {found + 70000, 29990}, {found + 99990, 3}, {found + 99993, 7}, {written, 9}};
  OK(__wasi_fd_pread(fd, in, 5, 5, &count));
  EQUAL(count, sizeof written);
  OK(memcmp(found, written, sizeof written));
  OK(__wasi_fd_tell(fd, &position));
  EQUAL(position, 0);
}

CASE("a directory, and a file that is open for reading, can be synchronized and dated") {
  FOR_EACH(name, "dir", "file") {
    int fd = open_with(name, 0, READ, 0);
    OK(__wasi_fd_sync(fd));
    OK(__wasi_fd_filestat_set_times(fd, 0, 1234500, __WASI_FSTFLAGS_MTIM));
    EQUAL(status_of(name, 0).mtim, 1234500);
  }
}

SCENE("remove and replace read-only files") {
  OK(__wasi_path_link(BOX, 0, "file", BOX, "second"));
  OK(__wasi_path_unlink_file(BOX, "file"));
  put(open_with("new", CREATE, WRITE, 0), "new");
  OK(__wasi_path_rename(BOX, "new", BOX, "dir/inner"));
  CHECK(holds("dir/inner", "new"));
  EQUAL(count_entries("/dir", 0), 1);
}

SCENE("use other names of entries") {
  __wasi_filestat_t status;
  char path[64];
  CHECK(holds("DIR/Inner", "inner"));
  FAILS(EXIST, __wasi_path_create_directory(BOX, "FILE"));
  OK(__wasi_path_rename(BOX, "file", BOX, "File"));
  CHECK(holds("File", "hello"));
  // The short names of a directory in the grant, and of one beside it.
  sprintf(path, "%s/file", arguments[2]);
  CHECK(holds(path, "inside"));
  FAILS(NOENT, __wasi_path_filestat_get(BOX, FOLLOW, arguments[3], &status));
  sprintf(path, "%s/../../%s/file", arguments[2], arguments[3]);
  FAILS(PERM, try_open(BOX, path, FOLLOW, 0, READ));
}

SCENE("replace a file and a directory") {
  put(open_with("inner", CREATE, WRITE, 0), "new");
  OK(__wasi_path_rename(BOX, "inner", BOX, "dir/inner"));
  CHECK(holds("dir/inner", "new"));
  // The first name under which a directory with no ID would be set aside.
  OK(try_open(BOX, ".removed-0000000000000000", 0, CREATE, WRITE));
  OK(__wasi_path_create_directory(BOX, "empty"));
  int before = count_entries("/", 0);
  OK(__wasi_path_rename(BOX, "dir", BOX, "empty"));
  CHECK(holds("empty/inner", "new"));
  EQUAL(count_entries("/", 0), before - 1);
}

SCENE("rename a directory to its own name") {
  OK(__wasi_path_create_directory(BOX, "d"));
  OK(__wasi_path_rename(BOX, "d", BOX, "d"));
  OK(__wasi_path_rename(BOX, "d", BOX, "D"));
  EQUAL(count_entries("/", "D"), 1);
}

SCENE("fail to rename a directory to its own name") {
  OK(__wasi_path_create_directory(BOX, "d"));
  FAILS(EXIST, __wasi_path_rename(BOX, "d", BOX, "D"));
  EQUAL(count_entries("/", "d"), 1);
}

SCENE("compare a listing with the statuses") {
  int count = 0;
  DIR *directory = opendir("/");
  for (struct dirent *entry; (entry = readdir(directory));) {
    if (entry->d_name[0] == '.') continue;
    __wasi_filestat_t status = status_of(entry->d_name, 0);
    EQUAL(entry->d_type, status.filetype);
    EQUAL(entry->d_ino, status.ino);
    count++;
  }
  EQUAL(count, 10);
  CHECK(status_of("file", 0).ino != status_of("dir", 0).ino);
}

SCENE("meet a reparse point") {
  FAILS(LOOP, __wasi_path_create_directory(BOX, "new"));
}

SCENE("make links") {
  char contents[64] = {0};
  OK(__wasi_path_symlink("../dir/inner", BOX, "dir/file-link"));
  OK(__wasi_path_symlink("../dir", BOX, "dir/directory-link"));
  OK(__wasi_path_symlink("../../outside", BOX, "dir/outside-link"));
  CHECK(readlink("/dir/file-link", contents, sizeof contents) > 0 && strcmp(contents, "../dir/inner") == 0);
  DIR *directory = opendir("/");
  int links = 0;
  for (struct dirent *entry; (entry = readdir(directory));) links += entry->d_type == DT_LNK;
  EQUAL(links, 8);
}

SCENE("fail to make a link") {
  FAILS(PERM, __wasi_path_symlink("inner", BOX, "dir/file-link"));
  FAILS(PERM, __wasi_path_symlink("..", BOX, "dir/directory-link"));
  EQUAL(count_entries("/dir", 0), 1);
}

SCENE("read the file") {
  EQUAL(status_of("file", 0).filetype, __WASI_FILETYPE_REGULAR_FILE);
  CHECK(holds("file", "hello"));
}

SCENE("fail to open the file") {
  FAILS(PERM, try_open(BOX, "file", 0, 0, READ));
}

SCENE("copy the input in parts") {
  uint8_t first[2], second[4096];
  __wasi_size_t count = 1, written;
  while (count != 0 && !failures) {
    OK(__wasi_fd_read(0, (__wasi_iovec_t[]){{first, 2}, {second, sizeof second}}, 2, &count));
    OK(__wasi_fd_write(1, (__wasi_ciovec_t[]){{first, count < 2 ? count : 2}, {second, count < 2 ? 0 : count - 2}}, 2, &written));
    EQUAL(written, count);
  }
}

SCENE("write to the console") {
  CHECK(isatty(0) && isatty(1));
  for (const char *at = "é語 \xff|"; *at; at++) EQUAL(write(1, at, 1), 1);
  __wasi_size_t count;
  OK(__wasi_fd_write(1, (__wasi_ciovec_t[]){{(const uint8_t *)"\xce", 1}, {(const uint8_t *)"\xa9|", 2}}, 2, &count));
  // Far more than one call of the system takes, with characters across each boundary.
  static char many[3 * 2000 + 1];
  for (int i = 0; i < 2000; i++) strcat(many, "€");
  put(1, many);
  put(1, "\x1b[0m");
}

SCENE("record what is typed") {
  char byte;
  int log = open_with("log", CREATE, WRITE, 0);
  while (read(0, &byte, 1) == 1) EQUAL(write(log, &byte, 1), 1);
}
