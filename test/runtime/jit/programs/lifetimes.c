// Code that comes and goes, and threads.
#include "../harness.h"
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static gyre_jit_code *running;

static int64_t invalidate_running(void) {
  gyre_jit_invalidate(running);
  gyre_jit_free_code(running);
  return 5;
}

static gyre_status give_result(void *data, const gyre_jit_exit *exit, gyre_word *words) {
  (void)data;
  const gyre_jit_frame *frame = exit->frames[0];
  CHECK(exit->cause == GYRE_JIT_RETURN && exit->frame_count == 1 && frame->point == 77 && frame->stack_count == 1);
  words[0].i64 = frame->stack[0].i64 * frame->locals[0].i64;
  return GYRE_OK;
}

static long resident_pages(void) {
#ifdef _WIN32
  // Only what is mapped is compared there.
  return 0;
#else
  FILE *file = fopen("/proc/self/statm", "r");
  long pages;
  EQUAL(fscanf(file, "%*d %ld", &pages), 1);
  fclose(file);
  return pages;
#endif
}

static void run_rounds(gyre_jit_function *function, long count) {
  for (long round = 0; round < count; round++) {
    tree = gyre_t_new(function);
    gyre_node *site = gyre_t_resumable(77, gyre_t_call_c(GYRE_T_I64, ADDRESS(invalidate_running), 0, NULL));
    running = compile(gyre_t_add(gyre_t_add(site, get(0)), i64(round)));
    EQUAL(call(function, round), 5 * round);
  }
}

CASE("leaves memory flat over rounds of compiling, running, invalidating and freeing") {
  long rounds = atol(getenv("ROUNDS"));
  begin_jit(give_result, 0);
  gyre_jit_function *function = gyre_jit_declare(jit, "function", "l", "l");
  run_rounds(function, rounds / 4);
  long code_bytes = gyre_jit_code_bytes(jit), mapped = mapped_pages(), resident = resident_pages();
  run_rounds(function, rounds);
  EQUAL(gyre_jit_code_bytes(jit), code_bytes);
  EQUAL(mapped_pages(), mapped);
  // An emulator keeps its translations.
  if (!getenv("QEMU_LD_PREFIX")) CHECK(resident_pages() <= resident + 16);
}

CASE("gives back all that a JIT has mapped") {
  long mapped = 0;
  for (int round = 0; round < 5; round++) {
    if (jit) gyre_jit_free(jit);
    if (round == 1) mapped = mapped_pages();
    if (round == 4) EQUAL(mapped_pages(), mapped);
    begin_jit(give_result, GYRE_JIT_DEBUGGER);
    run_rounds(begin("function", "l", "l"), 3);
  }
}

static void *use_own_jit(void *unused) {
  gyre_jit *own;
  gyre_jit_options options = {.flags = GYRE_JIT_DEBUGGER};
  OK(gyre_jit_new(&options, &own));
  gyre_jit_function *function = gyre_jit_declare(own, "function", "l", "l");
  for (int round = 0; round < 200; round++) {
    tree = gyre_t_new(function);
    gyre_jit_code *code = compile(gyre_t_multiply(get(0), i64(round)));
    EQUAL(call(function, 3), 3 * round);
    gyre_jit_free_code(code);
  }
  gyre_jit_free(own);
  return unused;
}

CASE("runs separate JITs on separate threads") {
  pthread_t threads[4];
  begin_jit(NULL, 0);
  for (int at = 0; at < 4; at++) pthread_create(&threads[at], NULL, use_own_jit, NULL);
  for (int at = 0; at < 4; at++) pthread_join(threads[at], NULL);
}

enum { VERSIONS = 100 };
static _Atomic(gyre_jit_code *) prepared;

static void *prepare_versions(void *function) {
  for (int version = 1; version <= VERSIONS; version++) {
    tree = gyre_t_new(function);
    gyre_jit_code *code = gyre_jit_prepare(tree, gyre_t_add(get(0), i64(version)), 0);
    CHECK(code);
    gyre_t_free(tree);
    while (prepared) sched_yield();
    prepared = code;
  }
  return NULL;
}

CASE("compiles on one thread while another runs") {
  begin_jit(NULL, 0);
  gyre_jit_function *function = begin("function", "l", "l");
  gyre_jit_code *code = compile(get(0));
  pthread_t compiler;
  pthread_create(&compiler, NULL, prepare_versions, function);
  for (int version = 0; version < VERSIONS; sched_yield()) {
    EQUAL(call(function, 1000), 1000 + version);
    if (!prepared) continue;
    gyre_jit_free_code(code);
    code = atomic_exchange(&prepared, NULL);
    OK(gyre_jit_install(code));
    version++;
  }
  pthread_join(compiler, NULL);
}

#ifndef _WIN32
CASE("names its code for perf") {
  char path[40], name[100];
  begin_jit(NULL, GYRE_JIT_PERF_MAP);
  begin("hot", "l", "l");
  gyre_t_set_file(tree, "hot.src");
  compile(gyre_t_position(4, 2, get(0)));
  snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
  FILE *map = fopen(path, "r");
  CHECK(map && unlink(path) == 0);
  bool is_named = false;
  while (fscanf(map, "%*x %*x %99[^\n]", name) == 1) is_named |= strcmp(name, "hot hot.src:4") == 0;
  CHECK(is_named);
  fclose(map);
}
#endif

__attribute__((noinline)) int64_t leaf(int64_t value) { return value + (getpid() == 0); }

// A test stops this one on its way.
CASE("runs under gdb") {
  begin_jit(NULL, GYRE_JIT_DEBUGGER);
  gyre_jit_function *inner = begin("inner", "l", "l");
  gyre_t_set_file(tree, "inner.src");
  compile(gyre_t_position(3, 1, gyre_t_add(gyre_t_call_c(GYRE_T_I64, ADDRESS(leaf), LIST(get(0))), i64(1))));
  gyre_jit_function *middle = begin("middle", "l", "l");
  gyre_t_set_file(tree, "outer.src");
  compile(gyre_t_position(7, 1, gyre_t_multiply(gyre_t_inline(gyre_t_call(tree, inner, NULL, LIST(get(0)))), i64(2))));
  gyre_jit_function *outer = begin("outer", "l", "l");
  gyre_t_set_file(tree, "outer.src");
  compile(gyre_t_position(12, 1, gyre_t_negate(gyre_t_call(tree, middle, NULL, LIST(get(0))))));
  EQUAL(call(outer, 4), -10);
}

static gyre_jit_code *doomed;
static gyre_jit_function *spare;
static uint32_t halves[4];

/* Frees the code that it serves, and then enough other code that the JIT looks for what it can reuse. */
static gyre_status allocate_marked(void *data, gyre_jit *owner, gyre_word *words) {
  (void)data, (void)owner;
  gyre_jit_invalidate(doomed);
  gyre_jit_free_code(doomed);
  for (int round = 0; round < 20; round++) {
    tree = gyre_t_new(spare);
    gyre_jit_code *code = compile(gyre_t_checkpoint(0, gyre_t_add_checked(get(0), i64(round), 0)));
    EQUAL(call(spare, 1), 1 + round);
    gyre_jit_free_code(code);
  }
  words[0].ref = memset(halves, 0x55, sizeof halves);
  return GYRE_OK;
}

static gyre_status give_record(void *data, const gyre_jit_exit *exit, gyre_word *words) {
  (void)data;
  CHECK(exit->code == doomed);
  words[0] = exit->frames[0]->locals[1];
  return GYRE_OK;
}

CASE("fills a record of 32-bit fields alike, whether code or a failed guard makes it") {
  for (int is_optimized = 0; is_optimized < 2; is_optimized++) {
    if (jit) gyre_jit_free(jit);
    begin_jit(give_record, is_optimized ? 0 : GYRE_JIT_O0);
    spare = gyre_jit_declare(jit, "spare", "l", "l");
    gyre_jit_function *allocator = declare_host("l", "l", allocate_marked), *function = begin("function", "l", "l");
    uint32_t record = gyre_t_local(tree, GYRE_T_I64);
    gyre_node *fields = gyre_t_record(tree, allocator, 0, LIST(gyre_t_convert(GYRE_T_I32, get(0)), gyre_t_f32(tree, 2)));
    gyre_node *guard = gyre_t_checkpoint(0, gyre_t_guard(gyre_t_not(get(0)), 0));
    doomed = compile(gyre_t_sequence(BLOCK(gyre_t_set(record, fields), guard), gyre_t_convert(GYRE_T_I64, gyre_t_load(GYRE_T_I32, get(record), 0))));
    EQUAL(call(function, 7), halves);
    uint32_t expected[] = {7, 0x55555555, 0x40000000, 0x55555555};
    for (int at = 0; at < 4; at++) EQUAL(halves[at], expected[at]);
  }
}
