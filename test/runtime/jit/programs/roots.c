// References, under a collector that moves every object whenever it is called and poisons what it leaves.
#include "../harness.h"

typedef struct object {
  int64_t words[3];
  struct object *moved_to;
} object;

static object heap[4096];
static int used, first_live, root_count;

static object *make(int64_t value) {
  CHECK(used < 4096);
  heap[used] = (object){{0, value, 0}, NULL};
  return &heap[used++];
}

/* No test follows a reference from one object to another. */
static void move(void *newest, void **root) {
  object *old = *root;
  if (!old) return;
  // A root that is stale, or is visited twice, lies outside.
  CHECK(old >= &heap[first_live] && old < (object *)newest);
  if (!old->moved_to) {
    old->moved_to = make(0);
    memcpy(old->moved_to->words, old->words, sizeof old->words);
  }
  *root = old->moved_to;
  root_count++;
}

static void collect(void) {
  int end = used;
  root_count = 0;
  gyre_jit_visit_roots(jit, move, &heap[end]);
  for (; first_live < end; first_live++) memset(heap[first_live].words, 0xdb, sizeof heap->words);
}

static object *box(int64_t value) {
  collect();
  return make(value);
}

static int64_t value_in(gyre_word word) { return ((object *)word.ref)->words[1]; }
static gyre_node *boxed(gyre_node *value) { return gyre_t_call_c(GYRE_T_REF, ADDRESS(box), LIST(value)); }
static gyre_node *unboxed(gyre_node *reference) { return gyre_t_load(GYRE_T_I64, reference, 8); }
static gyre_node *collection(void) { return gyre_t_call_c(GYRE_T_NONE, ADDRESS(collect), 0, NULL); }

CASE("moves more locals than there are registers, at every level, and no dead one") {
  uint64_t levels[] = {GYRE_JIT_O0, GYRE_JIT_O1, 0};
  for (int level = 0; level < 3; level++) {
    if (jit) gyre_jit_free(jit);
    begin_jit(NULL, levels[level] | GYRE_JIT_VERIFY);
    gyre_jit_function *function = begin("function", "l", "l");
    gyre_node *statements[41], *sum = i64(0);
    for (int at = 0; at < 40; at++) {
      uint32_t local = gyre_t_local(tree, GYRE_T_REF);
      statements[at] = gyre_t_set(local, boxed(gyre_t_add(get(0), i64(at))));
      if (at < 36) sum = gyre_t_add(sum, unboxed(get(local)));
    }
    statements[40] = collection();
    compile(gyre_t_sequence(gyre_t_block(tree, 41, statements), sum));
    EQUAL(call(function, 1), 666);
    EQUAL(root_count, 36);
  }
}

static gyre_jit_function *nested;

static gyre_status call_nested(void *data, gyre_jit *owner, gyre_word *words) {
  (void)data, (void)owner;
  return gyre_jit_call(nested, words);
}

CASE("finds frames across nested entries of both kinds") {
  begin_jit(NULL, GYRE_JIT_VERIFY);
  gyre_jit_function *host = declare_host("l", "l", call_nested);
  nested = begin("nested", "l", "l");
  uint32_t own = gyre_t_local(tree, GYRE_T_REF);
  gyre_node *less = gyre_t_subtract(get(0), i64(1));
  gyre_node *deeper = gyre_t_conditional(gyre_t_not(gyre_t_and(get(0), i64(1))), gyre_t_call(tree, host, NULL, LIST(less)),
                                         gyre_t_call_c(GYRE_T_I64, ADDRESS(gyre_jit_pointer(nested, false)), LIST(less)));
  gyre_node *rest = gyre_t_conditional(gyre_t_not(get(0)), gyre_t_sequence(collection(), i64(0)), deeper);
  compile(gyre_t_sequence(gyre_t_set(own, boxed(get(0))), gyre_t_add(rest, unboxed(get(own)))));
  EQUAL(call(nested, 10), 55);
  EQUAL(root_count, 11);
}

static void fill_slot(object **slot) { slot[1] = box(8); }

CASE("finds a slot of roots, which C has written") {
  begin_jit(NULL, GYRE_JIT_VERIFY);
  gyre_jit_function *function = begin("function", "l", "l");
  gyre_node *slot = gyre_t_root_slot(tree, 2);
  compile(gyre_t_sequence(BLOCK(gyre_t_call_c(GYRE_T_NONE, ADDRESS(fill_slot), LIST(slot)), collection()), unboxed(gyre_t_load(GYRE_T_REF, slot, 8))));
  EQUAL(call(function, 0), 8);
}

CASE("moves a context") {
  begin_jit(NULL, GYRE_JIT_TRACE_CONTEXTS | GYRE_JIT_VERIFY);
  gyre_jit_function *function = begin("function", "l", "l");
  gyre_node *variable = gyre_t_get_slot(tree, GYRE_T_I64, 0, 0);
  gyre_node *body = BLOCK(collection(), gyre_t_set_slot(0, 0, gyre_t_add(variable, i64(1))), collection());
  compile(gyre_t_scope(boxed(i64(0)), LIST(get(0)), gyre_t_sequence(body, variable)));
  EQUAL(call(function, 41), 42);
}

CASE("moves an exception while a finalizer runs, and until C takes it") {
  begin_jit(NULL, GYRE_JIT_TRACE_EXCEPTIONS | GYRE_JIT_VERIFY);
  gyre_jit_function *function = begin("function", "l", "");
  compile(gyre_t_try_finally(gyre_t_throw(boxed(get(0))), collection()));
  ((void (*)(int64_t))gyre_jit_pointer(function, false))(9);
  collect();
  gyre_word exception;
  EQUAL(gyre_jit_take_status(jit, &exception), GYRE_UNCAUGHT_EXCEPTION);
  EQUAL(value_in(exception), 9);
}

static int allocation_count;

static gyre_status allocate(void *data, gyre_jit *owner, gyre_word *words) {
  (void)data, (void)owner;
  allocation_count++;
  words[0].ref = box(0);
  return GYRE_OK;
}

static gyre_status subtract_locals(void *data, const gyre_jit_exit *exit, gyre_word *words) {
  (void)data;
  const gyre_jit_frame *frame = exit->frames[0];
  CHECK(frame->local_types[1] == GYRE_T_REF && frame->local_types[2] == GYRE_T_REF);
  collect();
  words[0].i64 = value_in(frame->locals[1]) - value_in(frame->locals[2]);
  return GYRE_OK;
}

CASE("makes a fresh record only for the deoptimizer, and moves what its frames hold") {
  begin_jit(subtract_locals, GYRE_JIT_VERIFY);
  gyre_jit_function *allocator = declare_host("l", "r", allocate);
  gyre_jit_function *function = begin("function", "l", "l");
  uint32_t old = gyre_t_local(tree, GYRE_T_REF), fresh = gyre_t_local(tree, GYRE_T_REF);
  compile(gyre_t_sequence(BLOCK(gyre_t_set(old, boxed(i64(100))), gyre_t_set(fresh, gyre_t_record(tree, allocator, 8, LIST(get(0)))),
                                gyre_t_checkpoint(0, gyre_t_guard(gyre_t_less(get(0), i64(10)), 0))),
                          gyre_t_add(unboxed(get(old)), unboxed(get(fresh)))));
  EQUAL(call(function, 3), 103);
  EQUAL(allocation_count, 0);
  EQUAL(call(function, 30), 70);
  EQUAL(allocation_count, 1);
}

CASE("moves a frame that waits to enter a loop, and then the loop's own") {
  begin_jit(NULL, GYRE_JIT_VERIFY);
  begin("function", "l", "l");
  uint32_t sum = gyre_t_local(tree, GYRE_T_REF), step = gyre_t_local(tree, GYRE_T_REF), label = gyre_t_label(tree);
  gyre_node *loop = gyre_t_for(gyre_t_greater(get(0), i64(0)), gyre_t_set(0, gyre_t_subtract(get(0), i64(1))),
                               gyre_t_set(sum, boxed(gyre_t_add(unboxed(get(sum)), unboxed(get(step))))));
  gyre_jit_code *entry = gyre_jit_compile_entry(tree, gyre_t_sequence(gyre_t_labeled(label, loop), unboxed(get(sum))), label);
  gyre_jit_frame *frame = gyre_jit_new_frame(entry);
  frame->locals[0].i64 = 10;
  frame->locals[sum].ref = box(5);
  frame->locals[step].ref = box(3);
  collect();
  gyre_word result;
  OK(gyre_jit_enter(entry, frame, &result));
  EQUAL(result.i64, 35);
  gyre_jit_free_frame(frame);
  collect();
  EQUAL(root_count, 0);
}
