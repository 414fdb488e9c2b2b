// Wine 8 has no reparse points, follows the host's symbolic links unasked, and cannot remove or rename as POSIX does. This
// DLL takes the place of ntdll.dll in a test's executable, and answers the calls on files as Microsoft documents them for
// NTFS, from Linux's own files:
//
// - a symbolic link is a reparse point, and an absolute one to a directory is a junction;
// - a regular file with the sticky bit is a reparse point that is no link, whose contents a filter supplies;
// - a link that was made as a directory gets DIRECTORY_LINK_SECONDS as its time, for tests to see.
//
// Names are case-sensitive, as in a directory of NTFS that is marked so, and sharing is not checked. Variables make it act as
// other file systems do:
//
// - MODEL_SHORT_ID, MODEL_LONG_ID: every file's ID of 64 or of 128 bits is this number, 0 or -1;
// - MODEL_IGNORES_CASE: a name finds an entry in any case;
// - MODEL_SELF_COLLIDES: a renaming takes the entry's own name for one that is in the way;
// - MODEL_ID_LISTING_STATUS: a listing with IDs fails with this status;
// - MODEL_OPEN_STATUS: so does opening an entry by its name.
#define WIN32_NO_STATUS
#include <windows.h>
#undef WIN32_NO_STATUS
#include <ntstatus.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <winioctl.h>
#include <winternl.h>

enum { DIRECTORY_LINK_SECONDS = 1, PATH_BYTES = 4096 };

// Linux on x64.
enum { OPEN = 2, CLOSE = 3, FSTAT = 5, FTRUNCATE = 77, RMDIR = 84, UNLINK = 87, SYMLINK = 88, READLINK = 89 };
enum { GETDENTS = 217, OPENAT = 257, MKDIRAT = 258, FSTATAT = 262, RENAMEAT = 264, LINKAT = 265, READLINKAT = 267 };
enum { UTIMENSAT = 280, AT_CWD = -100, AT_NOFOLLOW = 0x100, UTIME_OMIT = (1 << 30) - 2 };
enum { O_READ = 0, O_READ_WRITE = 2, O_NEW = 0xc0, O_NO_FOLLOW = 0x20000, O_PATH_ONLY = 0x200000 };
enum { TYPE_BITS = 0xf000, DIRECTORY = 0x4000, REGULAR = 0x8000, LINK = 0xa000, STICKY = 0x200 };

typedef struct { long long seconds, nanoseconds; } Time;
typedef struct {
  long long device, inode, links;
  unsigned mode, owners[3];
  long long special_device, size, blocks[2];
  Time accessed, modified, changed;
  long long unused[3];
} Stat;
typedef struct { long long inode, next; unsigned short bytes; unsigned char type; char name[]; } Dirent;

typedef struct {
  ULONG tag;
  USHORT data_bytes, reserved, substitute_offset, substitute_bytes, shown_offset, shown_bytes;
  union { WCHAR junction[1]; struct { ULONG flags; WCHAR names[1]; } link; };
} ReparsePoint;
typedef struct { ULONG flags; HANDLE root; ULONG bytes; WCHAR name[]; } NewName;

enum { ID_INFORMATION = 59, DISPOSITION_EX = 64, RENAME_EX = 65, REPLACES = 1, POSIX = 2, RELATIVE_LINK = 1 };
#define TICKS_BEFORE_1970 116444736000000000LL
#define FILTERED_TAG 0x80000017

#define SYSTEM(name) ((NTSTATUS(WINAPI *)())GetProcAddress(GetModuleHandleA("ntdll.dll"), name))
#define LINUX(...) LINUX_WITH_ZEROS(__VA_ARGS__, 0, 0, 0, 0)
#define LINUX_WITH_ZEROS(number, a, b, c, d, e, ...) \
  call_linux(number, (INT64)(a), (INT64)(b), (INT64)(c), (INT64)(d), (INT64)(e))

static INT64 call_linux(INT64 number, INT64 a, INT64 b, INT64 c, INT64 d, INT64 e) {
  register INT64 r10 __asm__("r10") = d, r8 __asm__("r8") = e;
  __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8) : "rcx", "r11", "memory");
  return number;
}

static INT64 setting(const char *variable, INT64 otherwise) {
  char value[32];
  return GetEnvironmentVariableA(variable, value, sizeof value) ? strtoll(value, NULL, 0) : otherwise;
}

static NTSTATUS status_of(INT64 result) {
  switch (-result) {
    case 2: return STATUS_OBJECT_NAME_NOT_FOUND;
    case 17: return STATUS_OBJECT_NAME_COLLISION;
    case 20: return STATUS_OBJECT_PATH_NOT_FOUND;
    case 22: return STATUS_INVALID_PARAMETER;
    case 24: return STATUS_TOO_MANY_OPENED_FILES;
    case 36: return STATUS_OBJECT_NAME_INVALID;
    case 39: return STATUS_DIRECTORY_NOT_EMPTY;
  }
  return result < 0 ? STATUS_ACCESS_DENIED : STATUS_SUCCESS;
}

static char *to_linux(const WCHAR *units, int bytes, char *text) {
  text[WideCharToMultiByte(CP_UTF8, 0, units, bytes / 2, text, PATH_BYTES - 1, 0, 0)] = 0;
  for (char *at = text; (at = strchr(at, '\\'));) *at = '/';
  return text;
}

/** Gives the number of bytes. */
static int to_windows(const char *text, WCHAR *units) {
  int length = MultiByteToWideChar(CP_UTF8, 0, text, strlen(text), units, PATH_BYTES);
  for (int i = 0; i < length; i++) if (units[i] == '/') units[i] = '\\';
  return 2 * length;
}

/** What is behind a handle, until the variable's scope ends. */
typedef struct { int fd; Stat stat; char own_name[32], path[PATH_BYTES]; } File;
#define FILE_OF(name, handle) __attribute__((cleanup(forget))) File name; look_behind(&name, handle)

static void look_behind(File *file, HANDLE handle) {
  memset(file, 0, sizeof *file);
  if (SYSTEM("wine_server_handle_to_fd")(handle, 0, &file->fd, NULL)) file->fd = -1;
  LINUX(FSTAT, file->fd, &file->stat);
  sprintf(file->own_name, "/proc/self/fd/%d", file->fd);
  LINUX(READLINK, file->own_name, file->path, PATH_BYTES - 1);
}

static void forget(File *file) { LINUX(CLOSE, file->fd); }
static int is(const Stat *stat, int type) { return (stat->mode & TYPE_BITS) == type; }
static int is_filtered(const Stat *stat) { return is(stat, REGULAR) && stat->mode & STICKY; }

/** Changes a name to that of the entry which it finds. */
static char *respell(const File *directory, char *name) {
  if (!setting("MODEL_IGNORES_CASE", 0)) return name;
  char entries[4096];
  int fd = LINUX(OPEN, directory->own_name, O_READ);
  for (int bytes; (bytes = LINUX(GETDENTS, fd, entries, sizeof entries)) > 0;) {
    for (Dirent *entry = (Dirent *)entries; (char *)entry < entries + bytes; entry = (Dirent *)((char *)entry + entry->bytes))
      if (!_stricmp(entry->name, name)) strcpy(name, entry->name);
  }
  LINUX(CLOSE, fd);
  return name;
}

/** Of an entry that may be missing. */
static FILE_ATTRIBUTE_TAG_INFO describe(int directory, const char *name, Stat *stat) {
  Stat target;
  char first = 0;
  if (LINUX(FSTATAT, directory, name, stat, AT_NOFOLLOW) < 0) return (FILE_ATTRIBUTE_TAG_INFO){0};
  if (is_filtered(stat)) return (FILE_ATTRIBUTE_TAG_INFO){FILE_ATTRIBUTE_REPARSE_POINT, FILTERED_TAG};
  if (!is(stat, LINK)) return (FILE_ATTRIBUTE_TAG_INFO){is(stat, DIRECTORY) ? FILE_ATTRIBUTE_DIRECTORY : FILE_ATTRIBUTE_NORMAL};
  LINUX(READLINKAT, directory, name, &first, 1);
  int is_directory = LINUX(FSTATAT, directory, name, &target) == 0 && is(&target, DIRECTORY);
  return (FILE_ATTRIBUTE_TAG_INFO){FILE_ATTRIBUTE_REPARSE_POINT | (is_directory ? FILE_ATTRIBUTE_DIRECTORY : 0),
                                   is_directory && first == '/' ? IO_REPARSE_TAG_MOUNT_POINT : IO_REPARSE_TAG_SYMLINK};
}

static FILE_ATTRIBUTE_TAG_INFO describe_file(const File *file) {
  Stat stat;
  if (is(&file->stat, DIRECTORY)) return (FILE_ATTRIBUTE_TAG_INFO){FILE_ATTRIBUTE_DIRECTORY};
  FILE_ATTRIBUTE_TAG_INFO found = describe(AT_CWD, file->path, &stat);
  if (found.FileAttributes && stat.inode == file->stat.inode) return found;
  // It has been removed or renamed.
  if (is(&file->stat, LINK)) return (FILE_ATTRIBUTE_TAG_INFO){FILE_ATTRIBUTE_REPARSE_POINT, IO_REPARSE_TAG_SYMLINK};
  return (FILE_ATTRIBUTE_TAG_INFO){FILE_ATTRIBUTE_NORMAL};
}

NTSTATUS create_file(HANDLE *handle, ACCESS_MASK access, OBJECT_ATTRIBUTES *object, IO_STATUS_BLOCK *outcome, void *size,
                     ULONG attributes, ULONG sharing, ULONG disposition, ULONG options) {
  FILE_OF(root, object->RootDirectory);
  if (root.fd < 0) return STATUS_TOO_MANY_OPENED_FILES;
  char name[PATH_BYTES], own_name[32];
  respell(&root, to_linux(object->ObjectName->Buffer, object->ObjectName->Length, name));
  if (*name && setting("MODEL_OPEN_STATUS", 0)) return setting("MODEL_OPEN_STATUS", 0);
  int is_raw = options & FILE_OPEN_REPARSE_POINT;
  if (*name && disposition != FILE_OPEN) {
    INT64 made = options & FILE_DIRECTORY_FILE ? LINUX(MKDIRAT, root.fd, name, 0777) : LINUX(OPENAT, root.fd, name, O_NEW, 0666);
    if (made > 0) LINUX(CLOSE, made);
    if (made < 0 && disposition == FILE_CREATE) return status_of(made);
  }
  int fd = *name ? LINUX(OPENAT, root.fd, name, O_PATH_ONLY | (is_raw ? O_NO_FOLLOW : 0))
                 : LINUX(OPEN, is_raw || !is(&root.stat, LINK) ? root.own_name : root.path, O_PATH_ONLY);
  if (fd < 0) return status_of(fd);
  Stat stat;
  LINUX(FSTAT, fd, &stat);
  if (is_raw && is_filtered(&stat)) access &= ~(FILE_READ_DATA | FILE_WRITE_DATA | FILE_APPEND_DATA);
  if (!is(&stat, LINK)) {
    sprintf(own_name, "/proc/self/fd/%d", fd);
    int usable = LINUX(OPEN, own_name, access & FILE_WRITE_DATA && !is(&stat, DIRECTORY) ? O_READ_WRITE : O_READ);
    LINUX(CLOSE, fd);
    if ((fd = usable) < 0) return status_of(fd);
  }
  NTSTATUS status = SYSTEM("wine_server_fd_to_handle")(fd, access, 0, handle);
  LINUX(CLOSE, fd);
  return status;
}

static LARGE_INTEGER ticks_of(Time time) {
  return (LARGE_INTEGER){.QuadPart = time.seconds * 10000000 + time.nanoseconds / 100 + TICKS_BEFORE_1970};
}

static Time time_of(LARGE_INTEGER ticks) {
  INT64 since = ticks.QuadPart - TICKS_BEFORE_1970;
  return ticks.QuadPart ? (Time){since / 10000000, since % 10000000 * 100} : (Time){0, UTIME_OMIT};
}

NTSTATUS query_file(HANDLE handle, IO_STATUS_BLOCK *outcome, void *out, ULONG room, int kind) {
  FILE_OF(file, handle);
  Stat *stat = &file.stat;
  if (kind == FileBasicInformation) {
    *(FILE_BASIC_INFO *)out = (FILE_BASIC_INFO){
        {}, ticks_of(stat->accessed), ticks_of(stat->modified), ticks_of(stat->changed), describe_file(&file).FileAttributes};
  } else if (kind == FileStandardInformation) {
    // Neither a link nor a directory has a size, and a directory has one name.
    *(FILE_STANDARD_INFO *)out = (FILE_STANDARD_INFO){
        {}, {.QuadPart = is(stat, REGULAR) ? stat->size : 0}, is(stat, DIRECTORY) ? 1 : stat->links};
  } else if (kind == FileAttributeTagInformation) {
    *(FILE_ATTRIBUTE_TAG_INFO *)out = describe_file(&file);
  } else if (kind == FileInternalInformation) {
    *(INT64 *)out = setting("MODEL_SHORT_ID", stat->inode);
  } else if (kind == ID_INFORMATION) {
    // Only the upper half tells files apart, so that one who reads just the lower fails.
    INT64 volume_and_id[] = {stat->device, setting("MODEL_LONG_ID", 1), setting("MODEL_LONG_ID", stat->inode)};
    memcpy(out, volume_and_id, sizeof volume_and_id);
  } else {
    return SYSTEM("NtQueryInformationFile")(handle, outcome, out, room, kind);
  }
  return STATUS_SUCCESS;
}

static int is_empty(const File *directory) {
  char entries[256];
  int fd = LINUX(OPEN, directory->own_name, O_READ), bytes = LINUX(GETDENTS, fd, entries, sizeof entries);
  LINUX(CLOSE, fd);
  // `.` and `..` take 24 bytes each.
  return bytes <= 48;
}

static NTSTATUS give_name(File *file, NewName *request, int kind) {
  FILE_OF(root, request->root);
  char name[PATH_BYTES], found[PATH_BYTES], path[2 * PATH_BYTES];
  Stat stat;
  int is_directory = describe_file(file).FileAttributes & FILE_ATTRIBUTE_DIRECTORY;
  respell(&root, strcpy(found, to_linux(request->name, request->bytes, name)));
  sprintf(path, "%s/%s", root.path, found);
  int is_own_name = kind != FileLinkInformation && !strcmp(path, file->path) && !setting("MODEL_SELF_COLLIDES", 0);
  DWORD target = is_own_name ? 0 : describe(root.fd, found, &stat).FileAttributes;
  if (target && !(request->flags & REPLACES)) return STATUS_OBJECT_NAME_COLLISION;
  if (target & FILE_ATTRIBUTE_DIRECTORY) return STATUS_ACCESS_DENIED;
  if (kind != FileLinkInformation) return status_of(LINUX(RENAMEAT, AT_CWD, file->path, root.fd, name));
  return is_directory ? STATUS_FILE_IS_A_DIRECTORY : status_of(LINUX(LINKAT, AT_CWD, file->path, root.fd, name));
}

static int may(HANDLE handle, ACCESS_MASK access) {
  PUBLIC_OBJECT_BASIC_INFORMATION object;
  return !SYSTEM("NtQueryObject")(handle, ObjectBasicInformation, &object, sizeof object, NULL) && object.GrantedAccess & access;
}

NTSTATUS change_file(HANDLE handle, IO_STATUS_BLOCK *outcome, void *in, ULONG bytes, int kind) {
  FILE_OF(file, handle);
  int is_directory = is(&file.stat, DIRECTORY);
  if (kind == FileEndOfFileInformation)
    return may(handle, FILE_WRITE_DATA) ? status_of(LINUX(FTRUNCATE, file.fd, *(INT64 *)in)) : STATUS_ACCESS_DENIED;
  if (kind == FileLinkInformation) return give_name(&file, in, kind);
  if (!may(handle, kind == FileBasicInformation ? FILE_WRITE_ATTRIBUTES : DELETE)) return STATUS_ACCESS_DENIED;
  if (kind == FileBasicInformation) {
    Time times[] = {time_of(((FILE_BASIC_INFO *)in)->LastAccessTime), time_of(((FILE_BASIC_INFO *)in)->LastWriteTime)};
    return status_of(LINUX(UTIMENSAT, AT_CWD, file.own_name, times));
  }
  if (kind == FileRenameInformation || kind == RENAME_EX) return give_name(&file, in, kind);
  if (kind == DISPOSITION_EX && *(ULONG *)in & POSIX) return status_of(LINUX(is_directory ? RMDIR : UNLINK, file.path));
  // The model does not see handles close, so the older request only tells whether it would work.
  if (kind == FileDispositionInformation) return is_directory && !is_empty(&file) ? STATUS_DIRECTORY_NOT_EMPTY : STATUS_SUCCESS;
  return STATUS_INVALID_INFO_CLASS;
}

NTSTATUS list_directory(HANDLE handle, HANDLE event, void *routine, void *context, IO_STATUS_BLOCK *outcome, char *out, ULONG room,
                        int kind) {
  int has_ids = kind == FileIdFullDirectoryInformation;
  if (!has_ids && kind != FileFullDirectoryInformation) return STATUS_INVALID_INFO_CLASS;
  if (has_ids && setting("MODEL_ID_LISTING_STATUS", 0)) return setting("MODEL_ID_LISTING_STATUS", 0);
  FILE_OF(directory, handle);
  // An entry grows to at most four times its size.
  char entries[room / 4];
  int bytes = LINUX(GETDENTS, directory.fd, entries, sizeof entries);
  for (int at = 0; at < bytes;) {
    Dirent *entry = (Dirent *)(entries + at);
    Stat stat;
    FILE_ATTRIBUTE_TAG_INFO found = describe(directory.fd, entry->name, &stat);
    FILE_ID_FULL_DIR_INFORMATION *stored = (void *)out;
    stored->FileAttributes = found.FileAttributes;
    stored->EaSize = found.ReparseTag;
    if (has_ids) stored->FileId.QuadPart = setting("MODEL_SHORT_ID", entry->inode);
    char *name = out + (has_ids ? offsetof(FILE_ID_FULL_DIR_INFORMATION, FileName) : offsetof(FILE_FULL_DIR_INFORMATION, FileName));
    stored->FileNameLength = to_windows(entry->name, (WCHAR *)name);
    at += entry->bytes;
    stored->NextEntryOffset = at < bytes ? (name - out + stored->FileNameLength + 7) & ~7 : 0;
    out += stored->NextEntryOffset;
  }
  return bytes > 0 ? STATUS_SUCCESS : STATUS_NO_MORE_FILES;
}

static NTSTATUS read_link(File *file, ReparsePoint *point, IO_STATUS_BLOCK *outcome) {
  char contents[PATH_BYTES] = {0}, target[PATH_BYTES + 8];
  if (LINUX(READLINKAT, file->fd, "", contents, PATH_BYTES - 1) < 0) return STATUS_NOT_A_REPARSE_POINT;
  sprintf(target, *contents == '/' ? "/?\?/Z:%s" : "%s", contents);
  *point = (ReparsePoint){describe_file(file).ReparseTag, .link.flags = *contents == '/' ? 0 : RELATIVE_LINK};
  WCHAR *names = point->tag == IO_REPARSE_TAG_MOUNT_POINT ? point->junction : point->link.names;
  // The name to show need not be the one to follow.
  point->substitute_offset = point->shown_bytes = to_windows("shown", names);
  point->substitute_bytes = to_windows(target, names + point->shown_bytes / 2);
  outcome->Information = (char *)names + point->shown_bytes + point->substitute_bytes - (char *)point;
  point->data_bytes = outcome->Information - 8;
  return STATUS_SUCCESS;
}

static NTSTATUS write_link(File *file, ReparsePoint *point, ULONG bytes) {
  char contents[PATH_BYTES];
  WCHAR *target = point->link.names + point->substitute_offset / 2;
  int is_sound = point->tag == IO_REPARSE_TAG_SYMLINK && point->link.flags == RELATIVE_LINK && bytes == point->data_bytes + 8 &&
                 point->data_bytes == 12 + point->substitute_bytes + point->shown_bytes &&
                 !wmemchr(target, '/', point->substitute_bytes / 2);
  if (!is_sound) return STATUS_IO_REPARSE_DATA_INVALID;
  LINUX(is(&file->stat, DIRECTORY) ? RMDIR : UNLINK, file->path);
  INT64 result = LINUX(SYMLINK, to_linux(target, point->substitute_bytes, contents), file->path);
  Time times[] = {{0, UTIME_OMIT}, {DIRECTORY_LINK_SECONDS}};
  if (is(&file->stat, DIRECTORY)) LINUX(UTIMENSAT, AT_CWD, file->path, times, AT_NOFOLLOW);
  return status_of(result);
}

NTSTATUS control_file(HANDLE handle, HANDLE event, void *routine, void *context, IO_STATUS_BLOCK *outcome, ULONG code, void *in,
                      ULONG bytes, void *out) {
  FILE_OF(file, handle);
  if (code == FSCTL_GET_REPARSE_POINT) return read_link(&file, out, outcome);
  if (code != FSCTL_SET_REPARSE_POINT) return STATUS_INVALID_DEVICE_REQUEST;
  return may(handle, FILE_WRITE_DATA | FILE_WRITE_ATTRIBUTES) ? write_link(&file, in, bytes) : STATUS_ACCESS_DENIED;
}

NTSTATUS query_volume(HANDLE handle, IO_STATUS_BLOCK *outcome, FILE_FS_VOLUME_INFORMATION *out) {
  FILE_OF(file, handle);
  out->VolumeSerialNumber = file.stat.device;
  return STATUS_BUFFER_OVERFLOW;
}
