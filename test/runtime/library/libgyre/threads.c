// Compiles a module again and again on each of several threads, and prints the size of the one output that all get.
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "gyre.h"

enum { THREADS = 4, ROUNDS = 5 };

static uint8_t input[1 << 16];
static gyre_list_u8_t module = {input, 0};

typedef struct Worker {
  pthread_t thread;
  gyre_instance *gyre;
  gyre_compiler_result_list_u8_failure_t output;
} Worker;

static void *work(void *argument) {
  Worker *worker = argument;
  gyre_compiler_own_options_t options;
  assert(gyre_instance_create(NULL, NULL, NULL, &worker->gyre) == GYRE_OK);
  assert(gyre_compiler_constructor_options(worker->gyre, &options) == GYRE_OK);
  for (int i = 0; i < ROUNDS; i++) {
    gyre_compiler_result_list_u8_failure_free(worker->gyre, &worker->output);
    assert(gyre_compiler_compile(worker->gyre, &module, gyre_compiler_borrow_options(options), &worker->output) == GYRE_OK);
    assert(!worker->output.is_err);
  }
  return NULL;
}

int main(int count, char **arguments) {
  static Worker workers[THREADS];
  assert(count == 2);
  module.len = fread(input, 1, sizeof input, fopen(arguments[1], "rb"));
  for (int i = 0; i < THREADS; i++) assert(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
  for (int i = 0; i < THREADS; i++) pthread_join(workers[i].thread, NULL);
  gyre_list_u8_t first = workers[0].output.val.ok;
  for (int i = 1; i < THREADS; i++) {
    gyre_list_u8_t other = workers[i].output.val.ok;
    assert(other.len == first.len && memcmp(other.ptr, first.ptr, first.len) == 0);
  }
  const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
  for (int i = 0; i < 4; i++) assert(signal(faults[i], SIG_DFL) == SIG_DFL);
  printf("%zu\n", first.len);
  return 0;
}
