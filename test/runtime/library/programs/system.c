// WASI in a library.
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "alpha.h"
#include "system.h"
#include "check.h"

enum { WASI_BAD_DESCRIPTOR = 8, WASI_NOT_PERMITTED = 63, WASI_BROKEN_PIPE = 64 };

static system_instance *create(gyre_wasi wasi) {
  system_instance *instance;
  OK(system_instance_create(store, NULL, &wasi, &instance));
  return instance;
}

CASE("a guest gets copies of its arguments, variables and directories") {
  char argument[] = "second", name[] = "/box";
  const char *arguments[] = {"first", argument, NULL}, *environment[] = {"A=b", NULL};
  gyre_directory directory = {.host_path = ".", .guest_path = name};
  system_instance *guest = create((gyre_wasi){arguments, environment, &directory, 1, NULL, NULL});
  argument[0] = name[0] = 'x';
  char *memory = (char *)system_memory_data(system_get_memory(guest));
  GIVES(system_call_arguments(guest, 100, 200, &result), 0);
  GIVES(system_call_environment(guest, 100, 213, &result), 0);
  GIVES(system_call_name(guest, 3, 217, 4, &result), 0);
  CHECK(!memcmp(memory + 200, "first\0second\0A=b\0/box", 22));
  GIVES(system_call_open(guest, 18, 2, &result), WASI_NOT_PERMITTED);
  FAILS(system_call_arguments(guest, 100, -1, &result), GYRE_MEMORY_OUT_OF_BOUNDS, "out of bounds memory access");
}

#ifndef _WIN32
CASE("neither an exit nor a closed pipe ends the process") {
  int ends[2];
  char text[2];
  signal(SIGPIPE, SIG_DFL);
  EQUAL(pipe(ends), 0);
  const int streams[] = {-1, ends[1], -1};
  system_instance *guest = create((gyre_wasi){.streams = streams});
  GIVES(system_call_greet(guest, 2, &result), WASI_BAD_DESCRIPTOR);
  GIVES(system_call_greet(guest, 1, &result), 0);
  CHECK(read(ends[0], text, 2) == 2 && !memcmp(text, "hi", 2));
  close(ends[0]);
  GIVES(system_call_greet(guest, 1, &result), WASI_BROKEN_PIPE);
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  CHECK(!sigismember(&blocked, SIGPIPE));
  FAILS(system_call_exit(guest, 300), GYRE_EXITED, "the guest has exited");
  EQUAL(system_store_exit_code(store), 300);
  FAILS(system_call_optional(guest), GYRE_UNKNOWN_IMPORT, "call of an unknown import");
}
#endif

static gyre_status note_exit(void *user, system_instance *instance, int32_t code) {
  (void)instance;
  *(int32_t *)user = code;
  return GYRE_OK;
}

CASE("a callback takes the place of one of WASI's functions") {
  system_imports imports = {.import_wasi_snapshot_preview1_proc_exit = {.callback = note_exit, .user = &result}};
  system_instance *guest;
  OK(system_instance_create(store, &imports, &(gyre_wasi){0}, &guest));
  GIVES(system_call_exit(guest, 4), 4);
}

#ifndef _WIN32
CASE("a store closes what its guests opened, also if their creation failed") {
  int before = count_entries("/proc/self/fd");
  gyre_directory directories[] = {{.host_path = "/proc"}, {.host_path = "/proc/none"}};
  system_instance *guest = create((gyre_wasi){.directories = directories, .directory_count = 1});
  for (int i = 0; i < 10; i++) GIVES(system_call_open(guest, 18, 1, &result), 0);
  FAILS(system_instance_create(store, NULL, &(gyre_wasi){.directories = directories, .directory_count = 2}, &guest),
        GYRE_BAD_ARGUMENT, "the directory \"/proc/none\" does not exist; create it");
  EQUAL(count_entries("/proc/self/fd"), before + 12);
  system_store_destroy(store);
  store = NULL;
  EQUAL(count_entries("/proc/self/fd"), before);
}

CASE("a guest's descriptors outlast neither a trap nor an exec, and a closed stream stays closed") {
  int next = dup(STDERR_FILENO);
  close(next);
  const int streams[] = {-1, next, -1};
  gyre_directory directory = {.host_path = "/proc/self"};
  system_instance *guest = create((gyre_wasi){.directories = &directory, .directory_count = 1, .streams = streams});
  GIVES(system_call_open(guest, 18, 1, &result), 0);
  for (int i = 0; i < 2; i++) EQUAL(fcntl(next + i, F_GETFD), FD_CLOEXEC);
  GIVES(system_call_renumber(guest, 1, 1, &result), WASI_BAD_DESCRIPTOR);
  int before = count_entries("/proc/self/fd");
  FAILS(system_call_rename(guest, 3, 20, 4, 3, -1, 1, &result), GYRE_MEMORY_OUT_OF_BOUNDS, "out of bounds memory access");
  EQUAL(count_entries("/proc/self/fd"), before);
}
#endif

#ifdef _WIN32
CASE("streams are handles, and a closed pipe does not end the process") {
  HANDLE reader, writer;
  char text[2];
  DWORD count;
  CHECK(CreatePipe(&reader, &writer, NULL, 0));
  const int streams[] = {0, (int)(intptr_t)writer, -1};
  system_instance *guest = create((gyre_wasi){.streams = streams});
  GIVES(system_call_greet(guest, 2, &result), WASI_BAD_DESCRIPTOR);
  GIVES(system_call_greet(guest, 1, &result), 0);
  CHECK(ReadFile(reader, text, 2, &count, NULL) && count == 2 && !memcmp(text, "hi", 2));
  CloseHandle(reader);
  GIVES(system_call_greet(guest, 1, &result), WASI_BROKEN_PIPE);
}

static int is_open_elsewhere(const char *path) {
  HANDLE alone = CreateFileA(path, GENERIC_READ, 0, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  return alone == INVALID_HANDLE_VALUE ? GetLastError() == ERROR_SHARING_VIOLATION : !CloseHandle(alone);
}

CASE("a store closes the handles that its guests opened") {
  char path[MAX_PATH + 32];
  sprintf(path + GetTempPathA(MAX_PATH, path), "gyre-%lu", GetCurrentProcessId());
  CHECK(CreateDirectoryA(path, NULL));
  system_instance *guest = create((gyre_wasi){.directories = &(gyre_directory){.host_path = path}, .directory_count = 1});
  GIVES(system_call_open(guest, 18, 1, &result), 0);
  CHECK(is_open_elsewhere(path));
  system_store_destroy(store);
  store = NULL;
  CHECK(!is_open_elsewhere(path));
  CHECK(RemoveDirectoryA(path));
}
#endif
