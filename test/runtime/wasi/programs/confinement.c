#include "check.h"

// Granted behind the read-only box.
#define WRITABLE 4

SCENE("try each kind of write") {
  __wasi_fd_t directory, file = open_with("file", 0, READ, __WASI_FDFLAGS_APPEND);
  __wasi_size_t count;
  CHECK(holds("dir/inner", "inner"));
  OK(__wasi_path_open(BOX, 0, "dir", DIRECTORY, READ, 0, 0, &directory));
  OK(__wasi_fd_renumber(open_with("dir", DIRECTORY, READ, 0), directory));
  for (int inner = 0; inner < 2; inner++) {
    int at = inner ? directory : BOX;
    const char *name = inner ? "inner" : "file";
    FAILS(ROFS, try_open(at, name, 0, 0, WRITE));
    FAILS(ROFS, try_open(at, name, 0, 0, READ | WRITE));
    FAILS(ROFS, try_open(at, name, 0, __WASI_OFLAGS_TRUNC, READ));
    FAILS(ROFS, try_open(at, "new", 0, CREATE, READ));
    FAILS(ROFS, __wasi_path_create_directory(at, "new"));
    FAILS(ROFS, __wasi_path_remove_directory(at, "dir"));
    FAILS(ROFS, __wasi_path_unlink_file(at, name));
    FAILS(ROFS, __wasi_path_symlink(name, at, "new"));
    FAILS(ROFS, __wasi_path_rename(at, name, WRITABLE, "new"));
    FAILS(ROFS, __wasi_path_rename(WRITABLE, "secret", at, "new"));
    FAILS(ROFS, __wasi_path_link(at, 0, name, WRITABLE, "new"));
    FAILS(ROFS, __wasi_path_link(WRITABLE, 0, "secret", at, "new"));
    FAILS(ROFS, __wasi_path_filestat_set_times(at, 0, name, 0, 0, __WASI_FSTFLAGS_MTIM));
    FAILS(ROFS, __wasi_fd_filestat_set_times(at, 0, 0, __WASI_FSTFLAGS_MTIM));
  }
  __wasi_ciovec_t text = {(const uint8_t *)"x", 1};
  FAILS(ROFS, __wasi_fd_filestat_set_times(file, 0, 0, __WASI_FSTFLAGS_MTIM));
  FAILS(BADF, __wasi_fd_write(file, &text, 1, &count));
  FAILS(BADF, __wasi_fd_pwrite(file, &text, 1, 0, &count));
  FAILS(INVAL, __wasi_fd_filestat_set_size(file, 0));
  FAILS(BADF, __wasi_fd_allocate(file, 0, 100));
  CHECK(holds("file", "hello"));
  // The number of a closed descriptor carries nothing over.
  OK(__wasi_fd_close(directory));
  OK(__wasi_path_open(WRITABLE, 0, ".", DIRECTORY, READ, 0, 0, &directory));
  OK(__wasi_path_create_directory(directory, "new"));
}

// Another process keeps making `swapped` now a directory and now a link that leads out. Each has a `secret`.
SCENE("open a path that keeps changing") {
  __wasi_filestat_t status;
  __wasi_fd_t file;
  for (int opened = 0, refused = 0; (opened < 100 || refused < 100) && !failures;) {
    int error = __wasi_path_open(BOX, FOLLOW, "swapped/secret", 0, READ, 0, 0, &file);
    // Calls that change an entry resolve their paths in another way.
    __wasi_errno_t ignored = __wasi_path_filestat_set_times(BOX, FOLLOW, "swapped/secret", 0, 0, __WASI_FSTFLAGS_MTIM);
    ignored = __wasi_path_create_directory(BOX, "swapped/new");
    refused += error == __WASI_ERRNO_PERM;
    if (error) continue;
    opened++;
    OK(__wasi_fd_filestat_get(file, &status));
    EQUAL(status.size, 0);
    OK(__wasi_fd_close(file));
  }
}
