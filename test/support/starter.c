// Usage: starter.exe WAY PROGRAM ARGUMENT...
// Starts a program as another program of Windows would, and ends with its status. What Wine hands down from Linux is no
// pipe or console of Windows, and its command line is always quoted one way.
//
//   pipes     the standard input and output are pipes, which are relayed to this program's own
//   loop      they are the two ends of one pipe
//   unread    the output is a pipe whose reader has gone
//   console   the input is a new console. At the program's first output a key is released there, and at its second a line
//             is typed
//   verbatim  the whole command line is the variable LINE. There are two more, which no shell would pass on: Größe, and
//             a drive's working directory
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

static void check(int holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "starter: %s fails with %lu\n", what, GetLastError());
  ExitProcess(99);
}

static wchar_t *behind_word(wchar_t *at) {
  for (int is_quoted = 0; *at != 0 && (is_quoted || *at != L' '); at++) is_quoted ^= *at == L'"';
  return at + wcsspn(at, L" ");
}

static void relay(HANDLE source, HANDLE target) {
  char bytes[65536];
  DWORD count;
  while (ReadFile(source, bytes, sizeof bytes, &count, NULL) && count != 0)
    if (!WriteFile(target, bytes, count, &count, NULL)) return;
}

static DWORD WINAPI relay_input(void *pipe) {
  relay(GetStdHandle(STD_INPUT_HANDLE), pipe);
  return CloseHandle(pipe);
}

/** Once the program has written a byte. */
static void type_on_cue(HANDLE cues, HANDLE console, const wchar_t *text, BOOL is_down) {
  char cue;
  DWORD count;
  if (!ReadFile(cues, &cue, 1, &count, NULL)) return;
  for (; *text != 0; text++) {
    INPUT_RECORD event = {KEY_EVENT, {.KeyEvent = {is_down, 1, *text == L'\r' ? VK_RETURN : 0, 0, {*text}, 0}}};
    check(WriteConsoleInputW(console, &event, 1, &count), "typing");
  }
}

static HANDLE inheritable(HANDLE handle) {
  check(SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT), "passing a handle on");
  return handle;
}

static int is(const wchar_t *way, const wchar_t *name) { return wcscmp(way, name) == 0; }

int wmain(int count, wchar_t **arguments) {
  check(count >= 3, "the usage");
  const wchar_t *way = arguments[1];
  HANDLE own_output = GetStdHandle(STD_OUTPUT_HANDLE), own_error = GetStdHandle(STD_ERROR_HANDLE);
  HANDLE input, feeder, drain, output;
  check(CreatePipe(&input, &feeder, NULL, 0) && CreatePipe(&drain, &output, NULL, 0), "CreatePipe");
  wchar_t *line = behind_word(behind_word(GetCommandLineW()));
  if (is(way, L"loop")) output = feeder;
  if (is(way, L"unread")) CloseHandle(drain);
  // Only a new process can have a console with no window, so a second starter does the typing.
  wchar_t typist[4096], own_path[MAX_PATH], *program = arguments[2];
  DWORD flags = CREATE_SUSPENDED;
  if (is(way, L"console")) {
    check(GetModuleFileNameW(NULL, own_path, MAX_PATH) && swprintf(typist, 4096, L"starter typist %ls", line) > 0, "naming");
    program = own_path, line = typist, flags |= CREATE_NO_WINDOW;
  }
  if (is(way, L"typist"))
    input = CreateFileW(L"CONIN$", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
  if (is(way, L"verbatim")) {
    line = _wgetenv(L"LINE");
    check(SetEnvironmentVariableW(L"=Q:", L"Q:\\work") && SetEnvironmentVariableW(L"Größe", L"3"), "setting variables");
  }

  // The program must not outlive this one, which is all that a test can kill.
  HANDLE job = CreateJobObjectW(NULL, NULL);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
  check(SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits), "limiting the job");
  STARTUPINFOW startup = {sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = inheritable(input),
                          .hStdOutput = inheritable(output), .hStdError = own_error};
  PROCESS_INFORMATION child;
  check(CreateProcessW(program, line, NULL, NULL, TRUE, flags, NULL, NULL, &startup, &child), "CreateProcess");
  check(AssignProcessToJobObject(job, child.hProcess) && ResumeThread(child.hThread) == 1, "starting the job");
  CloseHandle(output);

  if (is(way, L"pipes")) CreateThread(NULL, 0, relay_input, feeder, 0, NULL);
  if (is(way, L"typist")) {
    type_on_cue(drain, input, L"x", FALSE);
    type_on_cue(drain, input, L"ab\r", TRUE);
  }
  if (!is(way, L"loop") && !is(way, L"unread")) relay(drain, own_output);
  DWORD status;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  ExitProcess(status);
}
