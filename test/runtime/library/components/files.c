#include "alpha.h"
#include "files.h"

#include "../harness.h"

#define TYPES(name) files_wasi_filesystem_types_##name
#define CONSTANT(name) FILES_WASI_FILESYSTEM_TYPES_##name

static files_instance *guest;

static TYPES(result_own_descriptor_error_code_t) open_in(TYPES(own_descriptor_t) directory, const char *name, uint8_t mode) {
  TYPES(result_own_descriptor_error_code_t) opened;
  files_string_t path;
  files_string_set(&path, name);
  OK(files_open(guest, TYPES(borrow_descriptor)(directory), CONSTANT(PATH_FLAGS_SYMLINK_FOLLOW), &path, 0, mode, &opened));
  return opened;
}

CASE("an embedded directory comes behind the granted ones, and can only be read") {
  gyre_wasi wasi = {.directories = &(gyre_directory){".", "/granted", 1}, .directory_count = 1};
  FAILS(files_instance_create(store, NULL, NULL, &guest), GYRE_MISSING_IMPORT, "the component imports WASI; supply its grants");
  OK(files_instance_create(store, NULL, &wasi, &guest));
  TYPES(list_tuple2_own_descriptor_string_t) directories;
  OK(files_directories(guest, &directories));
  CHECK(directories.len == 2 && strcmp((char *)directories.ptr[1].f1.ptr, "/data") == 0);
  TYPES(own_descriptor_t) data = directories.ptr[1].f0;

  TYPES(result_own_descriptor_error_code_t) file = open_in(data, "latest", CONSTANT(DESCRIPTOR_FLAGS_READ));
  CHECK(!file.is_err);
  TYPES(result_tuple2_list_u8_bool_error_code_t) read;
  OK(files_read(guest, TYPES(borrow_descriptor)(file.val.ok), 100, 1, &read));
  CHECK(!read.is_err && read.val.ok.f0.len == 4 && memcmp(read.val.ok.f0.ptr, "ello", 4) == 0);
  OK(TYPES(descriptor_drop_own)(guest, file.val.ok));

  CHECK(open_in(data, "latest", CONSTANT(DESCRIPTOR_FLAGS_WRITE)).is_err);
  file = open_in(data, "missing", CONSTANT(DESCRIPTOR_FLAGS_READ));
  CHECK(file.is_err && file.val.err == CONSTANT(ERROR_CODE_NO_ENTRY));
}
