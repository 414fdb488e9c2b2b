/* Compiles a loop that adds up squares and prints each sum. The code is only for sums below 100: past that a guard fails,
   and the deoptimizer finishes the loop, as an interpreter would. */

#include "gyre.h"
#include <stdio.h>

enum { COUNT, NEXT, SUM }; /* the locals; the first is the parameter */

static gyre_status deoptimize(void *data, const gyre_jit_exit *exit, gyre_word *results) {
  const gyre_word *locals = exit->frames[0]->locals;
  int32_t sum = locals[SUM].i32;
  fprintf((FILE *)data, "deoptimized at %d\n", locals[NEXT].i32);
  for (int32_t next = locals[NEXT].i32; next <= locals[COUNT].i32; next++) sum += next * next;
  results[0].i32 = sum;
  return GYRE_OK;
}

static gyre_node *build(gyre_tree *tree) {
  gyre_t_local(tree, GYRE_T_I32);
  gyre_t_local(tree, GYRE_T_I32);
  gyre_node *count = gyre_t_get(tree, COUNT), *next = gyre_t_get(tree, NEXT), *sum = gyre_t_get(tree, SUM);
  gyre_node *format = gyre_t_i64(tree, (intptr_t) "sum %d\n");
  gyre_node *print = gyre_t_call_c(GYRE_T_I32, gyre_t_i64(tree, (intptr_t)printf), GYRE_T_LIST(format, sum));
  gyre_node *body = gyre_t_block(tree, GYRE_T_LIST(
      gyre_t_checkpoint(0, gyre_t_guard(gyre_t_less(sum, gyre_t_i32(tree, 100)), 0)),
      gyre_t_set(SUM, gyre_t_add(sum, gyre_t_multiply(next, next))),
      gyre_t_variadic(1, print)));
  gyre_node *step = gyre_t_set(NEXT, gyre_t_add(next, gyre_t_i32(tree, 1)));
  return gyre_t_sequence(gyre_t_for(gyre_t_less_or_equal(next, count), step, body), sum);
}

int main(void) {
  gyre_jit_options options = {deoptimize, stdout, 0, 0, 0};
  gyre_jit *jit;
  if (gyre_jit_new(&options, &jit) != GYRE_OK) return 1;
  gyre_jit_function *squares = gyre_jit_declare(jit, "squares", "i", "i");
  gyre_tree *tree = gyre_t_new(squares);
  if (!gyre_jit_compile(tree, build(tree))) {
    fprintf(stderr, "error: %s\n", gyre_t_error(tree));
    return 1;
  }
  gyre_t_free(tree);

  int32_t (*call)(int32_t) = (int32_t(*)(int32_t))gyre_jit_pointer(squares, false);
  printf("result %d\n", call(10));
  gyre_jit_free(jit);
  return 0;
}
