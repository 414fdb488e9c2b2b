/* Times the way from nothing to callable code, for the function that cranelift/src/main.rs builds too: a nest of two
   loops over an array, with guards and checked counters, as a dynamic language would have it. */

#include "timing.h"

typedef gyre_node *Node;

enum { COMPILATIONS = 25, LENGTH = 40 };
enum { ARRAY, N, I, J, SUM };

static gyre_jit *jit;
static gyre_jit_function *kernel;
static gyre_tree *tree;

static int32_t shorten(int32_t n) { return n - 1; }

static gyre_status deoptimize(void *data, const gyre_jit_exit *exit, gyre_word *results) {
  (void)data;
  results[0].f64 = exit->frames[0]->point + exit->frames[0]->locals[SUM].f64;
  return GYRE_OK;
}

static Node get(uint32_t local) { return gyre_t_get(tree, local); }

static Node place(uint32_t index) {
  Node length = gyre_t_alias(1, gyre_t_load(GYRE_T_I32, get(ARRAY), 0));
  Node offset = gyre_t_shift_left(gyre_t_convert_u(GYRE_T_I64, get(index)), gyre_t_i64(tree, 3));
  return gyre_t_sequence(gyre_t_guard(gyre_t_less_u(get(index), length), 0), gyre_t_add(get(ARRAY), offset));
}

static Node element(uint32_t index) { return gyre_t_alias(2, gyre_t_load(GYRE_T_F64, place(index), 8)); }
static Node set_element(uint32_t index, Node value) { return gyre_t_alias(2, gyre_t_store(place(index), 8, value)); }

static Node count_up(uint32_t counter, uint32_t limit, uint32_t point, Node body) {
  Node step = gyre_t_checkpoint(point, gyre_t_set(counter, gyre_t_add_checked(get(counter), gyre_t_i32(tree, 1), 0)));
  Node loop = gyre_t_for(gyre_t_less(get(counter), get(limit)), step, body);
  return gyre_t_block(tree, GYRE_T_LIST(gyre_t_set(counter, gyre_t_i32(tree, 0)), loop));
}

static Node build(void) {
  gyre_t_local(tree, GYRE_T_I32), gyre_t_local(tree, GYRE_T_I32), gyre_t_local(tree, GYRE_T_F64);
  Node distance = gyre_t_subtract(element(I), element(J));
  Node is_large = gyre_t_and_then(gyre_t_greater(get(SUM), gyre_t_f64(tree, 1e9)), gyre_t_and(get(J), gyre_t_i32(tree, 1)));
  Node inner = gyre_t_block(tree, GYRE_T_LIST(
      gyre_t_checkpoint(1, gyre_t_set(SUM, gyre_t_add(get(SUM), gyre_t_square_root(gyre_t_multiply(distance, distance))))),
      gyre_t_if(is_large, gyre_t_set(SUM, gyre_t_divide(get(SUM), gyre_t_f64(tree, 2))), NULL),
      gyre_t_checkpoint(2, set_element(J, gyre_t_add(element(J), gyre_t_multiply(get(SUM), gyre_t_f64(tree, 0.5)))))));
  Node shortened = gyre_t_call_c(GYRE_T_I32, gyre_t_i64(tree, (intptr_t)shorten), GYRE_T_LIST(get(N)));
  Node outer = gyre_t_block(tree, GYRE_T_LIST(
      gyre_t_checkpoint(3, gyre_t_if(gyre_t_less(element(I), element(J)), set_element(I, element(J)), NULL)),
      count_up(J, I, 4, inner),
      gyre_t_if(gyre_t_less(get(SUM), gyre_t_f64(tree, 0)), gyre_t_set(N, shortened), NULL)));
  return gyre_t_sequence(count_up(I, N, 5, outer), get(SUM));
}

/* No code is freed, since the peer can free none. */
static int32_t compile(int32_t count) {
  int32_t done = 0;
  for (int32_t i = 0; i < count; i++) {
    tree = gyre_t_new(kernel);
    done += gyre_jit_compile(tree, build()) != NULL;
    gyre_t_free(tree);
  }
  return done;
}

static int32_t declare_and_compile(int32_t count) {
  int32_t done = 0;
  for (int32_t i = 0; i < count; i++) {
    kernel = gyre_jit_declare(jit, "kernel", "li", "d");
    done += compile(1);
  }
  return done;
}

static double run(int32_t n) {
  struct {
    int32_t length;
    double elements[LENGTH];
  } array = {.length = LENGTH};
  for (int i = 0; i < LENGTH; i++) array.elements[i] = i * 7 % 11;
  return ((double (*)(void *, int32_t))gyre_jit_pointer(kernel, false))(&array, n);
}

int main(void) {
  gyre_jit_options options = {.deoptimize = deoptimize};
  CHECK(gyre_jit_new(&options, &jit) == GYRE_OK);
  report("declare-and-compile", declare_and_compile, COMPILATIONS);
  report("compile", compile, COMPILATIONS);
  printf("result %.17g\nresult-of-failure %.17g\n", run(LENGTH), run(LENGTH + 1));
  return 0;
}
