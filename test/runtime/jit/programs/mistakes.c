// What comes of an embedder's slips: a refusal that says why, and never other code than it asked for.
#include "../harness.h"

#define SAYS(message, words) expect_equal(strstr(message, words) != NULL, 1, __FILE__, __LINE__, message)

CASE("takes the later of two accesses or likelihoods") {
  begin_jit(NULL, GYRE_JIT_VERIFY);
  int64_t word = 0x12f0;
  gyre_jit_function *function = begin("function", "l", "l");
  gyre_node *load = gyre_t_narrow(GYRE_T_S8, gyre_t_narrow(GYRE_T_U8, gyre_t_load(GYRE_T_I64, get(0), 0)));
  compile(gyre_t_likely(true, gyre_t_likely(false, gyre_t_conditional(gyre_t_not(get(0)), i64(0), load))));
  EQUAL(call(function, (intptr_t)&word), -16);
}

CASE("does not take a node with a null child for an else that is left out") {
  begin_jit(NULL, 0);
  gyre_jit_function *function = gyre_jit_declare(jit, "function", "i", "");
  for (int shape = 0; shape < 6; shape++) {
    tree = gyre_t_new(function);
    gyre_node *otherwise = shape == 0   ? gyre_t_store(NULL, 0, get(0))
                           : shape == 1 ? gyre_t_if(NULL, get(0), NULL)
                           : shape == 2 ? gyre_t_call_c(GYRE_T_NONE, NULL, LIST(get(0)))
                           : shape == 3 ? gyre_t_call_indirect(GYRE_T_NONE, NULL, NULL, LIST(get(0)))
                           : shape == 4 ? gyre_t_scope(NULL, 0, NULL, get(0))
                                        : gyre_t_block(tree, 2, NULL);
    CHECK(!gyre_jit_compile(tree, gyre_t_if(get(0), gyre_t_trap(tree), otherwise)));
    SAYS(gyre_t_error(tree), "null");
    gyre_t_free(tree);
  }
}

CASE("passes on the null of a function or of code that has failed") {
  begin_jit(NULL, 0);
  gyre_word words[2] = {{0}};
  gyre_jit_function *function = gyre_jit_declare(jit, "function", NULL, "l");
  CHECK(!function);
  SAYS(gyre_jit_message(jit), "null");
  gyre_jit_set_body(function, NULL, NULL);
  CHECK(!gyre_jit_pointer(function, false));
  EQUAL(gyre_jit_call(function, words), GYRE_BAD_ARGUMENT);

  tree = gyre_t_new(function);
  gyre_jit_code *code = gyre_jit_prepare(tree, i64(1), 0);
  EQUAL(gyre_jit_install(code), GYRE_BAD_ARGUMENT);
  EQUAL(gyre_jit_enter(code, gyre_jit_new_frame(code), words), GYRE_BAD_ARGUMENT);
  gyre_jit_invalidate(code);
  gyre_jit_free_code(code);

  function = begin("function", "", "");
  gyre_t_set_file(tree, NULL);
  CHECK(!gyre_jit_new_frame(compile(i64(1))));
  SAYS(gyre_jit_message(jit), "no entry");
  EQUAL(gyre_jit_call(function, NULL), GYRE_BAD_ARGUMENT);
}

CASE("does not make an entry without a label the function's code") {
  begin_jit(NULL, 0);
  gyre_jit_function *function = begin("function", "l", "l");
  compile(i64(1));
  tree = gyre_t_new(function);
  CHECK(!gyre_jit_compile_entry(tree, i64(2), 0));
  SAYS(gyre_t_error(tree), "label");
  EQUAL(call(function, 0), 1);
}

static gyre_jit_code *entry;

static gyre_status go_on_in_entry(void *data, const gyre_jit_exit *exit, gyre_word *words) {
  (void)data;
  return gyre_jit_enter(entry, exit->frames[0], words);
}

/* Sums the numbers up to its argument, from 100. It gives up before it has set the sum if the argument is negative, and
   at the loop's header when `stop` is left. */
static gyre_node *sum_down(gyre_t_type type, int64_t stop, uint32_t *label) {
  uint32_t sum = gyre_t_local(tree, type);
  *label = gyre_t_label(tree);
  gyre_node *more = gyre_t_sequence(gyre_t_guard(gyre_t_not_equal(get(0), i64(stop)), 0), gyre_t_greater(get(0), i64(0)));
  gyre_node *round = BLOCK(gyre_t_set(sum, gyre_t_add(get(sum), gyre_t_convert(type, get(0)))), gyre_t_set(0, gyre_t_subtract(get(0), i64(1))));
  return gyre_t_sequence(BLOCK(gyre_t_checkpoint(0, gyre_t_guard(gyre_t_greater_or_equal(get(0), i64(0)), 0)),
                               gyre_t_set(sum, gyre_t_convert(type, i64(100))),
                               gyre_t_labeled(*label, gyre_t_while(gyre_t_checkpoint(1, more), round))),
                         gyre_t_convert(GYRE_T_I64, get(sum)));
}

static void compile_entry(gyre_jit_function *function, gyre_t_type type) {
  uint32_t label;
  tree = gyre_t_new(function);
  gyre_node *root = sum_down(type, INT64_MIN, &label);
  CHECK(entry = gyre_jit_compile_entry(tree, root, label));
  gyre_t_free(tree);
}

static void expect_refusal(gyre_jit_function *function, int64_t argument, const char *reason) {
  gyre_word words[] = {{0}, {argument}};
  EQUAL(gyre_jit_call(function, words), GYRE_BAD_ARGUMENT);
  SAYS(gyre_jit_message(jit), reason);
}

CASE("enters a loop with the frame of an exit only if that fits") {
  uint32_t label;
  begin_jit(go_on_in_entry, GYRE_JIT_VERIFY);
  gyre_jit_function *function = begin("function", "l", "l");
  compile(sum_down(GYRE_T_I64, 5, &label));
  compile_entry(function, GYRE_T_I64);
  EQUAL(call(function, 10), 155);
  expect_refusal(function, -1, "lacks a value");
  compile_entry(function, GYRE_T_F64);
  expect_refusal(function, 10, "another type");
  compile_entry(gyre_jit_declare(jit, "other", "l", "l"), GYRE_T_I64);
  expect_refusal(function, 10, "another function");
}

static gyre_status run_out(void *data, gyre_jit *owner, gyre_word *words) {
  (void)data, (void)owner, (void)words;
  return GYRE_OUT_OF_RESOURCES;
}

CASE("blames an allocator only for a record") {
  begin_jit(NULL, GYRE_JIT_O0);
  gyre_word words[2] = {{0}};
  gyre_jit_function *host = declare_host("l", "l", run_out);
  EQUAL(gyre_jit_call(host, words), GYRE_OUT_OF_RESOURCES);
  SAME_TEXT(gyre_jit_message(jit), "a function of the host has failed");
  gyre_jit_function *function = begin("function", "l", "l");
  compile(gyre_t_record(tree, host, 0, LIST(get(0))));
  EQUAL(gyre_jit_call(function, words), GYRE_OUT_OF_RESOURCES);
  SAYS(gyre_jit_message(jit), "the allocator of a record has failed");
}

CASE("keeps a long file name whole in each activation of an endless recursion") {
  char file[1000] = {0};
  memset(file, 'a', sizeof file - 1);
  begin_jit(NULL, 0);
  gyre_jit_function *function = begin("function", "l", "l");
  gyre_t_set_file(tree, file);
  compile(gyre_t_position(1, 1, gyre_t_negate(gyre_t_call(tree, function, NULL, LIST(get(0))))));
  gyre_word words[2] = {{0}};
  EQUAL(gyre_jit_call(function, words), GYRE_STACK_OVERFLOW);
  gyre_jit_position positions[64];
  EQUAL(gyre_jit_trap_backtrace(jit, positions, 64), 64);
  SAME_TEXT(positions[63].file, file);
}
