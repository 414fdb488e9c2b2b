// Calls in both directions, and how they fail.
#include <signal.h>

#include "alpha.h"
#include "check.h"

CASE("a trap comes back as a status, and the instance goes on") {
  alpha_instance *alpha = create_alpha(store, twice);
  FAILS(alpha_call_divide(alpha, 1, 0, &result), GYRE_DIVISION_BY_ZERO, "integer divide by zero in function 4");
  FAILS(alpha_call_load(alpha, 65533, &result), GYRE_MEMORY_OUT_OF_BOUNDS, "out of bounds memory access in function 5");
  FAILS(alpha_call_load(alpha, -1, &result), GYRE_MEMORY_OUT_OF_BOUNDS, "out of bounds memory access in function 5");
  FAILS(alpha_call_fill(alpha, 1, 65536), GYRE_MEMORY_OUT_OF_BOUNDS, "out of bounds memory access");
  FAILS(alpha_call_recurse(alpha, -1, &result), GYRE_STACK_OVERFLOW, "call stack exhausted in function 15 \"recurse\"");
  FAILS(alpha_call_throw(alpha, 1, &result), GYRE_UNCAUGHT_EXCEPTION, "uncaught exception");
  GIVES(alpha_call_load(alpha, 65532, &result), 0);
  GIVES(alpha_call_divide(alpha, -6, 2, &result), -3);
#ifndef _WIN32
  for (int signal = 1; signal < 32; signal++) {
    struct sigaction action;
    sigaction(signal, NULL, &action);
    CHECK(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
  }
#endif
}

CASE("functions that C calls do not take its value in the context's register for a store") {
  alpha_instance *alpha = create_alpha(store, twice);
#ifdef __x86_64__
  register int64_t clobbered __asm__("r15") = 0;
#else
  register int64_t clobbered __asm__("x27") = 0;
#endif
  __asm__ volatile("" : "+r"(clobbered));
  CHECK(alpha_memory_data(alpha_get_memory(alpha)));
  GIVES(alpha_call_ask(alpha, 1, &result), 3);
  EQUAL(alpha_call_load(alpha, -1, &result), GYRE_MEMORY_OUT_OF_BOUNDS);
  __asm__ volatile("" : "+r"(clobbered));
  EQUAL(clobbered, 0);
}

CASE("the upper half of an int's register does not count") {
  alpha_instance *alpha = create_alpha(store, twice);
  gyre_status (*volatile load)(alpha_instance *, uint64_t, int32_t *);
  load = (gyre_status(*)(alpha_instance *, uint64_t, int32_t *))(void (*)(void))alpha_call_load;
  alpha_memory_data(alpha_get_memory(alpha))[4] = 9;
  GIVES(load(alpha, 0xdead000000000004, &result), 9);
}

static gyre_status mix(void *user, alpha_instance *instance, int32_t a, int64_t b, float c, double d, const gyre_v128 *e,
                       int32_t f, int32_t g, int64_t h, int32_t i, int32_t j, double k, double l, double m, double n,
                       double o, double p, float q, double r, void *s, int64_t *whole, double *real, gyre_v128 *vector,
                       int32_t *last, void **reference) {
  CHECK(user == &store && alpha_instance_store(instance) == store);
  *whole = a + 10 * b + 100 * f + 1000 * g + 10000 * h + 100000 * i;
  *real = c + 2 * d + 4 * k + 8 * l + 16 * m + 32 * n + 64 * o + 128 * p + 256 * q + 512 * r;
  for (int lane = 0; lane < 16; lane++) vector->bytes[lane] = e->bytes[15 - lane];
  *last = j;
  *reference = s;
  return GYRE_OK;
}

static gyre_status mix_untyped(void *user, void *instance, gyre_value *values) {
  gyre_value v[19];
  memcpy(v, values, sizeof v);
  return mix(user, instance, v[0].i32, v[1].i64, v[2].f32, v[3].f64, &v[4].v128, v[5].i32, v[6].i32, v[7].i64, v[8].i32,
             v[9].i32, v[10].f64, v[11].f64, v[12].f64, v[13].f64, v[14].f64, v[15].f64, v[16].f32, v[17].f64, v[18].ref,
             &values[0].i64, &values[1].f64, &values[2].v128, &values[3].i32, &values[4].ref);
}

CASE("values of every type pass both ways, in registers and on the stack") {
  for (int is_typed = 0; is_typed < 2; is_typed++) {
    alpha_imports imports = {.import_host_twice = {.callback = twice}, .import_host_mix = {.user = &store}};
    if (is_typed) imports.import_host_mix.callback = mix;
    else imports.import_host_mix.untyped = mix_untyped;
    alpha_instance *alpha;
    OK(alpha_instance_create(store, &imports, NULL, &alpha));
    gyre_v128 in = {{1, 2, 3, [15] = 16}}, vector;
    int64_t whole;
    double real;
    void *reference;
    OK(alpha_call_mix(alpha, -1, 2, 1, 2, &in, 3, 4, 5, 6, -7, 3, 4, 5, 6, 7, 8, 9, 10, &in, &whole, &real, &vector, &result,
                      &reference));
    EQUAL(whole, 654319);
    CHECK(real == 9217 && vector.bytes[0] == 16 && vector.bytes[15] == 1 && result == -7 && reference == &in);
  }
}

static gyre_status refuse(void *user, alpha_instance *instance, int32_t how, int32_t *out) {
  (void)user;
  if (how == 0) return alpha_store_fail(alpha_instance_store(instance), "not today");
  if (how == 1) return alpha_call_divide(instance, 1, 0, out);
  if (how == 2) return alpha_call_throw(instance, 42, out);
  if (how != 3) return (gyre_status)how;
  EQUAL(alpha_call_throw(instance, 0, out), GYRE_UNCAUGHT_EXCEPTION);
  EQUAL(alpha_call_load(instance, -1, out), GYRE_MEMORY_OUT_OF_BOUNDS);
  *out = 30;
  return GYRE_OK;
}

CASE("a callback ends the guest's call, or keeps a failure to itself") {
  alpha_instance *alpha = create_alpha(store, refuse);
  FAILS(alpha_call_ask_and_catch(alpha, 0, &result), GYRE_HOST_ERROR, "not today");
  FAILS(alpha_call_ask(alpha, GYRE_HOST_ERROR, &result), GYRE_HOST_ERROR, "an imported function failed");
  FAILS(alpha_call_ask(alpha, -5, &result), GYRE_HOST_ERROR, "an imported function failed");
  FAILS(alpha_call_ask(alpha, 1, &result), GYRE_DIVISION_BY_ZERO, "integer divide by zero in function 4");
  FAILS(alpha_call_ask(alpha, 2, &result), GYRE_UNCAUGHT_EXCEPTION, "uncaught exception");
  GIVES(alpha_call_ask_and_catch(alpha, 2, &result), 1042);
  GIVES(alpha_call_ask_and_catch(alpha, 3, &result), 30);
}

static gyre_status descend(void *user, alpha_instance *instance, int32_t depth, int32_t *out) {
  (void)user;
  *out = 0;
  return depth == 0 ? GYRE_OK : alpha_call_ask(instance, depth - 1, out);
}

CASE("host and guest call each other until the stack's limit") {
  alpha_instance *alpha = create_alpha(store, descend);
  GIVES(alpha_call_ask(alpha, 500, &result), 501);
  FAILS(alpha_call_ask(alpha, -1, &result), GYRE_STACK_OVERFLOW, "call stack exhausted");
  alpha_store_limit_stack(store, 16 << 10);
  FAILS(alpha_call_ask(alpha, 1000, &result), GYRE_STACK_OVERFLOW, "call stack exhausted");
  alpha_store_limit_stack(store, UINT64_MAX);
  GIVES(alpha_call_recurse(alpha, 100000, &result), 100000);
}

static gyre_status grow(void *user, alpha_instance *instance, int32_t address, int32_t *out) {
  (void)user;
  EQUAL(alpha_memory_grow(alpha_get_memory(instance), 1), 1);
  alpha_memory_data(alpha_get_memory(instance))[address] = 7;
  *out = address;
  return GYRE_OK;
}

CASE("the guest sees that a callback has grown its memory") {
  GIVES(alpha_call_ask_then_load(create_alpha(store, grow), 70000, &result), 7);
}

CASE("exports can be described and called without the header's help") {
  alpha_instance *alpha = create_alpha(store, twice);
  gyre_description found;
  EQUAL(alpha_import_count(), 2);
  OK(alpha_import_describe(1, &found));
  CHECK(!strcmp(found.module_name, "host") && found.module_name_length == 4 && !strcmp(found.name, "mix"));
  CHECK(found.type.kind == GYRE_FUNCTION && found.type.parameter_count == 19 && found.type.results[2] == GYRE_V128);
  OK(alpha_export_describe(0, &found));
  CHECK(found.type.kind == GYRE_MEMORY && found.type.minimum == 1 && found.type.maximum == 100 && found.name_length == 6);
  EQUAL(alpha_export_describe(alpha_export_count(), &found), GYRE_BAD_ARGUMENT);
  CHECK(alpha_instance_export(alpha, 0) == alpha_get_memory(alpha));
  CHECK(!alpha_instance_export(alpha, alpha_export_count()) && !alpha_instance_find(alpha, "add", 2));

  gyre_type type;
  alpha_extern_type(alpha_get_table(alpha), &type);
  CHECK(type.value_type == GYRE_FUNCREF && type.minimum == 4 && type.maximum == GYRE_NO_MAXIMUM);
  alpha_extern_type(alpha_get_counter(alpha), &type);
  CHECK(type.kind == GYRE_GLOBAL && type.value_type == GYRE_I32 && type.is_mutable);

  gyre_value values[2] = {{.i32 = 20}, {.i32 = 1}};
  OK(alpha_function_call(store, alpha_extern_address(alpha_instance_find(alpha, "twice", 5)), values));
  void *add;
  OK(alpha_table_get(alpha_get_table(alpha), 0, &add));
  alpha_function_type(add, &type);
  CHECK(type.parameter_count == 2 && type.result_count == 1);
  OK(alpha_function_call(store, add, values));
  EQUAL(values[0].i32, 41);
  FAILS(alpha_function_call(store, NULL, values), GYRE_NULL_FUNCTION_REFERENCE, "null function reference");
  FAILS(alpha_table_get(alpha_get_table(alpha), 4, &add), GYRE_TABLE_OUT_OF_BOUNDS, "out of bounds table access");
}

static gyre_status destroy_caller(void *user, alpha_instance *instance, int32_t value, int32_t *out) {
  (void)user, (void)value;
  *out = alpha_instance_destroy(instance);
  return GYRE_OK;
}

CASE("a callback cannot destroy what is running") {
  alpha_instance *alpha = create_alpha(NULL, destroy_caller);
  GIVES(alpha_call_ask(alpha, 0, &result), GYRE_BAD_ARGUMENT + 1);
  OK(alpha_instance_destroy(alpha));
}
