// Runs the case that the program's argument names. A case begins a JIT, and builds one tree at a time.
#include "gyre.h"

#include "../../support/cases.h"

#define LIST GYRE_T_LIST
#define SAME_TEXT(found, expected) expect_equal(strcmp(found, expected), 0, __FILE__, __LINE__, found)

static gyre_jit *jit;
static _Thread_local gyre_tree *tree;

static inline void begin_jit(gyre_jit_deoptimizer *deoptimize, uint64_t flags) {
  gyre_jit_options options = {.deoptimize = deoptimize, .flags = flags};
  OK(gyre_jit_new(&options, &jit));
}

/* Declares a function, and begins its tree. */
static inline gyre_jit_function *begin(const char *name, const char *parameters, const char *results) {
  gyre_jit_function *function = gyre_jit_declare(jit, name, parameters, results);
  CHECK(function);
  tree = gyre_t_new(function);
  return function;
}

static inline gyre_jit_code *compile(gyre_node *root) {
  gyre_jit_code *code = gyre_jit_compile(tree, root);
  expect_equal(code != NULL, 1, __FILE__, __LINE__, code ? "" : gyre_t_error(tree));
  gyre_t_free(tree);
  return code;
}

static inline gyre_jit_function *declare_host(const char *parameters, const char *results, gyre_jit_body *body) {
  gyre_jit_function *function = gyre_jit_declare(jit, "host", parameters, results);
  gyre_jit_set_body(function, body, NULL);
  return function;
}

static inline gyre_node *i32(int32_t value) { return gyre_t_i32(tree, value); }
static inline gyre_node *i64(int64_t value) { return gyre_t_i64(tree, value); }
static inline gyre_node *get(uint32_t local) { return gyre_t_get(tree, local); }
#define ADDRESS(pointer) i64((intptr_t)(pointer))
#define BLOCK(...) gyre_t_block(tree, LIST(__VA_ARGS__))

/* For a function from an i64 to an i64. */
static inline int64_t call(gyre_jit_function *function, int64_t argument) {
  gyre_word words[] = {{0}, {argument}};
  OK(gyre_jit_call(function, words));
  return words[0].i64;
}

int main(int count, char **arguments) {
  if (count < 2) return 2;
  run_case(arguments[1]);
  gyre_jit_free(jit);
  return 0;
}
