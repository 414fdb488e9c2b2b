/* The command line. Its flags for testing make rare events common: compiling, collecting, and guards that fail. */

#include "eddy.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: eddy [FLAG...] FILE\n"
    "  --interpret        compile nothing\n"
    "  --hot N            compile a function after N calls and iterations (1000)\n"
    "  --collect-always   collect at every allocation\n"
    "  --fail-each-guard  run again and again: the first guard that runs fails, then the second, and so on\n"
    "  --verify           have libgyre check its own work\n"
    "  --debug            name the code for gdb and perf\n"
    "  --stats            count what has happened, on standard error\n";

Options options = {.hot = 1000};
Statistics statistics;

static char *read_file(const char *path) {
  FILE *file = fopen(path, "r");
  char *text = NULL;
  size_t room = 0;
  bool has_text = file && getdelim(&text, &room, '\0', file) > 0;
  if (!file || ferror(file)) perror(path), exit(1);
  fclose(file);
  return has_text ? text : "";
}

/* Makes the guard with this number fail, counting from 1. Says whether the program got as far as that. */
static bool run(const char *path, const char *source, uint64_t failing_guard) {
  parse(path, source);
  start_heap();
  if (options.hot < INT64_MAX) start_jit();
  if (jit) gyre_jit_fail_guard_after(jit, failing_guard);
  interpret(program.main, stack_top, 0);
  bool has_failed = jit && failing_guard > 0 && gyre_jit_fail_guard_after(jit, 0) == 0;
  gyre_jit_free(jit);
  return has_failed;
}

int main(int count, char **arguments) {
  bool fails_guards = false, prints_statistics = false;
  int i = 1;
  for (; i < count - 1; i++) {
    if (!strcmp(arguments[i], "--interpret")) options.hot = INT64_MAX;
    else if (!strcmp(arguments[i], "--hot")) options.hot = atoll(arguments[++i]);
    else if (!strcmp(arguments[i], "--collect-always")) options.collects_always = true;
    else if (!strcmp(arguments[i], "--fail-each-guard")) fails_guards = true, options.jit_flags |= GYRE_JIT_COUNT_GUARDS;
    else if (!strcmp(arguments[i], "--verify")) options.jit_flags |= GYRE_JIT_VERIFY;
    else if (!strcmp(arguments[i], "--debug")) options.jit_flags |= GYRE_JIT_DEBUGGER | GYRE_JIT_PERF_MAP;
    else if (!strcmp(arguments[i], "--stats")) prints_statistics = true;
    else break;
  }
  if (i != count - 1 || arguments[i][0] == '-') return fputs(USAGE, stderr), 2;

  const char *source = read_file(arguments[i]);
  for (uint64_t guard = fails_guards; run(arguments[i], source, guard);) guard++;
  if (prints_statistics)
    fprintf(stderr, "%d compilations, %d entries, %d failed guards, %d invalidated frames, %d inlined frames, "
            "%d collections\n", statistics.compilations, statistics.entries, statistics.failed_guards,
            statistics.invalidated_frames, statistics.inlined_frames, statistics.collections);
  return 0;
}
