// Usage: odd-streams.exe WAY COMMAND
// Starts a command line with standard handles that only a program of Windows can give, and ends with its status.
//
//   missing   they are null, invalid and closed
//   messages  they are pipes of messages, and the input is overlapped. Each message of the output is printed in brackets
//   console   they are a new console, in a code page with few characters, that takes no escapes. The file `typed` is typed
//             there, and what it shows in the end goes to the file `screen`, both in UTF-16
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

static void check(int holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "odd-streams: %s fails with %lu\n", what, GetLastError());
  ExitProcess(99);
}

static HANDLE start(wchar_t *command, HANDLE input, HANDLE output, HANDLE error, DWORD flags) {
  STARTUPINFOW startup = {sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = input, .hStdOutput = output,
                          .hStdError = error};
  PROCESS_INFORMATION child;
  check(CreateProcessW(NULL, command, NULL, NULL, TRUE, flags, NULL, NULL, &startup, &child), "CreateProcess");
  return child.hProcess;
}

static int finish(HANDLE process) {
  DWORD status;
  WaitForSingleObject(process, INFINITE);
  GetExitCodeProcess(process, &status);
  return status;
}

static HANDLE open_inheritable(const char *name, DWORD flags) {
  SECURITY_ATTRIBUTES inheritable = {sizeof inheritable, NULL, TRUE};
  return CreateFileA(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inheritable, OPEN_EXISTING, flags, NULL);
}

static int exchange_messages(wchar_t *command) {
  HANDLE own_ends[2], ends[2];
  char text[64];
  DWORD count;
  for (int i = 0; i < 2; i++) {
    sprintf(text, "\\\\.\\pipe\\gyre-test-%lu-%d", GetCurrentProcessId(), i);
    own_ends[i] = CreateNamedPipeA(text, PIPE_ACCESS_DUPLEX, PIPE_TYPE_MESSAGE | PIPE_READMODE_MESSAGE, 1, 4096, 4096, 0, NULL);
    ends[i] = open_inheritable(text, i == 0 ? FILE_FLAG_OVERLAPPED : 0);
  }
  HANDLE process = start(command, ends[0], ends[1], GetStdHandle(STD_ERROR_HANDLE), 0);
  CloseHandle(ends[1]);
  const char *messages[] = {"first", "second"};
  for (int i = 0; i < 2; i++) {
    WriteFile(own_ends[0], "", 0, &count, NULL);
    WriteFile(own_ends[0], messages[i], strlen(messages[i]), &count, NULL);
    check(ReadFile(own_ends[1], text, sizeof text, &count, NULL), "reading the answer");
    printf("[%.*s]", (int)count, text);
  }
  CloseHandle(own_ends[0]);
  return finish(process);
}

static int use_console(wchar_t *command) {
  enum { CODE_PAGE = 437, MODE = ENABLE_PROCESSED_OUTPUT | ENABLE_WRAP_AT_EOL_OUTPUT };
  HANDLE input = open_inheritable("CONIN$", 0), output = open_inheritable("CONOUT$", 0);
  wchar_t screen[4096], unit;
  DWORD count, mode;
  check(SetConsoleOutputCP(CODE_PAGE) && SetConsoleMode(output, MODE), "setting the console up");
  for (FILE *typed = fopen("typed", "rb"); fread(&unit, 2, 1, typed);) {
    INPUT_RECORD event = {KEY_EVENT, {.KeyEvent = {TRUE, 1, unit == L'\r' ? VK_RETURN : 0, 0, {unit}, 0}}};
    check(WriteConsoleInputW(input, &event, 1, &count), "typing");
  }
  int status = finish(start(command, input, output, GetStdHandle(STD_ERROR_HANDLE), 0));
  check(ReadConsoleOutputCharacterW(output, screen, 4096, (COORD){0, 0}, &count), "reading the screen");
  fwrite(screen, 2, count, fopen("screen", "wb"));
  check(GetConsoleMode(output, &mode) && mode == MODE && GetConsoleOutputCP() == CODE_PAGE, "finding the console as it was");
  return status;
}

int wmain(int count, wchar_t **arguments) {
  check(count >= 3, "the usage");
  if (wcscmp(arguments[1], L"missing") == 0) return finish(start(arguments[2], NULL, INVALID_HANDLE_VALUE, (HANDLE)0x7ff0, 0));
  if (wcscmp(arguments[1], L"messages") == 0) return exchange_messages(arguments[2]);
  if (count == 4) return use_console(arguments[2]);
  // Only a new process can have a console with no window.
  wchar_t again[4096];
  swprintf(again, 4096, L"%ls again", GetCommandLineW());
  return finish(start(again, NULL, NULL, GetStdHandle(STD_ERROR_HANDLE), CREATE_NO_WINDOW));
}
