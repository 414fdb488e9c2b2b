// Steps through a JIT's code: from C and to C, a tail call that needs more stack arguments, a guard that fails, and traps.
#include "gyre.h"
#include "stepping.h"

static gyre_status deoptimize(void *data, const gyre_jit_exit *exit, gyre_word *results) {
  (void)data, (void)exit;
  results[0].i64 = 77;
  return GYRE_OK;
}

static int64_t halve(int64_t value) { return value / 2; }

static gyre_jit *jit;
static gyre_tree *tree;

static gyre_jit_function *begin(const char *parameters) {
  gyre_jit_function *function = gyre_jit_declare(jit, "f", parameters, "l");
  tree = gyre_t_new(function);
  return function;
}

int main(void) {
  gyre_jit_options options = {.deoptimize = deoptimize};
  if (gyre_jit_new(&options, &jit)) return 1;
  gyre_jit_function *many = gyre_jit_declare(jit, "many", "llllllllll", "l");
  gyre_jit_function *few = begin("l");
  gyre_node *values[10];
  for (int i = 0; i < 10; i++) values[i] = gyre_t_get(tree, 0);
  if (!gyre_jit_compile(tree, gyre_t_tail(gyre_t_call(tree, many, NULL, 10, values)))) return 2;

  tree = gyre_t_new(many);
  gyre_node *last = gyre_t_get(tree, 9);
  gyre_node *check = gyre_t_checkpoint(0, gyre_t_guard(gyre_t_less(last, gyre_t_i64(tree, 1000)), 0));
  gyre_node *half = gyre_t_call_c(GYRE_T_I64, gyre_t_i64(tree, (intptr_t)halve), GYRE_T_LIST(last));
  if (!gyre_jit_compile(tree, gyre_t_sequence(check, gyre_t_divide(gyre_t_get(tree, 0), half)))) return 3;

  subject = (DWORD64)GetModuleHandle("gyre.dll");
  void *code = (void *)gyre_jit_pointer(few, false);
  if (step_through(code, (void *)8, NULL, NULL, 1) != 2 || step_through(code, (void *)2000, NULL, NULL, 1) != 77) return 4;
  gyre_word words[] = {{0}, {1}};
  void *call = (void *)GetProcAddress((HMODULE)subject, "gyre_jit_call");
  return (gyre_status)step_through(call, few, words, NULL, 1) == GYRE_DIVISION_BY_ZERO ? 0 : 5;
}
