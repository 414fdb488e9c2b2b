// Calls between trees and C, and what comes of their failures.
#include "../harness.h"
#include <pthread.h>

/* More of each kind than either convention has registers for. */
#define MIXED                                                                                                        \
  int32_t a, double b, int64_t c, float d, int64_t e, double f, int32_t g, double h, int64_t i, double j, int64_t k, \
      float l, int32_t m, double n, int64_t o, double p, int32_t q, float r, int64_t s, double t
#define MIXED_LETTERS "idlfldidldlfidldifld"
#define MIXED_VALUES -1, 2, -3, 4, 5, 6, -7, 8, 9, 10, 11, 12, -13, 14, 15, 16, -17, 18, 19, 20

static double weigh(MIXED) {
  double values[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t}, sum = 0;
  for (int at = 0; at < 20; at++) sum = sum * 3 + values[at];
  return sum;
}

CASE("passes integers and floats from C to C, in registers and on the stack") {
  begin_jit(NULL, GYRE_JIT_VERIFY);
  gyre_jit_function *forward = begin("forward", MIXED_LETTERS, "d");
  gyre_node *values[20];
  for (int at = 0; at < 20; at++) values[at] = get(at);
  compile(gyre_t_call_c(GYRE_T_F64, ADDRESS(weigh), 20, values));
  CHECK(((double (*)(MIXED))gyre_jit_pointer(forward, false))(MIXED_VALUES) == weigh(MIXED_VALUES));
}

CASE("calls a variadic function") {
  char text[200];
  begin_jit(NULL, GYRE_JIT_VERIFY);
  gyre_jit_function *print = begin("print", "l", "l");
  gyre_node *values[23] = {ADDRESS(text), i64(sizeof text), ADDRESS("%lld %g %lld %g %lld %g %lld %g %lld %g %lld %g %lld %g %lld %g %lld %g %lld %g")};
  for (int at = 0; at < 10; at++) {
    values[3 + 2 * at] = gyre_t_add(get(0), i64(at));
    values[4 + 2 * at] = gyre_t_f64(tree, at + 0.5);
  }
  compile(gyre_t_convert(GYRE_T_I64, gyre_t_variadic(3, gyre_t_call_c(GYRE_T_I32, ADDRESS(snprintf), 23, values))));
  EQUAL(call(print, 10), 69);
  SAME_TEXT(text, "10 0.5 11 1.5 12 2.5 13 3.5 14 4.5 15 5.5 16 6.5 17 7.5 18 8.5 19 9.5");
}

CASE("serves as a comparison for qsort, which a tree calls on a stack slot") {
  begin_jit(NULL, GYRE_JIT_VERIFY);
  gyre_jit_function *compare = begin("compare", "ll", "i");
  compile(gyre_t_subtract(gyre_t_load(GYRE_T_I32, get(0), 0), gyre_t_load(GYRE_T_I32, get(1), 0)));
  gyre_jit_function *median = begin("median", "l", "l");
  gyre_node *slot = gyre_t_stack_slot(tree, 12);
  gyre_node *sort = gyre_t_call_c(GYRE_T_NONE, ADDRESS(qsort), LIST(slot, i64(3), i64(4), ADDRESS(gyre_jit_pointer(compare, false))));
  compile(gyre_t_sequence(
      BLOCK(gyre_t_store(slot, 0, i32(30)), gyre_t_store(slot, 4, gyre_t_convert(GYRE_T_I32, get(0))), gyre_t_store(slot, 8, i32(10)), sort),
      gyre_t_convert(GYRE_T_I64, gyre_t_load(GYRE_T_I32, slot, 4))));
  EQUAL(call(median, 5), 10);
  EQUAL(call(median, 20), 20);
  EQUAL(call(median, 50), 30);
}

static gyre_status negate(void *data, gyre_jit *owner, gyre_word *words) {
  CHECK(!data && owner == jit);
  words[0].i64 = -words[1].i64;
  return GYRE_OK;
}

CASE("has a pointer that follows the function's code") {
  begin_jit(NULL, 0);
  gyre_jit_function *function = declare_host("l", "l", negate);
  int64_t (*pointer)(int64_t) = (int64_t(*)(int64_t))gyre_jit_pointer(function, false);
  EQUAL(pointer(4), -4);
  tree = gyre_t_new(function);
  gyre_jit_code *code = compile(gyre_t_multiply(get(0), get(0)));
  EQUAL(pointer(4), 16);
  gyre_jit_invalidate(code);
  EQUAL(pointer(4), -4);
}

CASE("gives several results") {
  begin_jit(NULL, GYRE_JIT_VERIFY);
  gyre_jit_function *divide = begin("divide", "ll", "lld");
  compile(gyre_t_return(tree, LIST(gyre_t_divide(get(0), get(1)), gyre_t_remainder(get(0), get(1)), gyre_t_f64(tree, 0.5))));
  gyre_word words[] = {{0}, {17}, {5}};
  OK(gyre_jit_call(divide, words));
  CHECK(words[0].i64 == 3 && words[1].i64 == 2 && words[2].f64 == 0.5);

  gyre_jit_function *digits = begin("digits", "l", "l");
  uint32_t tens = gyre_t_local(tree, GYRE_T_I64), ones = gyre_t_local(tree, GYRE_T_I64);
  gyre_t_local(tree, GYRE_T_F64);
  compile(gyre_t_sequence(gyre_t_receive(tens, 3, gyre_t_call(tree, divide, NULL, LIST(get(0), i64(10)))), gyre_t_add(get(tens), get(ones))));
  EQUAL(call(digits, 47), 11);
}

static gyre_jit_function *define_countdown(bool is_tail) {
  gyre_jit_function *function = begin("countdown", "l", "l");
  gyre_node *again = gyre_t_call(tree, function, NULL, LIST(gyre_t_subtract(get(0), i64(1))));
  gyre_node *rest = is_tail ? gyre_t_tail(again) : gyre_t_return(tree, LIST(gyre_t_add(again, i64(1))));
  compile(gyre_t_sequence(gyre_t_if(gyre_t_greater(get(0), i64(0)), rest, NULL), i64(7)));
  return function;
}

CASE("takes no stack for a tail call") {
  begin_jit(NULL, GYRE_JIT_VERIFY);
  EQUAL(call(define_countdown(true), 5000000), 7);
}

static void *overflow(void *function) {
  gyre_word words[] = {{0}, {5000000}};
  EQUAL(gyre_jit_call(function, words), GYRE_STACK_OVERFLOW);
  EQUAL(call(function, 100), 107);
  return NULL;
}

CASE("traps when the stack runs out, also on a small one") {
  begin_jit(NULL, 0);
  gyre_jit_function *function = define_countdown(false);
  overflow(function);
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  EQUAL(pthread_attr_setstacksize(&attributes, 192 << 10), 0);
  EQUAL(pthread_create(&thread, &attributes, overflow, function), 0);
  pthread_join(thread, NULL);
}

CASE("names a trap's function and position, inlined or not") {
  for (int is_inlined = 0; is_inlined < 2; is_inlined++) {
    if (jit) gyre_jit_free(jit);
    begin_jit(NULL, 0);
    gyre_jit_function *inner = begin("inner", "l", "l");
    gyre_t_set_file(tree, "inner.src");
    compile(gyre_t_position(3, 9, gyre_t_divide(i64(100), get(0))));
    gyre_jit_function *outer = begin("outer", "l", "l");
    gyre_t_set_file(tree, "outer.src");
    gyre_node *site = gyre_t_call(tree, inner, NULL, LIST(get(0)));
    compile(gyre_t_position(12, 4, gyre_t_add(is_inlined ? gyre_t_inline(site) : site, i64(1))));

    gyre_word words[] = {{0}, {0}};
    EQUAL(gyre_jit_call(outer, words), GYRE_DIVISION_BY_ZERO);
    SAME_TEXT(gyre_jit_message(jit), "integer divide by zero in inner at inner.src:3:9");
    gyre_jit_position positions[4];
    EQUAL(gyre_jit_trap_backtrace(jit, positions, 4), 2);
    CHECK(positions[0].function == inner && positions[1].function == outer);
    CHECK(positions[1].line == 12 && positions[1].column == 4);
    SAME_TEXT(positions[1].file, "outer.src");
    EQUAL(call(outer, 5), 21);
  }
}

static int64_t line_of_caller(void) {
  gyre_jit_position position;
  EQUAL(gyre_jit_backtrace(jit, &position, 1), 1);
  return position.line;
}

CASE("tells C where it has been called from") {
  begin_jit(NULL, 0);
  gyre_jit_function *function = begin("function", "l", "l");
  gyre_node *line = gyre_t_call_c(GYRE_T_I64, ADDRESS(line_of_caller), 0, NULL);
  compile(gyre_t_add(gyre_t_position(100, 1, line), gyre_t_position(23, 1, line)));
  EQUAL(call(function, 0), 123);
}

CASE("keeps the failure of a plain function for the asking") {
  begin_jit(NULL, 0);
  gyre_jit_function *function = begin("function", "l", "l");
  compile(gyre_t_sequence(gyre_t_if(gyre_t_less(get(0), i64(0)), gyre_t_throw(get(0)), NULL), gyre_t_divide(i64(6), get(0))));
  int64_t (*pointer)(int64_t) = (int64_t(*)(int64_t))gyre_jit_pointer(function, false);
  gyre_word exception;
  EQUAL(pointer(-5), 0);
  EQUAL(gyre_jit_take_status(jit, &exception), GYRE_UNCAUGHT_EXCEPTION);
  EQUAL(exception.i64, -5);
  EQUAL(pointer(0), 0);
  EQUAL(gyre_jit_take_status(jit, NULL), GYRE_DIVISION_BY_ZERO);
  EQUAL(pointer(2), 3);
  OK(gyre_jit_take_status(jit, NULL));
}

CASE("refuses a bad tree, says why, and keeps the code that it had") {
  begin_jit(NULL, 0);
  gyre_jit_function *function = begin("function", "l", "l");
  compile(i64(1));
  tree = gyre_t_new(function);
  CHECK(!gyre_jit_compile(tree, gyre_t_add(get(0), i32(1))));
  CHECK(strstr(gyre_t_error(tree), "add"));
  gyre_t_free(tree);
  tree = gyre_t_new(function);
  CHECK(!gyre_jit_compile(tree, gyre_t_negate(get(5))));
  CHECK(strstr(gyre_t_error(tree), "local"));
  EQUAL(call(function, 0), 1);
  CHECK(!gyre_jit_declare(jit, "bad", "lx", ""));
  CHECK(strstr(gyre_jit_message(jit), "letter"));
}

static int64_t twice(int64_t n) { return 2 * n; }

CASE("puts code near the program's own, where branches between the two are quick") {
  begin_jit(NULL, 0);
  gyre_jit_function *function = begin("function", "l", "l");
  compile(gyre_t_call_c(GYRE_T_I64, ADDRESS(twice), LIST(get(0))));
  int64_t (*pointer)(int64_t) = (int64_t(*)(int64_t))gyre_jit_pointer(function, false);
  EQUAL(pointer(21), 42);
  CHECK((uintptr_t)twice - (uintptr_t)pointer < (uintptr_t)10 << 30);
}

static gyre_status give_zero(void *data, const gyre_jit_exit *exit, gyre_word *words) {
  (void)data, (void)exit;
  words[0].i64 = 0;
  return GYRE_OK;
}

CASE("says how many guards were still to run before one failed") {
  begin_jit(give_zero, GYRE_JIT_COUNT_GUARDS);
  gyre_jit_function *function = begin("function", "l", "l");
  compile(gyre_t_checkpoint(0, gyre_t_add_checked(get(0), i64(1), 0)));
  gyre_jit_fail_guard_after(jit, 5);
  EQUAL(call(function, 1), 2);
  EQUAL(gyre_jit_fail_guard_after(jit, 1), 4);
  EQUAL(call(function, 1), 0);
  EQUAL(call(function, 1), 2);
  EQUAL(gyre_jit_fail_guard_after(jit, 0), 0);
}
