/* Times calls between C and compiled trees, beside a call within C.
   Each loop feeds a function that adds 1 its own result. */

#include "timing.h"

enum { CALLS = 2000000 };

static gyre_jit_function *tree_successor;
/* The C compiler must not know what these loops call. */
static int32_t (*volatile callee)(int32_t);

static int32_t successor(int32_t n) { return n + 1; }

static int32_t call_from_c(int32_t count) {
  int32_t (*function)(int32_t) = callee, n = 0;
  while (n < count) n = function(n);
  return n;
}

static int32_t call_with_words(int32_t count) {
  gyre_word words[2] = {{0}, {0}};
  while (words[0].i32 < count) {
    words[1] = words[0];
    words[0].i64 = 0;
    CHECK(gyre_jit_call(tree_successor, words) == GYRE_OK);
  }
  return words[0].i32;
}

static gyre_node *build_successor(gyre_tree *tree) { return gyre_t_add(gyre_t_get(tree, 0), gyre_t_i32(tree, 1)); }

static gyre_node *build_nest(gyre_tree *tree) {
  return gyre_t_call_c(GYRE_T_I32, gyre_t_i64(tree, (intptr_t)call_from_c), GYRE_T_LIST(gyre_t_get(tree, 0)));
}

static gyre_node *build_loop(gyre_tree *tree) {
  uint32_t local = gyre_t_local(tree, GYRE_T_I32);
  gyre_node *count = gyre_t_get(tree, 0), *n = gyre_t_get(tree, local);
  gyre_node *call = gyre_t_call_c(GYRE_T_I32, gyre_t_i64(tree, (intptr_t)successor), GYRE_T_LIST(n));
  return gyre_t_sequence(gyre_t_while(gyre_t_less(n, count), gyre_t_set(local, call)), n);
}

static gyre_jit_function *define(gyre_jit *jit, const char *name, gyre_node *(*build)(gyre_tree *)) {
  gyre_jit_function *function = gyre_jit_declare(jit, name, "i", "i");
  gyre_tree *tree = gyre_t_new(function);
  CHECK(gyre_jit_compile(tree, build(tree)));
  gyre_t_free(tree);
  return function;
}

int main(void) {
  gyre_jit *jit;
  CHECK(gyre_jit_new(NULL, &jit) == GYRE_OK);
  tree_successor = define(jit, "successor", build_successor);
  callee = successor;
  report("plain", call_from_c, CALLS);
  report("to-c", (int32_t(*)(int32_t))gyre_jit_pointer(define(jit, "loop", build_loop), false), CALLS);
  callee = (int32_t(*)(int32_t))gyre_jit_pointer(tree_successor, false);
  report("from-c", call_from_c, CALLS);
  report("nested", (int32_t(*)(int32_t))gyre_jit_pointer(define(jit, "nest", build_nest), false), CALLS);
  report("with-words", call_with_words, CALLS);
  return 0;
}
