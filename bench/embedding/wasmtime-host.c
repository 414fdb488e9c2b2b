// The same through wasmtime's C API, with its unchecked calls, which are its fastest: calls|guards|checks MODULE.
// Its Python package has the library but no headers, so this declares the little that it needs.

#include <stdbool.h>
#include <string.h>

#include "timing.h"

typedef struct { uint64_t store_id, private; } handle;
typedef struct { uint8_t kind; handle of; uint64_t rest[2]; } item;
typedef union { int32_t i32; uint64_t bits[2]; } raw_value;
typedef struct { size_t size; void **data; } vector;
typedef void *callback(void *user, void *caller, raw_value *values, size_t count);

void *wasm_config_new(void), *wasm_engine_new_with_config(void *), *wasm_valtype_new(uint8_t);
void wasm_valtype_vec_new(vector *, size_t, void **), *wasm_functype_new(vector *, vector *);
void wasmtime_config_signals_based_traps_set(void *, bool), wasmtime_config_memory_guard_size_set(void *, uint64_t);
void *wasmtime_module_new(void *engine, const void *bytes, size_t, void **module);
void *wasmtime_store_new(void *engine, void *, void *), *wasmtime_store_context(void *), wasmtime_store_delete(void *);
void *wasi_config_new(void), wasi_config_inherit_stdout(void *), *wasmtime_context_set_wasi(void *, void *);
void *wasmtime_linker_new(void *engine), *wasmtime_linker_define_wasi(void *);
void *wasmtime_linker_define_func_unchecked(void *, const char *, size_t, const char *, size_t, void *, callback *, void *, void *);
void *wasmtime_linker_instantiate_pre(void *linker, void *module, void **prepared);
void *wasmtime_instance_pre_instantiate(void *prepared, void *context, handle *, void **trap);
bool wasmtime_instance_export_get(void *context, handle *, const char *, size_t, item *);
void *wasmtime_func_call_unchecked(void *context, handle *, raw_value *, size_t, void **trap);

static void *engine, *prepared, *context;
static handle instance, function;

static void *next(void *user, void *caller, raw_value *values, size_t count) {
  values->i32++;
  return NULL;
}

static vector one_i32(void) {
  vector types;
  wasm_valtype_vec_new(&types, 1, (void *[]){wasm_valtype_new(0)});
  return types;
}

static void prepare(const char *path) {
  static char bytes[1 << 22];
  FILE *file = fopen(path, "rb");
  void *module, *linker = wasmtime_linker_new(engine);
  vector parameters = one_i32(), results = one_i32();
  void *type = wasm_functype_new(&parameters, &results);
  CHECK(file && !wasmtime_module_new(engine, bytes, fread(bytes, 1, sizeof bytes, file), &module));
  CHECK(!wasmtime_linker_define_func_unchecked(linker, "env", 3, "next", 4, type, next, NULL, NULL));
  CHECK(!wasmtime_linker_define_wasi(linker) && !wasmtime_linker_instantiate_pre(linker, module, &prepared));
}

static void *create(void) {
  void *store = wasmtime_store_new(engine, NULL, NULL), *trap = NULL;
  context = wasmtime_store_context(store);
  CHECK(!wasmtime_instance_pre_instantiate(prepared, context, &instance, &trap) && !trap);
  return store;
}

static void choose(const char *name) {
  item found;
  CHECK(wasmtime_instance_export_get(context, &instance, name, strlen(name), &found));
  function = found.of;
}

static inline int32_t call(int32_t argument) {
  raw_value value = {argument};
  void *trap = NULL;
  CHECK(!wasmtime_func_call_unchecked(context, &function, &value, 1, &trap) && !trap);
  return value.i32;
}

static int32_t call_guest(int32_t count) {
  int32_t value = 0;
  for (int32_t i = 0; i < count; i++) value = call(value);
  return value;
}

static int32_t create_and_destroy(int32_t count) {
  for (int32_t i = 0; i < count; i++) wasmtime_store_delete(create());
  return count;
}

int main(int count, char **words) {
  CHECK(count == 3);
  void *config = wasm_config_new();
  if (!strcmp(words[1], "checks")) {
    wasmtime_config_signals_based_traps_set(config, false);
    wasmtime_config_memory_guard_size_set(config, 0);
  }
  engine = wasm_engine_new_with_config(config);
  prepare(words[2]);
  create();
  if (strcmp(words[1], "calls")) {
    void *wasi = wasi_config_new();
    wasi_config_inherit_stdout(wasi);
    CHECK(!wasmtime_context_set_wasi(context, wasi));
    choose("_start");
    report("kernel", call, 1, 1);
    return 0;
  }
  choose("next");
  report("guest", call_guest, CALLS, ROUNDS);
  choose("count");
  report("host", call, CALLS, ROUNDS);
  report("instance", create_and_destroy, INSTANCES, ROUNDS);
}
