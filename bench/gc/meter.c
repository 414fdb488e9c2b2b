// Runs a command, and writes to descriptor 3 its CPU seconds, its wall seconds and its peak resident kilobytes.
// A child's peak includes its parent's size at the fork, so the parent has to be as small as this.

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { REPORT = 3, MOST_CPU_SECONDS = 900, CANNOT_RUN = 127, FIRST_SIGNAL = 128 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static double seconds(struct timeval time) { return time.tv_sec + time.tv_usec / 1e6; }

int main(int argc, char **argv) {
  if (argc < 2) return CANNOT_RUN;
  setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
  double start = now();
  pid_t child = fork();
  if (child == 0) {
    close(REPORT);
    execv(argv[1], argv + 1);
    _exit(CANNOT_RUN);
  }
  int status;
  struct rusage usage;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0) return CANNOT_RUN;
  dprintf(REPORT, "%f %f %ld", seconds(usage.ru_utime) + seconds(usage.ru_stime), now() - start, usage.ru_maxrss);
  return WIFEXITED(status) ? WEXITSTATUS(status) : FIRST_SIGNAL + WTERMSIG(status);
}
